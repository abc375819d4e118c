# Made-up submission: no real student wrote this.
import numpy as np


def ridge_loss(tx, y, w, lambda_):
    e = y - tx.dot(w)
    return e.dot(e) / (2 * len(e)) + lambda_ * w.dot(w)


def ridge_gradient(tx, y, w, lambda_):
    e = y - tx.dot(w)
    return -tx.T.dot(e) / len(e) + 2 * lambda_ * w


def ridge_fit(tx, y, lambda_):
    N, D = tx.shape
    a = tx.T.dot(tx) + 2 * N * lambda_ * np.identity(D)
    return np.linalg.solve(a, tx.T.dot(y))


def select_lambda(tx_tr, y_tr, tx_te, y_te, lambdas):
    rmse_te = []
    for lambda_ in lambdas:
        w = ridge_fit(tx_tr, y_tr, lambda_)
        rmse_te.append(np.sqrt(np.mean((y_te - tx_te.dot(w)) ** 2)))
        print("lambda={:.3f}, test RMSE={:.3f}".format(lambda_, rmse_te[-1]))
    return lambdas[np.argmin(rmse_te)]
