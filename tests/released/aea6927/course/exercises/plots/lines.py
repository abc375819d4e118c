def fit_line(ax, answers, data):
    slope, intercept = answers[0]
    ax.plot(data["x"], data["y"], "o")
    ax.plot(data["x"], slope * data["x"] + intercept)
