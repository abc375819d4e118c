import numpy as np

from grader.authoring import mistake


@mistake("add_bias", "The ones are the last column. In this course the bias w₀ comes first.")
def ones_last(X):
    return np.column_stack([X, np.ones(len(X))])


@mistake(
    "add_bias",
    "The new column holds zeros, so w₀ would have no effect. What must w₀ be multiplied by?",
)
def column_of_zeros(X):
    return np.column_stack([np.zeros(len(X)), X])


@mistake(
    "add_bias",
    "A row of ones was added, which is a new example. The bias is a feature: which axis is that?",
)
def row_of_ones(X):
    return np.vstack([np.ones(X.shape[1]), X])


@mistake(
    "add_bias", "The ones replaced the first feature. The result needs one more column than X."
)
def overwrites_first_feature(X):
    return np.column_stack([np.ones(len(X)), X[:, 1:]])


@mistake("predict", "The bias was left out. What should the model predict when every feature is 0?")
def bias_dropped(X, w):
    return X @ w[1:]


@mistake("predict", "The last weight was taken as the bias. In this course the bias comes first.")
def bias_last(X, w):
    return X @ w[:-1] + w[-1]


@mistake(
    "predict",
    """X was multiplied by the whole of w, which has one entry more than X has columns. Which
    feature does w₀ belong to?""",
)
def no_column_for_the_bias(X, w):
    return X @ w


@mistake(
    "predict",
    "Each feature was multiplied by its weight, but the products of a row were never added up.",
)
def products_not_summed(X, w):
    return np.column_stack([np.ones(len(X)), X]) * w


@mistake(
    "sse",
    "This is SSE/(2n), the loss of some other courses. Here the SSE is the plain sum: no ½, no n.",
)
def sse_over_2n(y, y_hat):
    return np.mean((y - y_hat) ** 2) / 2


@mistake("sse", "This is the mean of the squared errors. The SSE is their sum.")
def sse_averaged(y, y_hat):
    return np.mean((y - y_hat) ** 2)


@mistake("sse", "This is half the SSE. Some texts put a ½ in front; this course does not.")
def sse_halved(y, y_hat):
    return np.sum((y - y_hat) ** 2) / 2


@mistake(
    "sse",
    """The errors were added up and then squared, so those of opposite sign cancel. Which step has
    to come first?""",
)
def squared_after_summing(y, y_hat):
    return np.sum(y - y_hat) ** 2


@mistake(
    "sse", "This is the length of the error vector. The SSE is related to it, but has no root."
)
def sse_with_root(y, y_hat):
    return np.linalg.norm(y - y_hat)


@mistake("sse", "The absolute errors were added up. The SSE makes them positive in another way.")
def absolute_errors(y, y_hat):
    return np.abs(y - y_hat).sum()


@mistake(
    "sse",
    """Every target was compared with every prediction. A column minus a flat array broadcasts to
    an n × n table: keep both flat.""",
)
def sse_broadcast(y, y_hat):
    return np.sum((y[:, None] - y_hat) ** 2)


@mistake(
    "sse", "`^` is the bitwise exclusive or, which floats do not have. How is a power written?"
)
def caret_as_square(y, y_hat):
    return np.sum((y - y_hat) ^ 2)


@mistake("mse", "This is SSE/(2n), the loss of some other courses. Here the MSE has no ½.")
def mse_halved(y, y_hat):
    return np.mean((y - y_hat) ** 2) / 2


@mistake("mse", "This is the sum of the squared errors. What turns a sum into a mean?")
def mse_not_averaged(y, y_hat):
    return np.sum((y - y_hat) ** 2)


@mistake("mse", "This is the root of the MSE, known as the RMSE. The MSE stays in squared units.")
def root_mean_square(y, y_hat):
    return np.sqrt(np.mean((y - y_hat) ** 2))


@mistake("mse", "The SSE was divided by n − 1, as for a sample variance. The MSE is a plain mean.")
def divided_by_n_minus_one(y, y_hat):
    return np.sum((y - y_hat) ** 2) / (len(y) - 1)


@mistake(
    "mse",
    """The errors were averaged and then squared, so those of opposite sign cancel. Which step has
    to come first?""",
)
def squared_after_averaging(y, y_hat):
    return np.mean(y - y_hat) ** 2


@mistake(
    "sse_gradient",
    """This is the gradient of SSE/(2n), the loss of some other courses. Differentiate the plain
    SSE: nothing cancels the 2, and there is no n.""",
)
def gradient_of_half_mse(Phi, y, w):
    return Phi.T @ (Phi @ w - y) / len(y)


@mistake("sse_gradient", "This is the gradient of the MSE. The SSE is not divided by n.")
def gradient_of_mse(Phi, y, w):
    return 2 * Phi.T @ (Phi @ w - y) / len(y)


@mistake(
    "sse_gradient",
    "The gradient is half its size. Which factor does the square bring? No ½ cancels it.",
)
def lost_factor_two(Phi, y, w):
    return Phi.T @ (Phi @ w - y)


@mistake(
    "sse_gradient",
    """This points downhill, and the gradient points uphill. If the errors are y − Φw, what does
    the chain rule bring out when you differentiate by w?""",
)
def flipped_sign(Phi, y, w):
    return 2 * Phi.T @ (y - Phi @ w)


@mistake(
    "sse_gradient",
    """This is the gradient by the predictions, with one entry for each example. The chain rule has
    one more step: how does each prediction depend on each weight?""",
)
def gradient_by_predictions(Phi, y, w):
    return 2 * (Phi @ w - y)


@mistake(
    "sse_gradient",
    """The targets were treated as a column, so subtracting them from the flat predictions
    broadcast to an n × n table. Keep y flat.""",
)
def gradient_broadcast(Phi, y, w):
    return 2 * Phi.T @ (Phi @ w - y[:, None])
