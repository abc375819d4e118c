# Made-up submission: no real student wrote this.
import numpy as np
import matplotlib.pyplot as plt

data = np.loadtxt("C:/Users/Dev/Desktop/données.csv", delimiter=",")


def ridge_loss(Phi, y, w, lam):
    total = 0
    for i in range(len(y)):
        total += (y[i] - np.dot(Phi[i], w)) ** 2
    for j in range(len(w)):
        total += lam * w[j] ** 2  # λ·w²
    return total


def ridge_gradient(Phi, y, w, lam):
    grad = [2 * lam * wj for wj in w]
    for i in range(len(y)):
        for j in range(len(w)):
            grad[j] += 2 * (np.dot(Phi[i], w) - y[i]) * Phi[i][j]
    print("grad", grad)
    return grad


def ridge_fit(Phi, y, lam):
    A = np.dot(Phi.T, Phi) + lam * np.identity(len(Phi[0]))
    return np.dot(np.linalg.inv(A), np.dot(Phi.T, y))


def select_lambda(Phi_train, y_train, Phi_val, y_val, lams):
    best, best_error = None, float("inf")
    for lam in lams:
        error = ridge_loss(Phi_val, y_val, ridge_fit(Phi_train, y_train, lam), 0) / len(y_val)
        if error < best_error:
            best, best_error = lam, error
    return best


plt.plot(ridge_fit(data[:, :-1], data[:, -1], 2))
plt.show()
input("Press Enter to close")
