import numpy as np
from reference import ridge_fit

from grader.authoring import mistake


def _sse(Phi, y, w):
    return np.sum((Phi @ w - y) ** 2)


def _slope(Phi, y, w):
    return 2 * Phi.T @ (Phi @ w - y)


def _fit(Phi, y, strength):
    return np.linalg.solve(Phi.T @ Phi + strength * np.eye(Phi.shape[1]), Phi.T @ y)


def _errors(Phi_train, y_train, Phi_val, y_val, lams):
    return [_sse(Phi_val, y_val, ridge_fit(Phi_train, y_train, lam)) / len(y_val) for lam in lams]


@mistake("ridge_loss", "This is the SSE alone. What does ridge charge for the size of the weights?")
def loss_without_penalty(Phi, y, w, lam):
    return _sse(Phi, y, w)


@mistake(
    "ridge_loss",
    """The squared errors were averaged. This course adds the penalty to their sum, so λ is weighed
    against the SSE and not the MSE.""",
)
def loss_from_mse(Phi, y, w, lam):
    return _sse(Phi, y, w) / len(y) + lam * w @ w


@mistake(
    "ridge_loss",
    """The squared errors were divided by 2n, as some courses do. Here the first term is the plain
    SSE, with no ½ and no n.""",
)
def loss_from_half_mse(Phi, y, w, lam):
    return _sse(Phi, y, w) / (2 * len(y)) + lam * w @ w


@mistake("ridge_loss", "Both terms were halved, as some texts do. This course's loss has no ½.")
def loss_halved(Phi, y, w, lam):
    return (_sse(Phi, y, w) + lam * w @ w) / 2


@mistake(
    "ridge_loss",
    """The penalty uses the length of w. Ridge charges for its squared length: which product gives
    that without a root?""",
)
def norm_not_squared(Phi, y, w, lam):
    return _sse(Phi, y, w) + lam * np.linalg.norm(w)


@mistake("ridge_loss", "This is the lasso's penalty, on absolute weights. What does ridge sum?")
def lasso_penalty(Phi, y, w, lam):
    return _sse(Phi, y, w) + lam * np.abs(w).sum()


@mistake("ridge_loss", "The penalty leaves out the first weight. Here the bias is penalised too.")
def loss_spares_bias(Phi, y, w, lam):
    return _sse(Phi, y, w) + lam * w[1:] @ w[1:]


@mistake("ridge_loss", "λ was squared along with the weights. Which of them does wᵀw square?")
def loss_squares_lambda(Phi, y, w, lam):
    return _sse(Phi, y, w) + lam**2 * w @ w


@mistake("ridge_loss", "The penalty was subtracted, which rewards large weights. Should it?")
def loss_subtracts_penalty(Phi, y, w, lam):
    return _sse(Phi, y, w) - lam * w @ w


@mistake("ridge_gradient", "This is the gradient of the SSE alone. The penalty depends on w too.")
def gradient_without_penalty(Phi, y, w, lam):
    return _slope(Phi, y, w)


@mistake(
    "ridge_gradient",
    "The penalty's part of the gradient is half its size. What is the derivative of λwⱼ² by wⱼ?",
)
def penalty_lost_factor_two(Phi, y, w, lam):
    return _slope(Phi, y, w) + lam * w


@mistake(
    "ridge_gradient",
    "The SSE's part of the gradient is half its size. The SSE has no ½ to cancel the square's 2.",
)
def errors_lost_factor_two(Phi, y, w, lam):
    return _slope(Phi, y, w) / 2 + 2 * lam * w


@mistake(
    "ridge_gradient",
    "This is the gradient of half the loss. With no ½ in the loss, what does each square leave?",
)
def gradient_halved(Phi, y, w, lam):
    return _slope(Phi, y, w) / 2 + lam * w


@mistake(
    "ridge_gradient",
    """This is the gradient of SSE/(2n) + λwᵀw, which some courses use. Here the first term is the
    plain SSE, with no ½ and no n.""",
)
def gradient_from_half_mse(Phi, y, w, lam):
    return _slope(Phi, y, w) / (2 * len(y)) + 2 * lam * w


@mistake(
    "ridge_gradient",
    """The SSE's part of the gradient has the wrong sign. If the errors are y − Φw, what does the
    chain rule bring out when you differentiate by w?""",
)
def errors_flipped(Phi, y, w, lam):
    return -_slope(Phi, y, w) + 2 * lam * w


@mistake("ridge_gradient", "The first entry lacks the penalty. Here the bias is penalised too.")
def gradient_spares_bias(Phi, y, w, lam):
    return _slope(Phi, y, w) + 2 * lam * np.r_[0, w[1:]]


@mistake(
    "ridge_fit",
    """λ was added to every entry of ΦᵀΦ. The penalty belongs on the diagonal: which matrix is the
    identity of the right size?""",
)
def penalty_on_every_entry(Phi, y, lam):
    return np.linalg.solve(Phi.T @ Phi + lam, Phi.T @ y)


@mistake(
    "ridge_fit",
    """The penalty is 2n times too strong. That minimises SSE/(2n) + λwᵀw, as some courses do.
    Derive the equations again from SSE + λwᵀw: does n appear?""",
)
def penalty_times_2n(Phi, y, lam):
    return _fit(Phi, y, 2 * len(y) * lam)


