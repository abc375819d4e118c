# Made-up submission: no real student wrote this.
import numpy as np


def ridge_loss(Phi, y, w, lam):
    return np.sum((y - Phi @ w) ** 2) + lam * np.sum(w**2)


def ridge_gradient(Phi, y, w, lam):
    return 2 * (Phi.T @ (Phi @ w - y) + lam * w)


def ridge_fit(Phi, y, lam):
    U, s, Vt = np.linalg.svd(Phi, full_matrices=False)
    return Vt.T @ (s * (U.T @ y) / (s * s + lam))


def select_lambda(Phi_train, y_train, Phi_val, y_val, lams):
    def error(lam):
        return ridge_loss(Phi_val, y_val, ridge_fit(Phi_train, y_train, lam), 0)

    return min(lams, key=error)
