"""Inputs and checks that the regression exercises have in common."""

import numpy as np

from grader.authoring import Formula

# Up to here every way of solving least squares, the inverse too, is good to about 1e-11.
MAX_CONDITION = 100


def normal(rng, shape, small):
    """Standard normal values, with one decimal where students will read them."""
    values = rng.standard_normal(shape)
    return values.round(1) + 0.0 if small else values  # adding 0 turns -0.0 into 0.0


def design(rng, n, d, small):
    """A well-conditioned matrix of full rank."""
    while True:
        Phi = normal(rng, (n, d), small)
        if np.linalg.cond(Phi) <= MAX_CONDITION:
            return Phi


def abscissae(rng, n, degree, small):
    """Distinct, unsorted inputs, on which a fit of this degree is well conditioned."""
    while True:
        x = rng.permutation(np.linspace(-1.1, 1.2, n) + rng.uniform(-0.5, 0.5, n) / n)
        x = x.round(1) + 0.0 if small else x
        if np.linalg.cond(np.vander(x, degree + 1)) <= MAX_CONDITION:
            return x


def clear_winner(errors):
    """The index of the least error, or None if the runner-up is within 2% of it."""
    best, second = np.argsort(errors)[:2]
    return int(best) if errors[second] > 1.02 * errors[best] + 1e-6 else None


def squares(Phi, y, lam=0.0):
    """The loss that a fit minimises. The handout carries it, so it is a bare quadratic."""
    A, b = Phi.T @ Phi + lam * np.eye(Phi.shape[1]), -2 * Phi.T @ y
    return Formula("lambda w: np.dot(w, A @ w + b) + c", A=A, b=b, c=y @ y)


def finite_differences(f, w, step=1e-3):
    """The gradient of f at w. Central differences are exact for a quadratic, but for rounding."""
    return np.array([(f(w + h) - f(w - h)) / (2 * step) for h in step * np.eye(len(w))])


def noisy_wave(n, seed):
    """Made-up points around sin(πx), for the pictures."""
    rng = np.random.default_rng(seed)
    x = np.linspace(-1, 1, n) + rng.uniform(-0.5, 0.5, n) / n
    return x.round(2), (np.sin(np.pi * x) + 0.3 * rng.standard_normal(n)).round(2)
