from grader.authoring import Formula, inputs


@inputs("slope_at")
def cubic(rng):
    return {"f": Formula(f"lambda x: {rng.uniform(2, 3):.3f} * x**3"), "x": rng.uniform(1, 2)}
