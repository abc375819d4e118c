import numpy as np
from shared import svm_solvers

from grader.authoring import alternative


@alternative("primal_qp")
def row_by_row(X, y):
    d = X.shape[1]
    Q = np.eye(d + 1)
    Q[d, d] = 0
    G = [[*(-label * x), -label] for x, label in zip(X, y, strict=True)]
    return Q, [0] * (d + 1), G, [-1] * len(y)


@alternative("gram_matrix")
def pair_by_pair(X):
    return np.array([[np.dot(a, b) for b in X] for a in X])


@alternative("dual_objective")
def through_w(lam, X, y):
    w = sum(weight * label * x for weight, label, x in zip(lam, y, X, strict=True))
    return sum(lam) - np.linalg.norm(w) ** 2 / 2


@alternative("solve_dual")
def slsqp(X, y):
    return svm_solvers.slsqp(X @ X.T, y)


@alternative("solve_dual")
def smo(X, y):
    return svm_solvers.smo(X @ X.T, y)


@alternative("solve_dual")
def projected_gradient(X, y):
    return svm_solvers.projected_gradient(X @ X.T, y, steps=10_000)
