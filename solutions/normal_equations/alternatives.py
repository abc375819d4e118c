import numpy as np

from grader.authoring import alternative


@alternative("fit_line")
def line_by_sums(x, y):
    n = len(x)
    slope = (n * sum(x * y) - sum(x) * sum(y)) / (n * sum(x * x) - sum(x) ** 2)
    return [(sum(y) - slope * sum(x)) / n, slope]


@alternative("fit_line")
def line_by_polyfit(x, y):
    return np.polyfit(x, y, 1)[::-1]


@alternative("least_squares")
def by_inverse(Phi, y):
    return np.linalg.inv(Phi.T @ Phi) @ Phi.T @ y


@alternative("least_squares")
def by_lstsq(Phi, y):
    return np.linalg.lstsq(Phi, y, rcond=None)[0]


@alternative("least_squares")
def by_pseudo_inverse(Phi, y):
    return np.linalg.pinv(Phi) @ y


@alternative("least_squares")
def by_gram_pseudo_inverse(Phi, y):
    return np.linalg.pinv(Phi.T @ Phi) @ Phi.T @ y


@alternative("least_squares")
def by_qr(Phi, y):
    Q, R = np.linalg.qr(Phi)
    return np.linalg.solve(R, Q.T @ y)


@alternative("least_squares")
def by_svd(Phi, y):
    U, s, Vt = np.linalg.svd(Phi, full_matrices=False)
    return Vt.T @ (U.T @ y / s)


@alternative("least_squares")
def by_cholesky(Phi, y):
    from scipy.linalg import cho_factor, cho_solve

    return cho_solve(cho_factor(Phi.T @ Phi), Phi.T @ y)


@alternative("least_squares")
def by_loops(Phi, y):
    d = len(Phi[0])
    rows = [[sum(Phi[:, i] * column) for column in (*Phi.T, y)] for i in range(d)]
    for i in range(d):
        rows[i] = [entry / rows[i][i] for entry in rows[i]]
        for j in set(range(d)) - {i}:
            rows[j] = [a - rows[j][i] * b for a, b in zip(rows[j], rows[i], strict=True)]
    return [row[-1] for row in rows]


@alternative("fit_linear")
def by_centring(X, y):
    slopes = np.linalg.pinv(X - X.mean(axis=0)) @ (y - y.mean())
    return [y.mean() - X.mean(axis=0) @ slopes, *slopes]
