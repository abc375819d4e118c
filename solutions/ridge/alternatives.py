import numpy as np
from reference import ridge_fit, ridge_loss

from grader.authoring import alternative


@alternative("ridge_loss")
def loss_by_loops(Phi, y, w, lam):
    total = sum(lam * weight**2 for weight in w)
    for row, target in zip(Phi, y, strict=True):
        total += (target - sum(a * b for a, b in zip(row, w, strict=True))) ** 2
    return total


@alternative("ridge_loss")
def loss_by_norms(Phi, y, w, lam):
    return np.linalg.norm(y - Phi.dot(w)) ** 2 + lam * np.linalg.norm(w) ** 2


@alternative("ridge_gradient")
def gradient_expanded(Phi, y, w, lam):
    return 2 * ((Phi.T @ Phi + lam * np.eye(len(w))) @ w - Phi.T @ y)


@alternative("ridge_gradient")
def gradient_by_differences(Phi, y, w, lam):
    steps = np.eye(len(w)) / 2
    return [ridge_loss(Phi, y, w + h, lam) - ridge_loss(Phi, y, w - h, lam) for h in steps]


@alternative("ridge_fit")
def fit_by_inverse(Phi, y, lam):
    return np.linalg.inv(Phi.T @ Phi + lam * np.identity(Phi.shape[1])) @ Phi.T @ y


@alternative("ridge_fit")
def fit_by_added_rows(Phi, y, lam):
    d = Phi.shape[1]
    rows, targets = np.vstack([Phi, np.sqrt(lam) * np.eye(d)]), np.concatenate([y, np.zeros(d)])
    return np.linalg.lstsq(rows, targets, rcond=None)[0]


@alternative("ridge_fit")
def fit_by_qr(Phi, y, lam):
    Q, R = np.linalg.qr(np.vstack([Phi, np.sqrt(lam) * np.eye(Phi.shape[1])]))
    return np.linalg.solve(R, Q[: len(y)].T @ y)


@alternative("ridge_fit")
def fit_by_svd(Phi, y, lam):
    U, s, Vt = np.linalg.svd(Phi, full_matrices=False)
    return Vt.T @ (s / (s**2 + lam) * (U.T @ y))


@alternative("ridge_fit")
def fit_by_the_dual(Phi, y, lam):
    return Phi.T @ np.linalg.pinv(Phi @ Phi.T + lam * np.eye(len(y)), 1e-10) @ y


@alternative("ridge_fit")
def fit_by_loops(Phi, y, lam):
    d = len(Phi[0])
    rows = [[sum(Phi[:, i] * column) for column in (*Phi.T, y)] for i in range(d)]
    for i in range(d):
        rows[i][i] += lam
    for i in range(d):
        rows[i] = [entry / rows[i][i] for entry in rows[i]]
        for j in set(range(d)) - {i}:
            rows[j] = [a - rows[j][i] * b for a, b in zip(rows[j], rows[i], strict=True)]
    return [row[-1] for row in rows]


@alternative("select_lambda")
def select_by_distance(Phi_train, y_train, Phi_val, y_val, lams):
    def distance(lam):
        return np.linalg.norm(y_val - Phi_val @ ridge_fit(Phi_train, y_train, lam))

    return min(sorted(lams, reverse=True), key=distance)


@alternative("ridge_fit")
def by_a_general_optimiser(Phi, y, lam):
    from scipy.optimize import minimize

    def loss(w):
        return np.sum((Phi @ w - y) ** 2) + lam * w @ w

    return minimize(loss, np.zeros(Phi.shape[1]), method="SLSQP").x
