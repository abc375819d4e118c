def error_curves(ax, answers, data):
    training, validation = answers[0]
    ax.plot(training, "o-", label="training")
    ax.plot(validation, "s--", label="validation")
    ax.set(xlabel="degree", ylabel="MSE")
    ax.set_ylim(bottom=0)
    ax.legend()
