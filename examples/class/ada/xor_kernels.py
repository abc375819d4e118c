# Made-up submission: no real student wrote this.
import numpy as np
from scipy.optimize import linprog, minimize


def is_separable(X, y):
    G = -y[:, None] * np.c_[X, np.ones(len(y))]
    return linprog(np.zeros(G.shape[1]), G, -np.ones(len(y)), bounds=(None, None)).success


def xor_features(X):
    return np.c_[X, X.prod(axis=1)]


def polynomial_kernel(A, B, degree):
    return np.power(np.inner(A, B) + 1, degree)


def rbf_kernel(A, B, gamma):
    squared = (A * A).sum(axis=1)[:, None] - 2 * A @ B.T + (B * B).sum(axis=1)
    return np.exp(-gamma * squared)


def solve_soft_dual(K, y, C):
    H = np.outer(y, y) * K
    return minimize(
        lambda lam: 0.5 * lam @ H @ lam - lam.sum(),
        np.zeros(len(y)),
        jac=lambda lam: H @ lam - 1,
        bounds=[(0, C)] * len(y),
        constraints={"type": "eq", "fun": lambda lam: lam @ y, "jac": lambda lam: y},
        method="SLSQP",
    ).x
