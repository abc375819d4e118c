"""Contours of the objective, the constraint, and the point that was returned."""

import numpy as np

BLUE, ORANGE, GREY = "#0072b2", "#d55e00", "#b8bec6"


def _draw(ax, objective, constraint, answer, reach):
    points = np.stack(np.meshgrid(*[np.linspace(-reach, reach, 61)] * 2), axis=-1)
    xs, ys = points[..., 0], points[..., 1]
    ax.contour(xs, ys, objective(points), 9, colors=GREY, linewidths=0.7, linestyles="solid")
    ax.contour(xs, ys, constraint(points), [0], colors=BLUE, linewidths=2)
    x, lam = np.asarray(answer[0], dtype=float).reshape(2), float(np.ravel(answer[1])[0])
    ax.contour(xs, ys, objective(points), [objective(x)], colors=ORANGE, linestyles="dashed")
    ax.plot([], [], color=BLUE, linewidth=2, label="constraint")
    ax.plot(*x, "o", color=ORANGE, label=f"({x[0]:.3g}, {x[1]:.3g}), λ = {lam:.3g}")
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), xlabel="x", ylabel="y", aspect="equal")
    ax.legend()


def minimize_on_sphere(ax, answers, data):
    c, r = data["c"], data["r"]
    _draw(ax, lambda p: p @ c, lambda p: (p**2).sum(axis=-1) - r**2, answers[0], 1.9 * r)


def solve_equality_qp(ax, answers, data):
    def objective(p):
        return (p @ data["Q"] * p).sum(axis=-1) / 2 + p @ data["c"]

    _draw(ax, objective, lambda p: p @ data["A"][0] - data["b"][0], answers[0], 4.5)
