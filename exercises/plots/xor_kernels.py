import numpy as np


def _classes(ax, points, y):
    ax.scatter(*points[y > 0].T, s=20, marker="o", color="tab:blue", label="y = +1")
    ax.scatter(*points[y < 0].T, s=20, marker="s", color="tab:orange", label="y = −1")
    ax.legend()


def xor_features(ax, answers, data):
    ax.axhline(0, color="black")
    _classes(ax, np.asarray(answers[0], dtype=float)[:, [0, 2]], data["y"])
    ax.margins(y=0.15)
    ax.set(xlabel="first feature", ylabel="third feature")


def solve_soft_dual(ax, answers, data):
    X, y, axis = data["X"], data["y"], data["axis"]
    lam = np.asarray(answers[0], dtype=float)
    height = (data["kernel"] @ (lam * y)).reshape(len(axis), len(axis))
    shades = ["tab:orange", "tab:blue"]
    ax.contourf(axis, axis, height, levels=[-1e9, 0, 1e9], colors=shades, alpha=0.12)
    ax.contour(axis, axis, height, levels=[-1, 0, 1], colors="black", linestyles=["--", "-", "--"])
    ax.scatter(*X.T, s=70 * np.abs(lam).clip(0, 20), facecolors="none", edgecolors="black")
    _classes(ax, X, y)
    ax.set(xlabel="x₁", ylabel="x₂", aspect="equal")
