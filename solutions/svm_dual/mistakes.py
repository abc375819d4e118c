import numpy as np
import reference
from shared.svm_solvers import smo, without_equality

from grader.authoring import mistake


@mistake(
    "primal_qp",
    """Your Q penalises b along with w. Moving the hyperplane does not change the margin's width:
    which unknowns appear in ½wᵀw?""",
)
def bias_penalised(X, y):
    Q, c, G, h = reference.primal_qp(X, y)
    return np.eye(len(Q)), c, G, h


@mistake(
    "primal_qp",
    "Your Q holds the ½ of ½wᵀw. The standard form ½zᵀQz already has one, so now there are two.",
)
def half_inside_q(X, y):
    Q, c, G, h = reference.primal_qp(X, y)
    return Q / 2, c, G, h


@mistake(
    "primal_qp",
    "Your Q gives the objective wᵀw. It has the same minimiser, but the task asks for ½wᵀw.",
)
def q_doubled(X, y):
    Q, c, G, h = reference.primal_qp(X, y)
    return 2 * Q, c, G, h


@mistake(
    "primal_qp",
    """Your G and h say Gz ≥ h, as the constraints are usually written. The standard form is
    Gz ≤ h: what turns an inequality round?""",
)
def inequality_not_turned(X, y):
    Q, c, G, h = reference.primal_qp(X, y)
    return Q, c, -G, -h


@mistake(
    "primal_qp",
    """Your G has the opposite sign, while h is right. Multiplying an inequality by −1 changes both
    of its sides.""",
)
def only_h_negated(X, y):
    Q, c, G, h = reference.primal_qp(X, y)
    return Q, c, -G, h


@mistake(
    "primal_qp",
    """Your h has the opposite sign, which asks only for functional margins of at least −1.
    Multiplying an inequality by −1 changes both of its sides.""",
)
def only_g_negated(X, y):
    Q, c, G, h = reference.primal_qp(X, y)
    return Q, c, G, -h


@mistake(
    "primal_qp",
    """Your unknowns are (b, w₁, …, w_d), with the bias first as in regression. In this task b comes
    last.""",
)
def bias_first(X, y):
    Q, c, G, h = reference.primal_qp(X, y)
    return np.roll(Q, 1, axis=(0, 1)), c, np.roll(G, 1, axis=1), h


@mistake(
    "primal_qp",
    """In your G the label multiplies wᵀxᵢ but not b. Expand yᵢ(wᵀxᵢ + b): what is the coefficient
    of b?""",
)
def label_misses_bias(X, y):
    Q, c, G, h = reference.primal_qp(X, y)
    return Q, c, np.column_stack([G[:, :-1], -np.ones(len(y))]), h


@mistake(
    "primal_qp",
    """Your G belongs to the decision value wᵀx − b. Some books write it so; this course uses
    wᵀx + b.""",
)
def minus_b(X, y):
    Q, c, G, h = reference.primal_qp(X, y)
    return Q, c, np.column_stack([G[:, :-1], y]), h


@mistake(
    "primal_qp",
    """Your G ignores the labels, so it puts every point on the positive side. What tells a
    constraint which side its point belongs on?""",
)
def constraints_without_labels(X, y):
    return reference.primal_qp(X, np.ones(len(y)))


@mistake(
    "primal_qp",
    """Your programme has no unknown for b, so its hyperplane must pass through the origin. z has
    d + 1 entries.""",
)
def no_bias(X, y):
    Q, c, G, h = reference.primal_qp(X, y)
    return Q[:-1, :-1], c[:-1], G[:, :-1], h


@mistake(
    "gram_matrix",
    """You computed XᵀX, the inner products between features, as in the normal equations. The dual
    needs those between examples, and the examples are rows.""",
)
def between_features(X):
    return X.T @ X


@mistake(
    "gram_matrix",
    """You multiplied X by itself entry by entry. An inner product also sums over the features, and
    every pair of examples needs one.""",
)
def entrywise_square(X):
    return X * X


