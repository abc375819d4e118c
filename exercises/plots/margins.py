"""The two classes, with boundaries and margins drawn as level lines."""

import numpy as np

BLUE, ORANGE, GREY, INK = "#0072b2", "#d55e00", "#9aa1aa", "#333333"
LIMITS = {"xlim": (-2.5, 6.5), "ylim": (-2.5, 6.5)}
STYLES = ["solid", "dashed", "dotted", "dashdot", (0, (8, 3))]
XS, YS = np.meshgrid(LIMITS["xlim"], LIMITS["ylim"])


def _heights(w, b, xs=XS, ys=YS):
    w1, w2 = np.asarray(w, dtype=float).reshape(2)
    return w1 * xs + w2 * ys + float(b)


def _examples(ax, data, limits=LIMITS):
    for label, color, marker in ((1, BLUE, "o"), (-1, ORANGE, "s")):
        ax.plot(*data["X"][data["y"] == label].T, marker, color=color, label=f"class {label:+d}")
    ax.set(**limits, xlabel="x₁", ylabel="x₂", aspect="equal")
    ax.legend()


def signed_distance(ax, answers, data):
    ax.contour(XS, YS, _heights(data["w"], data["b"]), [0], colors=INK)
    angles = np.linspace(0, 2 * np.pi, 80)
    for (x1, x2), distance in zip(data["X"], np.ravel(answers[0]), strict=True):
        color = BLUE if distance > 0 else ORANGE
        ring = x1 + distance * np.cos(angles), x2 + distance * np.sin(angles)
        ax.plot(*ring, color=color, linewidth=0.8)
        ax.text(x1 + 0.2, x2 + 0.1, f"{distance:+.3g}", color=color, size="small", clip_on=True)
    _examples(ax, data)


def canonical_form(ax, answers, data):
    w, b = np.asarray(answers[0][0], dtype=float).reshape(2), float(answers[0][1])
    # The view reaches to the boundary, wherever a wrong answer has put it.
    nearest = 2 - w * (2 * w.sum() + b) / (w @ w or 1)
    span = min(-2.5, nearest.min() - 3), max(6.5, nearest.max() + 3)
    xs, ys = np.meshgrid(span, span)
    heights = _heights(w, b, xs, ys)
    ax.contourf(xs, ys, heights, [-1, 1], colors=GREY, alpha=0.25)
    ax.contour(xs, ys, heights, [-1, 0, 1], colors=INK, linestyles=["dashed", "solid", "dashed"])
    _examples(ax, data, {"xlim": span, "ylim": span})


def best_separator(ax, answers, data):
    for index, (w, b) in enumerate(zip(data["W"], data["b"], strict=True)):
        chosen = index == answers[0]
        color, width = (INK, 2.5) if chosen else (GREY, 1)
        style = STYLES[index % len(STYLES)]
        ax.contour(XS, YS, _heights(w, b), [0], colors=color, linewidths=width, linestyles=[style])
        ax.plot([], [], color=color, linewidth=width, linestyle=style, label=f"candidate {index}")
    _examples(ax, data)
