STUDENT_ID = "1001"


def crossings():
    return {"x": -0.600, "y": 3}
