import math

import numpy as np

from grader.authoring import alternative


@alternative("add_bias")
def bias_by_insertion(X):
    return np.insert(X, 0, 1, axis=1)


@alternative("add_bias")
def bias_by_lists(X):
    return [[1, *row] for row in X]


@alternative("predict")
def predict_by_slices(X, w):
    return w[0] + X.dot(w[1:])


@alternative("predict")
def predict_by_loops(X, w):
    return [w[0] + sum(w[j + 1] * value for j, value in enumerate(row)) for row in X]


@alternative("sse")
def sse_by_distance(y, y_hat):
    return math.dist(y, y_hat) ** 2


@alternative("sse")
def sse_expanded(y, y_hat):
    return y @ y - 2 * y @ y_hat + y_hat @ y_hat


@alternative("mse")
def mse_by_variance(y, y_hat):
    return np.var(y - y_hat) + np.mean(y - y_hat) ** 2


@alternative("sse_gradient")
def gradient_expanded(Phi, y, w):
    return 2 * Phi.T @ Phi @ w - 2 * y @ Phi


@alternative("sse_gradient")
def gradient_by_examples(Phi, y, w):
    return sum(-2 * (target - row @ w) * row for row, target in zip(Phi, y, strict=True))


@alternative("sse_gradient")
def gradient_by_differences(Phi, y, w):
    def loss(v):
        return np.sum((y - Phi @ v) ** 2)

    return [(loss(w + h) - loss(w - h)) / 2e-5 for h in 1e-5 * np.eye(len(w))]
