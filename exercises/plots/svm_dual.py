import numpy as np


def solve_dual(ax, answers, data):
    X, y, lam = data["X"], data["y"], np.asarray(answers[0], dtype=float)
    ax.scatter(*X[y > 0].T, s=20, marker="o", color="tab:blue", label="y = +1")
    ax.scatter(*X[y < 0].T, s=20, marker="s", color="tab:orange", label="y = −1")
    ax.scatter(*X.T, s=120 * np.abs(lam).clip(0, 20), facecolors="none", edgecolors="black")
    for i in np.argsort(-np.abs(lam))[:5]:
        if abs(lam[i]) > 0.05:
            ax.annotate(f"{lam[i]:.3g}", X[i], xytext=(12, 8), textcoords="offset points")
    ax.margins(0.15)
    ax.set(xlabel="x₁", ylabel="x₂", aspect="equal")
    ax.legend()
