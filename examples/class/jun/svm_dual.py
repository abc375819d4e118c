# Made-up submission: no real student wrote this.
import numpy as np
from cvxopt import matrix, solvers


def primal_qp(X, y):
    raise NotImplementedError


def gram_matrix(X):
    return X.dot(X.T)


def dual_objective(lam, X, y):
    P = np.outer(y, y) * gram_matrix(X)
    return lam.sum() - lam.dot(P).dot(lam)


def solve_dual(X, y):
    n = len(y)
    P, q = matrix(np.outer(y, y) * gram_matrix(X)), matrix(-np.ones(n))
    G, h = matrix(-np.eye(n)), matrix(np.zeros(n))
    return np.ravel(solvers.qp(P, q, G, h, matrix(y, (1, n)), matrix(0.0))["x"])
