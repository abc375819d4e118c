import numpy as np


def HardMarginSVM(ax, answers, data):
    X, y = data["X"], data["y"]
    w, b, support, _ = answers[0]
    # The view reaches to the boundary, wherever a wrong answer has put it.
    w, centre = np.asarray(w, dtype=float), X.mean(axis=0)
    shown = np.vstack([X, centre - w * (centre @ w + b) / (w @ w or 1)])
    low, high = shown.min(axis=0) - 0.4, shown.max(axis=0) + 0.4
    x1, x2 = np.meshgrid(*np.linspace(low, high, 2).T)
    height = w[0] * x1 + w[1] * x2 + b
    ax.contourf(x1, x2, height, levels=[-1, 1], colors="black", alpha=0.08)
    ax.contour(x1, x2, height, levels=[-1, 0, 1], colors="black", linestyles=["--", "-", "--"])
    ax.scatter(*X[y > 0].T, s=20, marker="o", color="tab:blue", label="y = +1")
    ax.scatter(*X[y < 0].T, s=20, marker="s", color="tab:orange", label="y = −1")
    ringed = X[np.isin(np.arange(len(y)), support)]
    ax.scatter(*ringed.T, s=130, facecolors="none", edgecolors="black", label="support_")
    ax.set(xlabel="x₁", ylabel="x₂", aspect="equal")
    ax.legend()
