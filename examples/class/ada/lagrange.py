# Made-up submission: no real student wrote this.
import numpy as np

STUDENT_ID = "ada"


def lagrangian(f, constraints, x, lam):
    return f(x) + sum(weight * g(x) for weight, g in zip(lam, constraints))


def minimize_on_sphere(c, r):
    length = np.sqrt(c @ c)
    return -r * c / length, length / (2 * r)


def solve_equality_qp(Q, c, A, b):
    # x = -Q^-1 (c + A^T lam), put into Ax = b.
    inverse = np.linalg.inv(Q)
    lam = np.linalg.solve(A @ inverse @ A.T, -b - A @ inverse @ c)
    return -inverse @ (c + A.T @ lam), lam


def circle_by_hand():
    # a = 6, b = 5, r = 3
    return {
        "minimum": (-2.305, -1.921, 1.302),
        "maximum": (2.305, 1.921, -1.302),
    }
