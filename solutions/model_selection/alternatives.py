import numpy as np
from reference import error_curves

from grader.authoring import alternative


@alternative("error_curves")
def curves_by_polyfit(x_train, y_train, x_val, y_val, max_degree):
    fits = [np.poly1d(np.polyfit(x_train, y_train, degree)) for degree in range(max_degree + 1)]
    sets = (x_train, y_train), (x_val, y_val)
    return [[np.mean((fit(x) - y) ** 2) for fit in fits] for x, y in sets]


@alternative("error_curves")
def curves_by_inverse(x_train, y_train, x_val, y_val, max_degree):
    curves = np.empty((2, max_degree + 1))
    for degree in range(max_degree + 1):
        A, B = (x[:, None] ** np.arange(degree + 1) for x in (x_train, x_val))
        w = np.linalg.inv(A.T @ A) @ A.T @ y_train
        curves[:, degree] = np.mean((A @ w - y_train) ** 2), np.mean((B @ w - y_val) ** 2)
    return curves


@alternative("select_degree")
def select_by_scanning(x_train, y_train, x_val, y_val, max_degree):
    errors = list(error_curves(x_train, y_train, x_val, y_val, max_degree)[1])
    return errors.index(min(errors))


@alternative("select_degree")
def select_by_polyfit(x_train, y_train, x_val, y_val, max_degree):
    def distance(degree):
        return np.linalg.norm(np.polyval(np.polyfit(x_train, y_train, degree), x_val) - y_val)

    return min(range(max_degree + 1), key=distance)


@alternative("cross_validate")
def validate_by_pooling(Phi, y, k, fit):
    fold, predictions = np.arange(len(y)) * k // len(y), np.empty(len(y))
    for j in range(k):
        predictions[fold == j] = Phi[fold == j] @ fit(Phi[fold != j], y[fold != j])
    return np.mean((predictions - y) ** 2)


@alternative("cross_validate")
def validate_by_rotating_lists(Phi, y, k, fit):
    rows, targets, size, total = Phi.tolist(), y.tolist(), len(y) // k, 0
    for _ in range(k):
        w = fit(rows[size:], targets[size:])
        total += sum((np.dot(rows[i], w) - targets[i]) ** 2 for i in range(size)) / size
        rows, targets = rows[size:] + rows[:size], targets[size:] + targets[:size]
    return total / k
