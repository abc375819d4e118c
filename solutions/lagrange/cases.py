"""Inputs for the Lagrange exercise."""

import numpy as np
from shared.programmes import curvature, grid, nonzero, normals

from grader.authoring import Formula, inputs, picture


def _lagrangian(rng, small, m):
    d = 2 if small else int(rng.integers(4, 7))
    k = grid(rng, small, 2, 5, 4)
    bodies = [
        f"x @ x - {k[1]:g}",
        f"x[0] + {k[2]:g} * x[1] - 1",
        f"x[0] * x[-1] + {k[3]:g}",
    ]
    while True:
        x, lam = nonzero(rng, small, d), nonzero(rng, small, m)
        lam[0] = -abs(lam[0]) if m > 1 else 2 * lam[0]
        constraints = [Formula(f"lambda x: {body}") for body in rng.permutation(bodies)[:m]]
        if all(abs(g(x)) > 0.5 for g in constraints) and len(set(lam)) == m:
            f = Formula(f"lambda x: {k[0]:g} * x[0] ** 2 + x.sum()")
            return {"f": f, "constraints": constraints, "x": x, "lam": lam}


@inputs("lagrangian", group="one")
def one_callback(rng, small):
    return _lagrangian(rng, small, 1)


@inputs("lagrangian", group="several")
def several_callbacks(rng, small):
    return _lagrangian(rng, small, 2 if small else 3)


def _sphere(rng, small, d):
    """Entries of distinct sizes keep the maximum away from the usual starting points."""
    c = rng.choice([-1, 1], d) * (rng.permutation(d + 2)[:d] + grid(rng, small, 1, 2))
    return {"c": c, "r": float(grid(rng, small, 3, 5))}


@inputs("minimize_on_sphere", group="circle")
def circle(rng, small):
    return _sphere(rng, small, 2)


@inputs("minimize_on_sphere", group="sphere")
def sphere(rng, small):
    return _sphere(rng, small, 3 if small else int(rng.integers(3, 6)))


def planted(rng, small, m, d):
    """Built backwards from its answer, so that no part of the answer is near zero."""
    Q, A = curvature(rng, small, d), normals(rng, small, m, d)
    x, lam = nonzero(rng, small, d), nonzero(rng, small, m)
    return {"Q": Q, "c": 0 - Q @ x - A.T @ lam, "A": A, "b": A @ x}


@inputs("solve_equality_qp", group="one")
def one_row(rng, small):
    return planted(rng, small, 1, 2 if small else int(rng.integers(2, 5)))


@inputs("solve_equality_qp", group="several")
def several_rows(rng, small):
    m, d = (2, 3) if small else (int(rng.integers(2, 4)), int(rng.integers(4, 6)))
    return planted(rng, small, m, d)


@picture(
    "minimize_on_sphere", "Minimising x + 2y on a circle. At the minimum a contour touches it."
)
def circle_picture():
    problem = {"c": np.array([1.0, 2.0]), "r": 2.0}
    return [problem], problem


@picture("solve_equality_qp", "A quadratic on a line. At the minimum a contour touches the line.")
def line_picture():
    problem = {
        "Q": np.array([[3.0, 1.0], [1.0, 2.0]]),
        "c": np.array([-1.0, 2.0]),
        "A": np.array([[1.0, 2.0]]),
        "b": np.array([3.0]),
    }
    return [problem], problem
