"""Other right answers to the Lagrange exercise."""

import numpy as np

from grader.authoring import alternative


@alternative("lagrangian")
def running_total(f, constraints, x, lam):
    total = f(x)
    for multiplier, g in zip(lam, constraints, strict=True):
        total += multiplier * g(x)
    return total


@alternative("minimize_on_sphere")
def compare_both_candidates(c, r):
    candidates = [(-c / (2 * lam), lam) for lam in np.roots([4 * r**2, 0, -c @ c])]
    return min(candidates, key=lambda candidate: c @ candidate[0])


@alternative("minimize_on_sphere")
def sphere_by_slsqp(c, r):
    from scipy.optimize import minimize

    on_sphere = {"type": "eq", "fun": lambda x: x @ x - r**2}
    x = minimize(lambda x: c @ x, np.ones(len(c)), method="SLSQP", constraints=on_sphere).x
    return x, -(c @ x) / (2 * x @ x)


@alternative("solve_equality_qp")
def eliminate_x(Q, c, A, b):
    inverse = np.linalg.inv(Q)
    lam = -np.linalg.inv(A @ inverse @ A.T) @ (b + A @ inverse @ c)
    return [list(-inverse @ (c + A.T @ lam)), list(lam)]


@alternative("solve_equality_qp")
def search_the_null_space(Q, c, A, b):
    start, Z = np.linalg.pinv(A) @ b, np.linalg.svd(A)[2][len(b) :].T
    x = start - Z @ np.linalg.solve(Z.T @ Q @ Z, Z.T @ (Q @ start + c))
    return x, np.linalg.pinv(A.T) @ -(Q @ x + c)


@alternative("solve_equality_qp")
def equalities_by_slsqp(Q, c, A, b):
    from scipy.optimize import minimize

    rows = {"type": "eq", "fun": lambda x: A @ x - b}
    x = minimize(lambda x: x @ Q @ x / 2 + c @ x, 0 * c, method="SLSQP", constraints=rows).x
    return x, np.linalg.pinv(A.T) @ -(Q @ x + c)
