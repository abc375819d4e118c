import numpy as np
import reference
from shared.svm_solvers import smo, without_equality, wolfe

from grader.authoring import mistake


@mistake(
    "is_separable",
    """Your answers are those for hyperplanes through the origin. Is b among your unknowns, and
    free to take either sign?""",
)
def through_the_origin(X, y):
    return wolfe(y[:, None] * X)


@mistake(
    "is_separable",
    """Your answers are those of a least-squares fit to the labels. Far points drag such a boundary
    across near ones, so its errors do not show that every hyperplane fails.""",
)
def least_squares_boundary(X, y):
    Phi = np.column_stack([X, np.ones(len(y))])
    return bool(np.all(y * (Phi @ np.linalg.lstsq(Phi, y, rcond=None)[0]) > 0))


@mistake(
    "is_separable",
    """Your answers are those for w ≥ 0 and b ≥ 0. A linear programme solver assumes such bounds
    unless it is told that the unknowns are free.""",
)
def unknowns_not_free(X, y):
    Z = y[:, None] * np.column_stack([X, np.ones(len(y))])
    return wolfe(np.vstack([Z, np.eye(Z.shape[1])]))


@mistake(
    "xor_features",
    "You added a column of ones. The SVM has its own b, so the features need no constant.",
)
def ones_column_added(X):
    return np.column_stack([np.ones(len(X)), reference.xor_features(X)])


@mistake(
    "xor_features",
    "You returned only the product. The new feature goes beside the two original ones.",
)
def product_only(X):
    return X[:, 0] * X[:, 1]


@mistake(
    "xor_features",
    """Your third column is x₁ + x₂. A linear feature adds nothing that a hyperplane could not
    already use.""",
)
def sum_for_product(X):
    return np.column_stack([X, X.sum(axis=1)])


@mistake(
    "xor_features",
    """Your third column is x₁² + x₂². That separates rings, but it is the same at all four corners
    of XOR. Which feature tells whether two signs agree?""",
)
def radius_for_product(X):
    return np.column_stack([X, np.sum(X**2, axis=1)])


@mistake(
    "polynomial_kernel",
    """You computed (aᵀb)^degree, which has only the monomials of the top degree. What brings in the
    lower ones?""",
)
def constant_missing(A, B, degree):
    return (A @ B.T) ** degree


@mistake(
    "polynomial_kernel",
    "You added the 1 after taking the power. Inside it, the 1 gives every lower degree as well.",
)
def constant_outside(A, B, degree):
    return 1 + (A @ B.T) ** degree


@mistake("polynomial_kernel", "You always square, as in the worked example. Use the given degree.")
def always_squared(A, B, degree):
    return (1 + A @ B.T) ** 2


@mistake(
    "polynomial_kernel",
    "You divided aᵀb by the number of features, as scikit-learn does. Here it is not scaled.",
)
def scaled_inner_product(A, B, degree):
    return (1 + A @ B.T / A.shape[1]) ** degree


@mistake("polynomial_kernel", "In Python, ^ is the exclusive or of integers, and not a power.")
def caret_as_power(A, B, degree):
    return (1 + A @ B.T) ^ degree


@mistake(
    "rbf_kernel",
    "Your exponent has the distance ‖a − b‖. The RBF kernel has its square.",
)
def distance_not_squared(A, B, gamma):
    return np.exp(-gamma * np.linalg.norm(A[:, None] - B, axis=2))


@mistake(
    "rbf_kernel",
    """Your kernel grows with the distance. It measures similarity: 1 for equal points, and falling
    towards 0.""",
)
def exponent_positive(A, B, gamma):
    return reference.rbf_kernel(A, B, -gamma)


@mistake(
    "rbf_kernel",
    "You used gamma as the width σ in exp(−‖a − b‖²/(2σ²)). Here γ stands for all of 1/(2σ²).",
)
def gamma_as_width(A, B, gamma):
    return reference.rbf_kernel(A, B, 1 / (2 * gamma**2))


@mistake(
    "rbf_kernel",
    "You divided by γ. A larger γ should make the kernel fall off faster, not more slowly.",
)
def divided_by_gamma(A, B, gamma):
    return reference.rbf_kernel(A, B, 1 / gamma)


@mistake(
    "rbf_kernel",
    "Your exponent has an extra ½, as in a Gaussian density. Here that factor is part of γ.",
)
def exponent_halved(A, B, gamma):
    return reference.rbf_kernel(A, B, gamma / 2)


@mistake(
    "rbf_kernel",
    """You summed the differences and then squared, so differences of opposite sign cancel. In what
    order does a squared norm do the two?""",
)
def squared_after_summing(A, B, gamma):
    return np.exp(-gamma * np.sum(A[:, None] - B, axis=2) ** 2)


@mistake(
    "rbf_kernel",
    """A − B pairs each row with the row of the same number only. The kernel needs every row of A
    with every row of B.""",
)
def rows_paired_off(A, B, gamma):
    return np.exp(-gamma * np.sum((A - B) ** 2, axis=1))


def _solve(K, y, C):
    return smo(K, y, C, tolerance=1e-4)


@mistake(
    "solve_soft_dual",
    """Your λ solves the hard-margin dual, and exceeds C. The price C of a margin violation shows in
    the dual only as a bound on each multiplier.""",
)
def upper_bound_missing(K, y, C):
    return _solve(K, y, np.inf)


@mistake(
    "solve_soft_dual",
    """You solved without the upper bound and then clipped λ to C, which breaks Σλᵢyᵢ = 0. When one
    multiplier stops at C the others must adjust, so the solver has to know the bound.""",
)
def clipped_afterwards(K, y, C):
    return _solve(K, y, np.inf).clip(0, C)


@mistake("solve_soft_dual", "Your λ is the optimum for C = 1. Use the C that is passed in.")
def bound_fixed_at_one(K, y, C):
    return _solve(K, y, 1.0)


@mistake(
    "solve_soft_dual",
    """Your upper bound is C/n, which belongs to a primal with the mean of the violations. Here C is
    the price of their sum.""",
)
def bound_divided_by_n(K, y, C):
    return _solve(K, y, C / len(y))


@mistake(
    "solve_soft_dual",
    """Your λ is the optimum without Σλᵢyᵢ = 0, which is an SVM with no b. The derivative of the
    Lagrangian by b gives a constraint, with a kernel too.""",
)
def equality_missing(K, y, C):
    return without_equality(K, y, C)


@mistake(
    "solve_soft_dual",
    """Your λ solves the dual with 1 added to the kernel, and without Σλᵢyᵢ = 0. That folds b into w
    and penalises it. Here b is free, and its derivative gives the equality constraint.""",
)
def bias_folded_into_kernel(K, y, C):
    return without_equality(K + 1, y, C)


@mistake(
    "solve_soft_dual",
    """Your λ is the optimum when the quadratic term counts twice. Check the ½ in your objective,
    and that its gradient agrees with it.""",
)
def quadratic_term_doubled(K, y, C):
    return _solve(2 * K, y, C)


@mistake(
    "solve_soft_dual",
    """You returned the products λᵢyᵢ, as some libraries do. The multiplier of an inequality is
    never negative.""",
)
def signed_multipliers(K, y, C):
    return _solve(K, y, C) * y
