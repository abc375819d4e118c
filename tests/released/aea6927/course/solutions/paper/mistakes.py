from grader.authoring import mistake


@mistake("crossings", "Put your x into the line: is y then 0?")
def lost_sign(a, b):
    return {"x": b / a, "y": b}
