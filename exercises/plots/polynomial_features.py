import numpy as np


def fit_polynomial(ax, answers, data):
    ax.scatter(data["x"], data["y"], color="black", s=18, label="data", zorder=3)
    for degree, w, style in zip(data["degrees"], answers, (":", "-", "--"), strict=True):
        w = np.ravel(w)
        ax.plot(data["grid"], data["basis"][:, : len(w)] @ w, style, label=f"degree {degree}")
    ax.set(xlabel="x", ylabel="y", ylim=(-2.2, 2.2))
    ax.legend()
