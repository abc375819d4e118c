# Made-up submission: no real student wrote this.
from itertools import combinations

import numpy as np

STUDENT_ID = "grace"


def kkt_violations(Q, c, G, h, x, lam, tol=1e-6):
    holds = {
        "stationarity": all(abs(Q @ x + c + G.T @ lam) <= tol),
        "primal": all(G @ x <= h + tol),
        "dual": all(lam >= -tol),
        "slackness": all(abs(lam * (h - G @ x)) <= tol),
    }
    return {name for name in holds if not holds[name]}


def kkt_cases(Q, c, G, h):
    raise NotImplementedError


def solve_qp(Q, c, G, h):
    for active, (x, lam) in kkt_cases(Q, c, G, h).items():
        if kkt_violations(Q, c, G, h, x, lam) == set():
            return x, lam


def cases_by_hand():
    # p = 2, q = 3, c = 4, a = 1, b = 3, d = 4
    return {
        (): ((2.0, 3.0), (0.0, 0.0), {"primal"}),
        (0,): ((1.5, 2.5), (1.0, 0.0), set()),
        (1,): ((3.1, -0.3), (0.0, -2.2), {"dual"}),
        (0, 1): ((0.0, 0.0), (0.0, 0.0), set()),  # ran out of time
    }
