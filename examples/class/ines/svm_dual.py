# Made-up submission: no real student wrote this.
import numpy as np
from scipy import optimize


def primal_qp(X, y):
    N, D = X.shape
    G = -np.diag(y) @ np.hstack((X, np.ones((N, 1))))
    return np.eye(D + 1), np.zeros(D + 1), G, -np.ones(N)


def gram_matrix(X):
    return np.array([[np.dot(a, b) for b in X] for a in X])


def dual_objective(alpha, X, t):
    return np.sum(alpha) - 0.5 * np.sum(np.outer(alpha * t, alpha * t) * (X @ X.T))


def solve_dual(X, t):
    N = len(t)
    zerofun = {"type": "eq", "fun": lambda alpha: np.dot(alpha, t)}
    ret = optimize.minimize(
        lambda alpha: -dual_objective(alpha, X, t),
        np.zeros(N),
        bounds=[(0, None) for _ in range(N)],
        constraints=zerofun,
    )
    print(ret["message"])
    return ret["x"]
