# Made-up submission: no real student wrote this.
import numpy as np


def ridge_loss(Phi, y, w, lam):
    return ((Phi @ w - y) ** 2).sum() + lam * (w[1:] ** 2).sum()


def ridge_gradient(Phi, y, w, lam):
    return 2 * X.T @ (X @ theta - y) + 2 * lam * theta


def ridge_fit(Phi, y, lam):
    penalty = lam * np.eye(Phi.shape[1])
    penalty[0, 0] = 0  # never regularise the intercept
    return np.linalg.solve(Phi.T @ Phi + penalty, Phi.T @ y)
