"""Contours of the objective, the feasible region, and the points that were returned."""

import numpy as np

BLUE, GREY = "#0072b2", "#b8bec6"
STYLES = [("#d55e00", "o"), ("#009e73", "s"), ("#cc79a7", "^"), ("#333333", "D")]
LIMITS = {"xlim": (-3, 4), "ylim": (-2.5, 4.5)}


def _draw(ax, data, cases):
    xs, ys = np.meshgrid(np.linspace(*LIMITS["xlim"], 71), np.linspace(*LIMITS["ylim"], 71))
    points = np.stack([xs, ys], axis=-1)
    objective = (points @ data["Q"] * points).sum(axis=-1) / 2 + points @ data["c"]
    levels = objective.min() + 2 * np.linspace(0.5, 5, 10) ** 2
    ax.contour(xs, ys, objective, levels, colors=GREY, linewidths=0.7, linestyles="solid")
    excess = points @ data["G"].T - data["h"]
    ax.contourf(xs, ys, excess.max(axis=-1), [excess.min(), 0], colors=BLUE, alpha=0.15)
    for index in range(len(data["h"])):
        ax.contour(xs, ys, excess[..., index], [0], colors=BLUE)
    for (name, (x, lam)), (color, marker) in zip(cases.items(), STYLES, strict=False):
        multipliers = ", ".join(f"{value + 0:.3g}" for value in np.ravel(lam)[:4].round(6))
        label = f"{name}: λ = ({multipliers})"
        ax.plot(*np.asarray(x, dtype=float).reshape(2), marker, color=color, label=label)
    ax.set(**LIMITS, xlabel="x", ylabel="y", aspect="equal")
    ax.legend()


def kkt_cases(ax, answers, data):
    cases = {tuple(map(int, active)): case for active, case in answers[0].items()}
    _draw(ax, data, {active: cases[active] for active in sorted(cases, key=lambda s: (len(s), s))})


def solve_qp(ax, answers, data):
    _draw(ax, data, {"optimum": answers[0]})
