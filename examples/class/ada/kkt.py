# Made-up submission: no real student wrote this.
import itertools

import numpy as np

STUDENT_ID = "ada"


def kkt_violations(Q, c, G, h, x, lam, tol=1e-6):
    broken = set()
    if np.abs(Q @ x + c + lam @ G).max() > tol:
        broken.add("stationarity")
    if (G @ x - h).max() > tol:
        broken.add("primal")
    if lam.min() < -tol:
        broken.add("dual")
    if np.abs(lam * (G @ x - h)).max() > tol:
        broken.add("slackness")
    return broken


def kkt_cases(Q, c, G, h):
    inverse = np.linalg.inv(Q)
    found = {}
    for mask in itertools.product([False, True], repeat=len(h)):
        rows = [i for i, active in enumerate(mask) if active]
        A, lam = G[rows], np.zeros(len(h))
        if rows:
            if np.linalg.matrix_rank(A) < len(rows):
                continue
            lam[rows] = np.linalg.solve(A @ inverse @ A.T, -h[rows] - A @ inverse @ c)
        found[tuple(rows)] = (-inverse @ (c + lam @ G), lam)
    return found


def solve_qp(Q, c, G, h):
    candidates = kkt_cases(Q, c, G, h).values()
    return min(candidates, key=lambda case: len(kkt_violations(Q, c, G, h, *case)))


def cases_by_hand():
    # p = 5, q = 6, c = 5, a = 1, b = 2, d = 5
    return {
        (): ((5.0, 6.0), (0.0, 0.0), {"primal"}),
        (0,): ((2.0, 3.0), (6.0, 0.0), set()),
        (1,): ((7.4, 1.2), (0.0, -4.8), {"dual", "primal"}),
        (0, 1): ((5.0, 0.0), (4.0, -4.0), {"dual"}),
    }
