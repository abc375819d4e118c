import numpy as np
from reference import cross_validate, error_curves

from grader.authoring import mistake


def _folds(y, k):
    """For each fold, a mask of its rows."""
    return [np.arange(len(y)) * k // len(y) == j for j in range(k)]


def _mse(Phi, y, w):
    return np.mean((Phi @ w - y) ** 2)


def _fold_errors(Phi, y, folds, fit):
    return [_mse(Phi[fold], y[fold], fit(Phi[~fold], y[~fold])) for fold in folds]


@mistake("error_curves", "The validation curve came first. The order is (training, validation).")
def curves_swapped(*args):
    return error_curves(*args)[::-1]


@mistake(
    "error_curves",
    """These are sums of squared errors. The two sets differ in size, so only their means can be
    compared.""",
)
def sums_of_squares(x_train, y_train, x_val, y_val, max_degree):
    training, validation = error_curves(x_train, y_train, x_val, y_val, max_degree)
    return training * len(y_train), validation * len(y_val)


@mistake("error_curves", "These errors are SSE/(2n), as in some other courses. The MSE has no ½.")
def errors_halved(*args):
    return tuple(curve / 2 for curve in error_curves(*args))


@mistake("error_curves", "These are the roots of the MSEs. The MSE stays in squared units.")
def root_mean_squares(*args):
    return tuple(np.sqrt(curve) for curve in error_curves(*args))


@mistake(
    "error_curves", "The curves start at degree 1. The best constant, degree 0, is a model too."
)
def starts_at_degree_one(*args):
    return tuple(curve[1:] for curve in error_curves(*args))


@mistake("error_curves", "The curves stop before max_degree. Where does `range` stop?")
def stops_early(*args):
    return tuple(curve[:-1] for curve in error_curves(*args))


@mistake(
    "error_curves",
    """The validation errors come from a new fit to the validation set, so they are training errors
    too. Which weights should predict the held-out points?""",
)
def refitted_on_validation(x_train, y_train, x_val, y_val, max_degree):
    designs = [np.vander(x_val, degree + 1) for degree in range(max_degree + 1)]
    validation = [_mse(Phi, y_val, np.linalg.pinv(Phi) @ y_val) for Phi in designs]
    return error_curves(x_train, y_train, x_val, y_val, max_degree)[0], np.array(validation)


@mistake(
    "error_curves",
    """The validation SSE was divided by the size of the training set. A mean divides by the number
    of terms in its own sum.""",
)
def divided_by_training_size(x_train, y_train, x_val, y_val, max_degree):
    training, validation = error_curves(x_train, y_train, x_val, y_val, max_degree)
    return training, validation * len(y_val) / len(y_train)


@mistake(
    "error_curves",
    """The fits used the validation points as well. Points that helped to fit a model cannot show
    how it does on new data.""",
)
def fitted_on_everything(x_train, y_train, x_val, y_val, max_degree):
    x, y = np.r_[x_train, x_val], np.r_[y_train, y_val]
    sets = (x_train, y_train), (x_val, y_val)
    return tuple(error_curves(x, y, *points, max_degree)[1] for points in sets)


@mistake(
    "select_degree",
    """The highest degree won every time, as it does by the training error, which never rises.
    Which error shows overfitting?""",
)
def least_training_error(*args):
    return int(np.argmin(error_curves(*args)[0]))


@mistake("select_degree", "This is the degree with the largest validation error, not the least.")
def picks_the_worst(*args):
    return int(np.argmax(error_curves(*args)[1]))


@mistake("select_degree", "The degree is one too high. Which degree does entry 0 of a curve hold?")
def one_too_high(*args):
    return int(np.argmin(error_curves(*args)[1])) + 1


@mistake("select_degree", "This is the least validation error. Which degree achieved it?")
def returns_error(*args):
    return float(error_curves(*args)[1].min())


@mistake("select_degree", "Degree 0 was never considered. The best constant can be the best model.")
def never_degree_zero(*args):
    return int(np.argmin(error_curves(*args)[1][1:])) + 1


@mistake("select_degree", "max_degree itself was never considered. Where does `range` stop?")
def never_max_degree(*args):
    return int(np.argmin(error_curves(*args)[1][:-1]))


@mistake(
    "select_degree",
    """The search stopped as soon as the validation error rose. The curve can fall again after
    that, so compare all the degrees.""",
)
def stops_at_first_rise(*args):
    return int(np.argmax(np.diff(error_curves(*args)[1], append=np.inf) > 0))


@mistake("cross_validate", "The folds' errors were added up. The estimate is their mean.")
def folds_summed(Phi, y, k, fit):
    return cross_validate(Phi, y, k, fit) * k


@mistake("cross_validate", "Each fold was scored by its SSE. Score it by its mean squared error.")
def folds_scored_by_sse(Phi, y, k, fit):
    return cross_validate(Phi, y, k, fit) * len(y) / k


@mistake("cross_validate", "These are the errors of the k folds. Which one number sums them up?")
def folds_not_averaged(Phi, y, k, fit):
    return _fold_errors(Phi, y, _folds(y, k), fit)


@mistake("cross_validate", "Only the last fold counted. Is the error overwritten in each round?")
def last_fold_only(Phi, y, k, fit):
    return _fold_errors(Phi, y, _folds(y, k), fit)[-1]


@mistake("cross_validate", "Only the first fold counted. Does the function return inside its loop?")
def first_fold_only(Phi, y, k, fit):
    return _fold_errors(Phi, y, _folds(y, k), fit)[0]


@mistake(
    "cross_validate",
    "Each fold took every k-th row. Here a fold is a block of consecutive rows.",
)
def folds_interleaved(Phi, y, k, fit):
    return np.mean(_fold_errors(Phi, y, [np.arange(len(y)) % k == j for j in range(k)], fit))


@mistake(
    "cross_validate",
    """The model was fitted on one fold and scored on the rest. It is the other way round: which
    rows are held out?""",
)
def fitted_on_the_fold(Phi, y, k, fit):
    return np.mean(_fold_errors(Phi, y, [~fold for fold in _folds(y, k)], fit))


@mistake(
    "cross_validate",
    """The fit saw all the rows, so this is a training error. Which rows must be kept from `fit`
    when a fold is scored?""",
)
def nothing_held_out(Phi, y, k, fit):
    return _mse(Phi, y, fit(Phi, y))


@mistake(
    "cross_validate",
    "Each fit was scored on the rows it was fitted to. Which rows has it not seen?",
)
def scored_on_the_rest(Phi, y, k, fit):
    rests = [(Phi[~fold], y[~fold]) for fold in _folds(y, k)]
    return np.mean([_mse(*rest, fit(*rest)) for rest in rests])


@mistake(
    "cross_validate",
    "The weights came from least squares. The method to assess is `fit`, which may differ.",
)
def ignores_fit(Phi, y, k, fit):
    return cross_validate(Phi, y, k, lambda Phi, y: np.linalg.pinv(Phi) @ y)
