import numpy as np
from reference import fit_line, fit_linear, least_squares

from grader.authoring import mistake


def _half_mse(Phi, y):
    return float(np.mean((Phi @ least_squares(Phi, y) - y) ** 2) / 2)


def _through_the_means(x, y, slope):
    return y.mean() - slope * x.mean(), slope


@mistake(
    "fit_line", "The slope came first, as from np.polyfit. In this course the bias comes first."
)
def slope_first(x, y):
    return fit_line(x, y)[::-1]


@mistake(
    "fit_line",
    """This is the best line through the origin. The intercept is free too, so the slope has to be
    measured from another point: which one does the best line always pass through?""",
)
def through_the_origin(x, y):
    return 0.0, x @ y / (x @ x)


@mistake(
    "fit_line",
    """The slope was computed from x and y themselves. What has to be subtracted from them first,
    once the line has an intercept?""",
)
def not_centred(x, y):
    return _through_the_means(x, y, x @ y / (x @ x))


@mistake(
    "fit_line",
    """The slope is too large by n/(n − 1). np.cov divides by n − 1 and np.var by n: the numerator
    and the denominator need the same divisor, or none.""",
)
def mixed_divisors(x, y):
    return _through_the_means(x, y, np.cov(x, y)[0, 1] / np.var(x))


@mistake(
    "fit_line",
    """The slope is right, but the intercept has a sign error. Put the point of means into the
    line's equation and solve for w₀.""",
)
def intercept_sign(x, y):
    slope = fit_line(x, y)[1]
    return y.mean() + slope * x.mean(), slope


@mistake(
    "fit_line",
    "This line predicts x from y. The inputs are the first argument and the targets the second.",
)
def line_of_x_on_y(x, y):
    return fit_line(y, x)


@mistake(
    "least_squares",
    """A single number turned up where ΦᵀΦ should be a matrix, as happens when the targets are
    taken for Φ. Here the order is (Phi, y); some courses put the targets first.""",
)
def targets_first(y, Phi):
    return np.linalg.solve(Phi.T @ Phi, Phi.T @ y)


@mistake(
    "least_squares",
    """A flat array turned up where a matrix is needed, as happens when the targets are taken for
    Φ. Here the order is (Phi, y); some courses put the targets first.""",
)
def targets_first_in_lstsq(y, Phi):
    return np.linalg.lstsq(Phi, y, rcond=None)[0]


@mistake("least_squares", "This is the pair (loss, weights). Return the weights alone.")
def loss_and_weights(Phi, y):
    return _half_mse(Phi, y), least_squares(Phi, y)


@mistake("least_squares", "This is the pair (weights, loss). Return the weights alone.")
def weights_and_loss(Phi, y):
    return least_squares(Phi, y), _half_mse(Phi, y)


@mistake(
    "least_squares",
    """Nothing was returned. Weights that are printed, or stored on an object, do not reach the
    caller.""",
)
def weights_not_returned(Phi, y):
    least_squares(Phi, y)


@mistake(
    "least_squares",
    """A column of ones was added, which gives one weight too many. Φ is already the design matrix;
    adding the bias is the job of fit_linear.""",
)
def adds_ones(Phi, y):
    return fit_linear(Phi, y)


@mistake(
    "least_squares",
    """Each entry of ΦᵀΦ was inverted on its own, as `1 / A` and `A ** -1` do. That is not the
    matrix inverse. How else can you get w from Aw = b?""",
)
def elementwise_inverse(Phi, y):
    return 1 / (Phi.T @ Phi) @ Phi.T @ y


@mistake(
    "least_squares",
    """Φᵀ and Φ were combined entry by entry, which is what `*` does to arrays. Which operator is
    the matrix product?""",
)
def elementwise_product(Phi, y):
    return np.linalg.inv(Phi.T * Phi) * Phi.T * y


@mistake(
    "least_squares",
    """The inverse and Φᵀy were multiplied entry by entry, which leaves a matrix. Which operator
    applies a matrix to a vector?""",
)
def elementwise_last_product(Phi, y):
    return np.linalg.inv(Phi.T @ Phi) * (Phi.T @ y)


@mistake(
    "least_squares",
    "Φᵀy was multiplied by ΦᵀΦ. In the normal equations that matrix acts on w: how do you undo it?",
)
def not_inverted(Phi, y):
    return Phi.T @ Phi @ Phi.T @ y


@mistake(
    "least_squares",
    """Each weight was fitted as if its column were the only one. That is right only for orthogonal
    columns; otherwise the entries of ΦᵀΦ off its diagonal tie the weights together.""",
)
def columns_fitted_alone(Phi, y):
    return Phi.T @ y / np.sum(Phi**2, axis=0)


@mistake(
    "least_squares",
    """A matrix that is not square was solved or inverted. With more rows than columns, Φw = y has
    no exact solution: which square system does the best w satisfy?""",
)
def solves_phi_itself(Phi, y):
    return np.linalg.solve(Phi, y)


@mistake(
    "fit_linear",
    "The model has no intercept, so it is one weight short. Which column of Φ gives the bias?",
)
def missing_intercept(X, y):
    return least_squares(X, y)


@mistake("fit_linear", "The bias is the last weight. In this course it comes first.")
def bias_last(X, y):
    return np.roll(fit_linear(X, y), -1)


@mistake(
    "fit_linear",
    """The features were fitted without a bias, and the mean of y was put in front. The bias and the
    other weights affect each other, so they have to be fitted together.""",
)
def bias_fitted_apart(X, y):
    return np.r_[y.mean(), least_squares(X, y)]
