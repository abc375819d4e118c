"""Inequalities and the KKT conditions."""

from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray


def kkt_violations(
    Q: NDArray[np.float64],
    c: NDArray[np.float64],
    G: NDArray[np.float64],
    h: NDArray[np.float64],
    x: NDArray[np.float64],
    lam: NDArray[np.float64],
    tol: float = 1e-6,
) -> set[str]:
    excess = G @ x - h
    errors = {
        "stationarity": np.abs(Q @ x + c + G.T @ lam),
        "primal": excess,
        "dual": -lam,
        "slackness": np.abs(lam * excess),
    }
    return {name for name, error in errors.items() if np.any(error > tol)}


def kkt_cases(
    Q: NDArray[np.float64], c: NDArray[np.float64], G: NDArray[np.float64], h: NDArray[np.float64]
) -> dict[tuple[int, ...], tuple[NDArray[np.float64], NDArray[np.float64]]]:
    m, d = G.shape
    cases = {}
    for size in range(m + 1):
        for active in combinations(range(m), size):
            rows = list(active)
            A = G[rows]
            if rows and np.linalg.matrix_rank(A) < size:
                continue
            system = np.block([[Q, A.T], [A, np.zeros((size, size))]])
            solution = np.linalg.solve(system, np.concatenate([-c, h[rows]]))
            lam = np.zeros(m)
            lam[rows] = solution[d:]
            cases[active] = solution[:d], lam
    return cases


def solve_qp(
    Q: NDArray[np.float64], c: NDArray[np.float64], G: NDArray[np.float64], h: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    for x, lam in kkt_cases(Q, c, G, h).values():
        if not kkt_violations(Q, c, G, h, x, lam):
            return x, lam
    raise ValueError("no point satisfies the constraints")


def cases_by_hand(p: int, q: int, c: int, a: int, b: int, d: int) -> dict[tuple[int, ...], Any]:
    G, h = np.array([[1.0, 1.0], [a, -b]]), np.array([c, d], dtype=float)
    problem = 2 * np.eye(2), -2.0 * np.array([p, q]), G, h
    return {
        active: (tuple(x), tuple(lam), kkt_violations(*problem, x, lam))
        for active, (x, lam) in kkt_cases(*problem).items()
    }
