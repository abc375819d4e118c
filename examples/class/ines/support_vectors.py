# Made-up submission: no real student wrote this.
import numpy as np
from svm_dual import *


def support_indices(alpha):
    return [i for i in range(len(alpha)) if alpha[i] > 0]


def weights(alpha, X, t):
    return sum(alpha[i] * t[i] * X[i] for i in range(len(t)))


def bias(alpha, X, t):
    w = weights(alpha, X, t)
    return np.mean([t[i] - np.dot(w, X[i]) for i in support_indices(alpha)])


def decision_function(X_new, alpha, X, t, b):
    return np.dot(X_new, weights(alpha, X, t)) - b


class HardMarginSVM:
    def fit(self, X, t):
        alpha = solve_dual(X, t)
        self.w_ = weights(alpha, X, t)
        self.b_ = bias(alpha, X, t)
        self.support_ = support_indices(alpha)
        return self

    def predict(self, X):
        return np.array([1 if np.dot(self.w_, x) + self.b_ > 0 else -1 for x in X])
