"""Other right answers to the KKT exercise."""

from itertools import product

import numpy as np
from reference import kkt_cases

from grader.authoring import alternative


@alternative("kkt_violations")
def entry_by_entry(Q, c, G, h, x, lam, tol=1e-6):
    broken = set()
    gradient = Q @ x + c
    for row, bound, multiplier in zip(G, h, lam, strict=True):
        gradient = gradient + multiplier * row
        if row @ x > bound + tol:
            broken.add("primal")
        if multiplier < -tol:
            broken.add("dual")
        if abs(multiplier) > tol and abs(row @ x - bound) > tol:
            broken.add("slackness")
    if np.linalg.norm(gradient) > tol:
        broken.add("stationarity")
    return broken


@alternative("kkt_violations")
def with_allclose(Q, c, G, h, x, lam, tol=1e-6):
    holds = {
        "stationarity": np.allclose(Q @ x + c + lam @ G, 0, atol=tol),
        "primal": np.all(G @ x <= h + tol),
        "dual": lam.min() >= -tol,
        "slackness": np.allclose(lam * (h - G @ x), 0, atol=tol),
    }
    return [name for name in holds if not holds[name]]


def _independent_sets(G):
    for mask in product([False, True], repeat=len(G)):
        rows = np.flatnonzero(mask)
        if np.linalg.det(G[rows] @ G[rows].T) > 1e-6:
            yield rows


@alternative("kkt_cases")
def eliminate_x(Q, c, G, h):
    inverse, cases = np.linalg.inv(Q), {}
    for rows in _independent_sets(G):
        A, lam = G[rows], np.zeros(len(h))
        lam[rows] = -np.linalg.solve(A @ inverse @ A.T, h[rows] + A @ inverse @ c)
        cases[tuple(rows)] = [-inverse @ (c + G.T @ lam), lam]
    return cases


def _slsqp(Q, c, kind, G, h):
    from scipy.optimize import minimize

    rows = {"type": kind, "fun": lambda x: h - G @ x} if len(h) else ()
    return minimize(lambda x: x @ Q @ x / 2 + c @ x, 0 * c, method="SLSQP", constraints=rows).x


def _with_multipliers(Q, c, G, x, rows):
    lam = np.zeros(len(G))
    lam[rows] = np.linalg.pinv(G[rows].T) @ -(Q @ x + c)
    return x, lam


@alternative("kkt_cases")
def cases_by_slsqp(Q, c, G, h):
    return {
        tuple(rows): _with_multipliers(Q, c, G, _slsqp(Q, c, "eq", G[rows], h[rows]), rows)
        for rows in _independent_sets(G)
    }


@alternative("solve_qp")
def best_feasible_case(Q, c, G, h):
    feasible = [(x, lam) for x, lam in kkt_cases(Q, c, G, h).values() if max(G @ x - h) < 1e-9]
    return min(feasible, key=lambda case: case[0] @ Q @ case[0] / 2 + c @ case[0])


@alternative("solve_qp")
def optimum_by_slsqp(Q, c, G, h):
    x = _slsqp(Q, c, "ineq", G, h)
    return _with_multipliers(Q, c, G, x, np.flatnonzero(G @ x - h > -1e-4))


@alternative("solve_qp")
def coordinate_ascent_on_the_dual(Q, c, G, h):
    inverse, lam = np.linalg.inv(Q), np.zeros(len(h))
    M, offset = G @ inverse @ G.T, h + G @ inverse @ c
    for _ in range(500):
        for i in range(len(h)):
            lam[i] = max(0, lam[i] - (M[i] @ lam + offset[i]) / M[i, i])
    return -inverse @ (c + G.T @ lam), lam
