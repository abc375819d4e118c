import numpy as np
from reference import fit_polynomial, polynomial_features

from grader.authoring import mistake


@mistake(
    "polynomial_features",
    """The powers start at 1, so the constant column is missing. Some courses add it later; here it
    belongs to the features. Which power of x is it?""",
)
def no_constant_column(x, degree):
    return polynomial_features(x, degree)[:, 1:]


@mistake(
    "polynomial_features",
    "The powers descend, as np.vander's do by default. In this course they ascend from 0.",
)
def descending_powers(x, degree):
    return np.vander(x, degree + 1)


@mistake(
    "polynomial_features",
    "The highest power is missing. Counting from power 0, how many columns does this degree need?",
)
def top_degree_missing(x, degree):
    return polynomial_features(x, degree)[:, :-1]


@mistake(
    "polynomial_features",
    "Each power is a row. A design matrix has one row for each example and one column per feature.",
)
def powers_as_rows(x, degree):
    return polynomial_features(x, degree).T


@mistake(
    "polynomial_features",
    "The first column was left at zero. It belongs to the bias: what is x to the power 0?",
)
def constant_column_of_zeros(x, degree):
    return polynomial_features(x, degree) * (np.arange(degree + 1) > 0)


@mistake(
    "polynomial_features",
    "Every power is one too high. Column k holds the power k, and both are counted from 0.",
)
def powers_shifted(x, degree):
    return polynomial_features(x, degree + 1)[:, 1:]


@mistake(
    "polynomial_features",
    "`^` is the bitwise exclusive or, which floats do not have. How does Python write a power?",
)
def caret_as_power(x, degree):
    return np.column_stack([x ^ power for power in range(degree + 1)])


@mistake(
    "polynomial_features",
    """The powers were cut to whole numbers, as happens when they are stored in an integer array.
    Which dtype does the matrix need?""",
)
def stored_as_integers(x, degree):
    return polynomial_features(x, degree).astype(int)


@mistake("quadratic_features", "The column of ones is missing. Without it the model has no bias.")
def quadratic_without_constant(X):
    return np.column_stack([X, X**2])


@mistake(
    "quadratic_features",
    "Each feature is followed by its own square. Here the features come first, then the squares.",
)
def squares_interleaved(X):
    return np.column_stack([np.ones(len(X)), *(x**power for x in X.T for power in (1, 2))])


@mistake(
    "quadratic_features",
    "The products of different features were included. This task asks for the squares only.",
)
def with_cross_terms(X):
    j, k = np.triu_indices(X.shape[1])
    return np.column_stack([np.ones(len(X)), X, X[:, j] * X[:, k]])


@mistake(
    "quadratic_features",
    "The squares replaced the features. A parabola has a linear term too, so keep both.",
)
def linear_terms_missing(X):
    return np.column_stack([np.ones(len(X)), X**2])


@mistake(
    "quadratic_features",
    "The power 0 was taken of every feature, which gives d equal columns of ones. One is enough.",
)
def ones_for_every_feature(X):
    return np.column_stack([X**power for power in range(3)])


@mistake(
    "fit_polynomial",
    "The highest power's weight comes first, as from np.polyfit. Here the constant term does.",
)
def weights_descending(x, y, degree):
    return fit_polynomial(x, y, degree)[::-1]


@mistake(
    "fit_polynomial",
    "This is the fit of one degree less. How many weights does a polynomial of this degree have?",
)
def degree_too_low(x, y, degree):
    return np.linalg.pinv(polynomial_features(x, degree)[:, :-1]) @ y


@mistake(
    "fit_polynomial",
    "The fit has no constant term, so the curve must meet the origin. Which column is lost?",
)
def fit_without_constant(x, y, degree):
    return np.linalg.pinv(polynomial_features(x, degree)[:, 1:]) @ y


@mistake(
    "fit_polynomial",
    "These are the curve's values at x. The task asks for the weights that produce them.",
)
def returns_predictions(x, y, degree):
    return polynomial_features(x, degree) @ fit_polynomial(x, y, degree)


@mistake(
    "predict_polynomial",
    "w[0] was taken for the highest power's weight, as np.polyval does. Here it is the constant.",
)
def evaluated_descending(x, w):
    return np.polyval(w, x)


@mistake(
    "predict_polynomial",
    """The design matrix has one column more than w has entries. A polynomial with this many
    weights has which degree?""",
)
def degree_is_length(x, w):
    return polynomial_features(x, len(w)) @ w


@mistake(
    "predict_polynomial",
    "Every weight was paired with a power that is one too high. Which power does w[0] multiply?",
)
def evaluated_shifted(x, w):
    return polynomial_features(x, len(w))[:, 1:] @ w


@mistake("predict_polynomial", "The constant term was left out. What is the polynomial at x = 0?")
def constant_term_dropped(x, w):
    return polynomial_features(x, len(w) - 1)[:, 1:] @ w[1:]
