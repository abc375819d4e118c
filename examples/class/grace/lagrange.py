# Made-up submission: no real student wrote this.
import numpy as np

STUDENT_ID = "grace"


def lagrangian(f, constraints, x, lam):
    # L = f - lambda * g, as in my calculus book
    value = f(x)
    for i in range(len(constraints)):
        value = value - lam[i] * constraints[i](x)
    return value


def minimize_on_sphere(c, r):
    x = -c * r / np.linalg.norm(c)
    return x, -np.linalg.norm(c) / (2 * r)


def solve_equality_qp(Q, c, A, b):
    top = np.hstack([Q, -A.T])
    bottom = np.hstack([A, np.zeros((len(b), len(b)))])
    z = np.linalg.solve(np.vstack([top, bottom]), np.append(-c, b))
    return z[: len(c)], z[len(c) :]


def circle_by_hand():
    # a = 8, b = 6, r = 6
    return {
        "minimum": (-4.8, -3.6, -0.833),
        "maximum": (4.8, 3.6, 0.833),
    }