@mistake(
    "gram_matrix",
    """Every entry is 1 too large, as if X had a column of ones. In the SVM, b is an unknown of its
    own and stays out of the inner products.""",
)
def ones_column_added(X):
    return X @ X.T + 1


@mistake(
    "dual_objective",
    """You subtracted the whole double sum. It equals wᵀw: how much of wᵀw is left once w is put
    back into the Lagrangian?""",
)
def half_missing(lam, X, y):
    return 2 * reference.dual_objective(lam, X, y) - lam.sum()


@mistake(
    "dual_objective",
    """You returned the negative of the dual value, which is what a minimiser needs. Return the
    value to maximise, and negate it where you call the solver.""",
)
def negated_for_a_minimiser(lam, X, y):
    return -reference.dual_objective(lam, X, y)


@mistake(
    "dual_objective",
    """You added the quadratic term, so the value could grow without limit. The dual is concave:
    check the signs when w goes back into the Lagrangian.""",
)
def quadratic_term_added(lam, X, y):
    return 2 * lam.sum() - reference.dual_objective(lam, X, y)


@mistake(
    "dual_objective",
    "Your double sum has no labels. It is wᵀw, and each of the two w brings its own yᵢ.",
)
def labels_dropped(lam, X, y):
    return reference.dual_objective(lam, X, np.ones(len(y)))


@mistake(
    "dual_objective",
    """Your double sum has only the terms with i = j. It runs over all pairs, so it takes two loops
    or a matrix.""",
)
def diagonal_only(lam, X, y):
    return lam.sum() - lam**2 @ np.sum(X**2, axis=1) / 2


@mistake(
    "dual_objective",
    """You returned only the quadratic term. Each constraint also has a constant, which its
    multiplier brings into the Lagrangian.""",
)
def linear_term_missing(lam, X, y):
    return reference.dual_objective(lam, X, y) - lam.sum()


@mistake(
    "dual_objective",
    """Your first term is Σλᵢyᵢ. That sum belongs to the equality constraint; the objective's first
    term has no labels.""",
)
def labels_in_linear_term(lam, X, y):
    return reference.dual_objective(lam, X, y) - lam.sum() + lam @ y


@mistake(
    "solve_dual",
    """Your λ solves the dual with every λᵢ capped at 1. That is a soft margin with C = 1: does a
    hard margin have an upper bound?""",
)
def leftover_upper_bound(X, y):
    return smo(X @ X.T, y, C=1.0, tolerance=1e-4)


@mistake(
    "solve_dual",
    """Your λ solves the dual with 1 added to every inner product, and without Σλᵢyᵢ = 0. That folds
    b into w and penalises it. Here b is free, and its derivative gives the equality constraint.""",
)
def bias_folded_into_kernel(X, y):
    return without_equality(X @ X.T + 1, y)


@mistake(
    "solve_dual",
    """Your λ is half of the optimum, as when the quadratic term counts twice. Check the ½ in your
    objective, and that its gradient agrees with it.""",
)
def quadratic_term_doubled(X, y):
    return reference.solve_dual(X, y) / 2


@mistake(
    "solve_dual",
    """Your λ is twice the optimum, as when the quadratic term is halved twice. A QP solver supplies
    the ½ of ½λᵀQλ itself.""",
)
def quadratic_term_halved(X, y):
    return reference.solve_dual(X, y) * 2


@mistake(
    "solve_dual",
    """You returned the products λᵢyᵢ, as some libraries do. The multiplier of an inequality is
    never negative.""",
)
def signed_multipliers(X, y):
    return reference.solve_dual(X, y) * y


@mistake(
    "solve_dual",
    """You returned the multipliers of the support vectors only. Return one for every example, in
    order, with the zeros.""",
)
def zeros_left_out(X, y):
    lam = reference.solve_dual(X, y)
    return lam[lam > 1e-3 * lam.max()]
