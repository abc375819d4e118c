def fit_line(ax, answers, data):
    intercept, slope = answers[0]
    ax.scatter(data["x"], data["y"], color="black", s=18, label="data", zorder=3)
    ax.axline((0, float(intercept)), slope=float(slope), label="fitted line")
    ax.set(xlabel="x", ylabel="y", xlim=(0, 5.5), ylim=(0, 8))
    ax.legend(loc="upper left")
