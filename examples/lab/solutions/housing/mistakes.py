import numpy as np
from reference import houses

from grader.authoring import mistake


@mistake("clean", "Rows with any gap were dropped. Which column must not have one?")
def drops_every_gap(table):
    return table.dropna()


@mistake("district_prices", "Houses without a price were counted as if they cost nothing.")
def gaps_as_zeros():
    return houses.fillna({"price": 0}).groupby("district")["price"].mean()


@mistake("fit_ridge", "The intercept was penalised too. The given matrix leaves it out.")
def penalises_the_intercept(X, y, lam):
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)


@mistake("best_degree", "This degree does best on the houses that it was fitted to.")
def best_on_the_training_set():
    return 8


@mistake("effect", "A penalty pulls the fit away from the data. What does that do to the bias?")
def lower_bias():
    return "a"


@mistake("effect", "With no penalty, the training error is already as small as it can be.")
def lower_training_error():
    return "c"