@mistake(
    "ridge_fit",
    """The penalty is n times too strong. That minimises MSE + λwᵀw. Derive the equations again
    from SSE + λwᵀw: does n appear?""",
)
def penalty_times_n(Phi, y, lam):
    return _fit(Phi, y, len(y) * lam)


@mistake(
    "ridge_fit",
    "λ was divided by 2n. Set the gradient of SSE + λwᵀw to zero: does n appear anywhere?",
)
def penalty_over_2n(Phi, y, lam):
    return _fit(Phi, y, lam / (2 * len(y)))


@mistake(
    "ridge_fit",
    "The penalty is twice too strong. Both terms of the gradient carry a 2: what becomes of it?",
)
def penalty_doubled(Phi, y, lam):
    return _fit(Phi, y, 2 * lam)


@mistake(
    "ridge_fit",
    "The penalty has half its strength. Both terms of the gradient carry a 2: what becomes of it?",
)
def penalty_halved(Phi, y, lam):
    return _fit(Phi, y, lam / 2)


@mistake(
    "ridge_fit",
    "λ was squared. The penalty squares the weights; to what power does λ appear in its gradient?",
)
def penalty_squared(Phi, y, lam):
    return _fit(Phi, y, lam**2)


@mistake(
    "ridge_fit",
    """λ was subtracted from the diagonal, which rewards large weights. Check the signs where you
    collect the terms in w.""",
)
def penalty_subtracted(Phi, y, lam):
    return _fit(Phi, y, -lam)


@mistake(
    "ridge_fit",
    "These are the weights for λ = 0.1, whatever `lam` is. Is a value left over from a trial?",
)
def fixed_lambda(Phi, y, lam):
    return _fit(Phi, y, 0.1)


@mistake(
    "ridge_fit",
    "These are the least-squares weights: λ had no effect. Where does it enter the system?",
)
def no_penalty(Phi, y, lam):
    return np.linalg.lstsq(Phi, y, rcond=None)[0]


@mistake(
    "ridge_fit",
    """The first weight was left out of the penalty. Some texts spare the bias, but here Φ need not
    have a column of ones, and every weight is penalised.""",
)
def unpenalised_bias(Phi, y, lam):
    return _fit(Phi, y, lam * (np.arange(Phi.shape[1]) > 0))


@mistake(
    "ridge_fit",
    """A matrix with one row and column for each example was combined with one that has a row and
    column for each weight. What size is ΦᵀΦ, and so what size must the identity be?""",
)
def identity_sized_by_rows(Phi, y, lam):
    return np.linalg.solve(Phi.T @ Phi + lam * np.eye(len(Phi)), Phi.T @ y)


@mistake(
    "ridge_fit",
    """Φᵀ and Φ were combined entry by entry. `*` is a matrix product only for np.matrix, and the
    arguments are arrays. Which operator multiplies arrays as matrices?""",
)
def star_as_matrix_product(Phi, y, lam):
    return np.linalg.solve(Phi.T * Phi + lam * np.eye(Phi.shape[1]), Phi.T * y)


@mistake(
    "ridge_fit",
    """`.I` exists only on np.matrix, and the arguments are arrays. You need no inverse: look in
    np.linalg for a way to solve the system.""",
)
def matrix_attribute(Phi, y, lam):
    return (Phi.T @ Phi + lam * np.eye(Phi.shape[1])).I @ Phi.T @ y


@mistake(
    "ridge_fit",
    "A column of ones was added, which gives one weight too many. Φ is already the design matrix.",
)
def adds_ones(Phi, y, lam):
    return ridge_fit(np.column_stack([np.ones(len(y)), Phi]), y, lam)


@mistake(
    "select_lambda",
    "This is the position of the best candidate in `lams`. The task asks for the candidate itself.",
)
def returns_index(Phi_train, y_train, Phi_val, y_val, lams):
    return int(np.argmin(_errors(Phi_train, y_train, Phi_val, y_val, lams)))


@mistake("select_lambda", "This is the least validation error. Which λ achieved it?")
def returns_error(Phi_train, y_train, Phi_val, y_val, lams):
    return min(_errors(Phi_train, y_train, Phi_val, y_val, lams))


@mistake("select_lambda", "This is the candidate with the largest validation error, not the least.")
def picks_the_worst(Phi_train, y_train, Phi_val, y_val, lams):
    return lams[np.argmax(_errors(Phi_train, y_train, Phi_val, y_val, lams))]


@mistake(
    "select_lambda",
    """The smallest λ won every time. That happens when a fit is scored on the data it was fitted
    to. Which set gives the weights, and which the error?""",
)
def scored_on_the_fitted_data(Phi_train, y_train, Phi_val, y_val, lams):
    return lams[np.argmin(_errors(Phi_train, y_train, Phi_train, y_train, lams))]


@mistake(
    "select_lambda",
    """The candidates were compared by the ridge loss on the validation set. The penalty helps to
    fit, but is it part of how well a model predicts?""",
)
def scored_with_the_penalty(Phi_train, y_train, Phi_val, y_val, lams):
    def loss(lam):
        w = ridge_fit(Phi_train, y_train, lam)
        return _sse(Phi_val, y_val, w) + lam * w @ w

    return min(lams, key=loss)
