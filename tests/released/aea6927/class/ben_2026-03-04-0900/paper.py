STUDENT_ID = "1002"


def crossings():
    return {"x": 0.500, "y": 2}
