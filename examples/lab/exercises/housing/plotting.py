"""Plots for the sheet on house prices."""

import matplotlib.pyplot as plt


def plot_residuals(area, price, predicted):
    _, ax = plt.subplots(figsize=(4, 2.5))
    ax.axhline(0, color="grey")
    ax.scatter(area, price - predicted, s=8)
    ax.set(xlabel="area", ylabel="price minus prediction")
    plt.show()
