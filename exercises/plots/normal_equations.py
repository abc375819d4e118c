def fit_line(ax, answers, data):
    intercept, slope = answers[0]
    ax.scatter(data["x"], data["y"], color="black", s=18, label="data", zorder=3)
    ax.plot([0, 5.5], [intercept, intercept + 5.5 * slope], label="fitted line")
    ax.set(xlabel="x", ylabel="y", xlim=(0, 5.5))
    ax.legend()
