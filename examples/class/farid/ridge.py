# Made-up submission: no real student wrote this.
from numpy import *


def ridge_loss(Phi, y, w, lam):
    return linalg.norm(dot(Phi, w) - y) ** 2 + lam * dot(w, w)


def ridge_gradient(Phi, y, w, lam):
    y -= dot(Phi, w)
    return -2 * dot(Phi.T, y) + 2 * lam * w


def ridge_fit(xMat, yMat, lam):
    denom = xMat.T * xMat + eye(shape(xMat)[1]) * lam
    return denom.I * (xMat.T * yMat)


def select_lambda(Phi_train, y_train, Phi_val, y_val, lams):
    fits = [ridge_fit(Phi_train, y_train, lam) for lam in lams]
    return argmin([ridge_loss(Phi_val, y_val, w, 0) for w in fits])
