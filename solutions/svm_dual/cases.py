import numpy as np
from shared import svm_certificate, svm_data

from grader.authoring import certificate, inputs, picture


@inputs("primal_qp")
def any_data(rng, small):
    X, y = svm_data.labelled(rng, small)
    return {"X": X, "y": y}


@inputs("dual_objective")
def any_multipliers(rng, small):
    X, y = svm_data.labelled(rng, small)
    lam = rng.uniform(0.2, 2, len(y))
    return {"lam": lam.round(1) if small else lam, "X": X, "y": y}


@inputs("solve_dual", group="plane")
def plane(rng, small):
    X, y = svm_data.separable(rng, 2, small)
    return {"X": X, "y": y}


@inputs("solve_dual", group="space")
def space(rng, small):
    X, y = svm_data.separable(rng, 3, small)
    return {"X": X, "y": y}


@inputs("solve_dual", group="many_optima")
def many_optima(rng):
    X, y = svm_data.many_optima(rng)
    return {"X": X, "y": y}


@certificate("solve_dual")
def optimal(answer, expected, X, y):
    yield from svm_certificate.conditions(
        expected, X @ X.T, y, bound=None, features=X.T, effect="the w that it gives"
    )


@picture("solve_dual", "The multipliers on made-up data. A ring's area shows its point's λ.")
def multipliers():
    data = plane(np.random.default_rng(3), small=False)
    return [data], data
