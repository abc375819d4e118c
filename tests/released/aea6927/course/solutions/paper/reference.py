def crossings(a, b):
    return {"x": -b / a, "y": b}
