# Made-up submission.
"""House prices

Replace each `raise NotImplementedError` and each `...` with your code. Keep the file's name,
housing.py, and the names and arguments below.
You may import the standard library and numpy, scipy, pandas.
Leave the given files as they are, since grading uses the course's own copies: houses.csv,
plotting.py.
The written answers go into housing.md.
"""

# Write your student id between the quotes. Your numbers for the by-hand tasks depend on it.
STUDENT_ID = "270105"


import numpy as np
import pandas as pd
import scipy.sparse
from plotting import plot_residuals  # noqa: F401

houses = pd.read_csv("houses.csv")


def features(area, degree):
    """One column for each power of the area, in hundreds of square metres."""
    return np.vander(np.asarray(area) / 100, degree + 1, increasing=True)


def clean(table):
    """Drop the rows without a price.

    Args:
        table: pandas DataFrame.

    Returns:
        pandas DataFrame.

    The index does not matter.
    Leave the arguments unchanged.
    Tolerance: 1e-06 times the largest expected entry, plus 1e-09.
    Points: 2. Time limit: 2 s of CPU time for all its cases.
    """
    return table.dropna(subset=["price"], axis=0)


# The mean price in each district.
#
# Type it in or compute it, as this type:
#     pandas Series.
#
# The order of the rows does not matter.
# Tolerance: 1e-06 times the largest expected entry, plus 1e-09.
# Points: 1.
district_prices = ...


def fit_ridge(X, y, lam):
    """Return the weights that minimise the ridge loss.

    Args:
        X: float array of shape (n, d).
        y: float array of shape (n,).
        lam: float.

    Returns:
        float array of shape (d,).

    Leave the arguments unchanged.
    Tolerance: 1e-06 times the largest expected entry, plus 1e-09.
    Points: 3. Time limit: 2 s of CPU time for all its cases.
    """
    penalty = lam * np.eye(X.shape[1])
    penalty[0, 0] = 0  # the intercept is free
    # Your code here.
    raise NotImplementedError


def predictor(w):
    """Return the function from areas to prices that these weights describe.

    It is used like this:
        result = predictor(w)(area)

    Given:
        w: float array of shape (d,).
        area: float array of shape (n,).

    Result:
        float array of shape (n,).

    Leave the arguments unchanged.
    Tolerance: 1e-06 times the largest expected entry, plus 1e-09.
    Points: 1. Time limit: 2 s of CPU time for all its cases.
    """
    # Your code here.
    raise NotImplementedError


# Fit degrees 1 to 8 to the first 100 priced houses, with lam = 0.001. Which does best on the rest?
#
# Type it in or compute it, as this type:
#     int.
#
# Points: 1.
best_degree = 3


# Its root mean squared error on those other houses.
#
# Type it in or compute it, as this type:
#     float.
#
# Tolerance: 0.001 times the largest expected entry, plus 1e-09.
# Points: 1.
best_error = ...


# A larger lambda ...
#
#     a: lowers the bias
#     b: lowers the variance
#     c: lowers the training error
#     d: shrinks the weights
#
# Answer with the key of an option, in quotes. If several are right, give a set of their keys.
#
# Points: 1.
effect = {"b", "d"}


def one_weight():
    """Fit one weight by hand.

    Minimise (x w - y)² + lam w², to two decimals.

    Work this on paper. Your own x, y, lam are drawn from STUDENT_ID, at the top of this file.

    Return your answer in this form:
        0.0

    Tolerance: 1e-06 times the largest expected entry, plus 0.005.
    Points: 1. Time limit: 2 s of CPU time for all its cases.
    """
    raise NotImplementedError


def distances(X):
    """The distance between each two rows.

    Args:
        X: float array of shape (n, d).

    Returns:
        float array of shape (n, n).

    Use no loops. A comprehension counts as one.
    Leave the arguments unchanged.
    Tolerance: 1e-06 times the largest expected entry, plus 1e-09.
    Points: 1, as a bonus. Time limit: 2 s of CPU time for all its cases.
    """
    # Your code here.
    raise NotImplementedError


def near(X, radius):
    """For practice: the distances below the radius, with 0 elsewhere.

    Args:
        X: float array of shape (n, d).
        radius: float.

    Returns:
        SciPy sparse matrix.

    Leave the arguments unchanged.
    Tolerance: 1e-06 times the largest expected entry, plus 1e-09.
    Points: 0. Time limit: 2 s of CPU time for all its cases.
    """
    # Your code here.
    raise NotImplementedError
