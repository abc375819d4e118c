"""Lagrange multipliers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray


def lagrangian(
    f: Callable[..., Any],
    constraints: list[Callable[..., Any]],
    x: NDArray[np.float64],
    lam: NDArray[np.float64],
) -> float:
    return float(f(x) + lam @ np.array([g(x) for g in constraints]))


def minimize_on_sphere(c: NDArray[np.float64], r: float) -> tuple[NDArray[np.float64], float]:
    # c + 2λx = 0 and ‖x‖ = r. The positive λ makes x point against c.
    lam = float(np.linalg.norm(c)) / (2 * r)
    return -c / (2 * lam), lam


def solve_equality_qp(
    Q: NDArray[np.float64], c: NDArray[np.float64], A: NDArray[np.float64], b: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    m, d = A.shape
    system = np.block([[Q, A.T], [A, np.zeros((m, m))]])
    solution = np.linalg.solve(system, np.concatenate([-c, b]))
    return solution[:d], solution[d:]


def circle_by_hand(a: int, b: int, r: int) -> dict[str, tuple[float, float, float]]:
    (x, y), lam = minimize_on_sphere(np.array([a, b], dtype=float), r)
    return {"minimum": (x, y, lam), "maximum": (-x, -y, -lam)}
