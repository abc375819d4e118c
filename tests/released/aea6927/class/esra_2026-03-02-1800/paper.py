STUDENT_ID = "1005"


def crossings():
    return {"x": -0.600, "y": 3}
