# Made-up submission: no real student wrote this.
import numpy as np
from scipy.optimize import minimize


def primal_qp(X, y):
    n, d = X.shape
    Q = np.eye(d + 1)
    Q[d, d] = 0
    G = np.array([[*(-label * x), -label] for x, label in zip(X, y)])
    return Q, np.zeros(d + 1), G, np.full(n, -1.0)


def gram_matrix(X):
    return np.inner(X, X)


def dual_objective(lam, X, y):
    w = (lam * y) @ X
    return lam.sum() - 0.5 * w @ w


def solve_dual(X, y):
    H = np.outer(y, y) * gram_matrix(X)
    return minimize(
        lambda lam: -dual_objective(lam, X, y),
        np.zeros(len(y)),
        jac=lambda lam: H @ lam - 1,
        bounds=[(0, None)] * len(y),
        constraints={"type": "eq", "fun": lambda lam: lam @ y, "jac": lambda lam: y},
        method="SLSQP",
    ).x
