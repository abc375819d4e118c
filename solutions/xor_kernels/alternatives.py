import numpy as np
from shared import svm_solvers

from grader.authoring import alternative


@alternative("is_separable")
def linear_programme(X, y):
    from scipy.optimize import linprog

    G = -y[:, None] * np.column_stack([X, np.ones(len(y))])
    return linprog(np.zeros(G.shape[1]), G, -np.ones(len(y)), bounds=(None, None)).success


@alternative("is_separable")
def perceptron(X, y):
    Z = y[:, None] * np.column_stack([X, np.ones(len(y))])
    w = np.zeros(Z.shape[1])
    for _ in range(1000):
        margins = Z @ w
        if margins.min() > 0:
            break
        w += Z[margins.argmin()]
    return np.all(Z @ w > 0)


@alternative("xor_features")
def row_by_row(X):
    return [[a, b, a * b] for a, b in X]


@alternative("polynomial_kernel")
def pair_by_pair(A, B, degree):
    return np.array([[(1 + np.dot(a, b)) ** degree for b in B] for a in A])


@alternative("rbf_kernel")
def by_inner_products(A, B, gamma):
    return np.exp(-gamma * (np.sum(A**2, axis=1)[:, None] - 2 * A @ B.T + np.sum(B**2, axis=1)))


@alternative("solve_soft_dual")
def slsqp(K, y, C):
    return svm_solvers.slsqp(K, y, C)


@alternative("solve_soft_dual")
def smo(K, y, C):
    return svm_solvers.smo(K, y, C)


@alternative("solve_soft_dual")
def projected_gradient(K, y, C):
    return svm_solvers.projected_gradient(K, y, C, steps=10_000)
