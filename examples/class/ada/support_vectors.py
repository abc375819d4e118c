# Made-up submission: no real student wrote this.
import numpy as np

from svm_dual import solve_dual


def support_indices(lam):
    return np.where(lam > lam.max() / 1000)[0]


def weights(lam, X, y):
    return (lam * y) @ X


def bias(lam, X, y):
    k = np.argmax(lam)
    return y[k] - weights(lam, X, y) @ X[k]


def decision_function(X_new, lam, X, y, b):
    return (lam * y) @ (X @ X_new.T) + b


class HardMarginSVM:
    def fit(self, X, y):
        lam = solve_dual(X, y)
        self.support_ = support_indices(lam)
        self.w_, self.b_ = weights(lam, X, y), bias(lam, X, y)
        return self

    def predict(self, X):
        return np.sign(X @ self.w_ + self.b_)
