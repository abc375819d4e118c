import numpy as np
from reference import ridge_fit
from shared.regression import clear_winner, design, normal, squares

from grader.authoring import inputs, objective, picture

CANDIDATES = np.array([0.01, 0.1, 0.5, 2.0, 5.0, 20.0, 100.0])


def _problem(rng, Phi, small, lam=None):
    # Away from 0 and 1, where a squared or a misplaced λ would hardly show.
    lam = rng.uniform(2, 6) if lam is None else lam
    return {"Phi": Phi, "y": normal(rng, len(Phi), small), "lam": round(lam, 1 if small else 4)}


@inputs("ridge_fit", group="strengths")
def weak_or_strong(rng, small):
    n, d = (3, 2) if small else (rng.integers(8, 15), rng.integers(2, 6))
    lam = rng.uniform(0.2, 0.6) if rng.random() < 0.5 else rng.uniform(30, 300)
    return _problem(rng, design(rng, n, d, small), small, lam)


# The next two groups lack exactly one in rank. A penalty in the wrong place then still gives a
# regular system, whose solution does not depend on the solver and so can be recognised.
@inputs("ridge_fit", group="dependent")
def dependent_columns(rng, small):
    n, d = (4, 2) if small else (rng.integers(8, 15), rng.integers(2, 5))
    free = design(rng, n, d, small)
    return _problem(rng, np.column_stack([free, free[:, 0] * 2 + free[:, 1]]), small)


@inputs("ridge_fit", group="wide")
def more_columns_than_rows(rng, small):
    n = 2 if small else rng.integers(3, 7)
    return _problem(rng, design(rng, n, n + 1, small), small)


@objective("ridge_fit")
def ridge_loss(Phi, y, lam):
    return squares(Phi, y, lam)


def _selection(rng, small, wanted):
    """A problem whose best candidate has one of these ranks, 0 being the weakest penalty."""
    n, m, d = (4, 3, 2) if small else (rng.integers(7, 10), rng.integers(10, 15), 5)
    while True:
        Phi = design(rng, n + m, d, small)
        y = Phi @ rng.standard_normal(d) * rng.choice([0.1, 0.5, 2]) + rng.standard_normal(n + m)
        y = y.round(1) if small else y
        lams = np.sort(rng.choice(CANDIDATES, 5, replace=False))
        errors = [np.mean((Phi[n:] @ ridge_fit(Phi[:n], y[:n], lam) - y[n:]) ** 2) for lam in lams]
        best = clear_winner(errors)
        shuffled = rng.permutation(lams)
        if best in wanted and shuffled[0] != lams[best]:
            split = {"Phi_train": Phi[:n], "y_train": y[:n], "Phi_val": Phi[n:], "y_val": y[n:]}
            return {**split, "lams": shuffled}


@inputs("select_lambda", group="ordinary")
def best_in_the_middle(rng, small):
    return _selection(rng, small, (1, 2, 3))


@inputs("select_lambda", group="ends")
def best_at_an_end(rng, small):
    return _selection(rng, small, (rng.choice([0, 4]),))


@inputs("select_lambda", group="large")
def large_errors(rng, small):
    """Only the validation set is scaled, so that a fit by any solver stays as easy as it was."""
    args = best_in_the_middle(rng, small)
    return {**args, "Phi_val": 1e6 * args["Phi_val"], "y_val": 1e6 * args["y_val"]}


@picture("ridge_fit", "The ridge path: each weight as λ grows, on made-up data")
def ridge_path():
    rng = np.random.default_rng(3)
    Phi = (rng.standard_normal((12, 4)) + rng.standard_normal((12, 1))).round(1)
    y = (Phi @ [3, -2, 1, 0.5] + 0.3 * rng.standard_normal(12)).round(1)
    lams = np.logspace(-2, 3, 16)
    return [{"Phi": Phi, "y": y, "lam": float(lam)} for lam in lams], {"lams": lams}
