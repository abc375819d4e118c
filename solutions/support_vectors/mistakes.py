import numpy as np
import reference
from reference import support_indices, weights

from grader.authoring import mistake

_NOISE = """You count multipliers that are only just above zero. A solver leaves such numbers where
    the exact answer is 0, and those points are not on the margin."""
_NO_LABEL = """Your b is −wᵀx for support vectors, which would put them on the boundary. They lie
    on the margin: what is wᵀx + b there?"""
_MINUS_B = "That belongs to the decision value wᵀx − b. This course uses wᵀx + b."


@mistake("support_indices", _NOISE)
def threshold_zero(lam):
    return np.flatnonzero(lam > 0)


@mistake("support_indices", _NOISE)
def threshold_below_the_noise(lam):
    return np.flatnonzero(lam > 1e-8)


@mistake(
    "support_indices",
    """You compare λ with a fixed threshold. Rescaling the data rescales every multiplier, so no
    constant suits all problems: what should the threshold be measured against?""",
)
def fixed_threshold(lam):
    return np.flatnonzero(lam > 1e-5)


@mistake(
    "support_indices",
    "You returned True or False for every example. The task asks where the True entries are.",
)
def mask(lam):
    return lam > 1e-3 * lam.max()


@mistake(
    "support_indices",
    """You returned a tuple that holds the indices. np.where and np.nonzero give one array for each
    axis, even when there is only one axis.""",
)
def tuple_from_where(lam):
    return (support_indices(lam),)


@mistake(
    "support_indices", "You returned the support vectors' multipliers, and not their positions."
)
def multipliers_returned(lam):
    return lam[support_indices(lam)]


@mistake("support_indices", "Your indices count from 1, as the formulas do. NumPy counts from 0.")
def counted_from_one(lam):
    return support_indices(lam) + 1


@mistake(
    "support_indices",
    """You kept the two largest multipliers. Each class has at least one support vector, but it may
    have several.""",
)
def only_two(lam):
    return np.sort(np.argsort(lam)[-2:])


@mistake(
    "support_indices",
    "You found the right examples, but ordered them by multiplier. Order them by index.",
)
def ordered_by_size(lam):
    return np.argsort(-lam)[: len(support_indices(lam))]


@mistake(
    "weights",
    """You computed Σλᵢxᵢ. Since λ is never negative, something else must make the two classes pull
    w in opposite directions.""",
)
def labels_dropped(lam, X, y):
    return X.T @ lam


@mistake(
    "weights",
    """You computed Σyᵢxᵢ, in which every example counts the same. What makes the points beyond the
    margin drop out?""",
)
def multipliers_dropped(lam, X, y):
    return X.T @ y


@mistake(
    "weights",
    """You summed over the features too, and got one number. w has an entry for each feature: which
    axis runs over the examples?""",
)
def summed_over_everything(lam, X, y):
    return weights(lam, X, y).sum()


@mistake(
    "weights",
    """You scaled w to length 1. Its length carries the margin, which is 2/‖w‖, so leave it as the
    sum gives it.""",
)
def normalised(lam, X, y):
    w = weights(lam, X, y)
    return w / np.linalg.norm(w)


@mistake(
    "weights",
    "You took the mean over the support vectors. That is for b; stationarity makes w a sum.",
)
def averaged(lam, X, y):
    return weights(lam, X, y) / len(support_indices(lam))


@mistake(
    "bias",
    """You averaged y − wᵀx over all the examples, and only those on the margin give b. A threshold
    of 0 or 1e-8 has this effect, because a solver's zeros are not exact.""",
)
def mean_over_all_points(lam, X, y):
    return np.mean(y - X @ weights(lam, X, y))


@mistake(
    "bias",
    """You took b from the first example, which is not a support vector. If you looked for the first
    λᵢ > 0, remember that a solver's zeros are not exact.""",
)
def first_point(lam, X, y):
    return y[0] - X[0] @ weights(lam, X, y)


@mistake("bias", _NO_LABEL)
def label_omitted(lam, X, y):
    return -np.mean(X[support_indices(lam)] @ weights(lam, X, y))


@mistake("bias", _NO_LABEL)
def label_omitted_at_one_point(lam, X, y):
    return -X[support_indices(lam)[0]] @ weights(lam, X, y)


@mistake(
    "bias",
    """You combined a support vector with the label of the first example. Once X is cut down to the
    support vectors, its row numbers no longer match those of y.""",
)
def label_of_another_point(lam, X, y):
    return y[0] - X[support_indices(lam)[0]] @ weights(lam, X, y)


@mistake(
    "bias",
    """You computed 1 − wᵀx, which holds on the positive margin only. What is wᵀx + b for a support
    vector of the other class?""",
)
def label_taken_as_one(lam, X, y):
    return np.mean(1 - X[support_indices(lam)] @ weights(lam, X, y))


@mistake("bias", "You computed wᵀx − y, the negative of b. " + _MINUS_B)
def minus_b(lam, X, y):
    return -reference.bias(lam, X, y)


@mistake(
    "bias",
    "You added up y − wᵀx over the support vectors. Each of them gives the whole of b by itself.",
)
def summed(lam, X, y):
    return reference.bias(lam, X, y) * len(support_indices(lam))


@mistake("decision_function", "You subtracted b. " + _MINUS_B)
def b_subtracted(X_new, lam, X, y, b):
    return X_new @ weights(lam, X, y) - b


@mistake(
    "decision_function",
    "You computed wᵀx alone, which moves the boundary so that it passes through the origin.",
)
def b_missing(X_new, lam, X, y, b):
    return X_new @ weights(lam, X, y)


@mistake(
    "decision_function",
    "You added b once for every training example. It stands outside the sum.",
)
def b_inside_the_sum(X_new, lam, X, y, b):
    return X_new @ weights(lam, X, y) + len(y) * b


@mistake(
    "decision_function",
    """You returned the predicted labels. The task asks for the values before the sign is taken,
    which also say how far each point is from the boundary.""",
)
def signs(X_new, lam, X, y, b):
    return np.sign(X_new @ weights(lam, X, y) + b)


@mistake(
    "decision_function",
    "Your sum has no labels, so the support vectors of both classes vote the same way.",
)
def votes_without_labels(X_new, lam, X, y, b):
    return X_new @ X.T @ lam + b


@mistake(
    "decision_function",
    "You evaluated the training examples. They define the function; X_new is where to evaluate it.",
)
def training_points(X_new, lam, X, y, b):
    return X @ weights(lam, X, y) + b


@mistake(
    "HardMarginSVM",
    "fit is right, but predict returns decision values. It should say only which side each is on.",
)
class predicts_decision_values(reference.HardMarginSVM):
    def predict(self, X):
        return X @ self.w_ + self.b_


@mistake(
    "HardMarginSVM",
    "fit is right, but predict gives 0 or False for the negative class. Its label here is −1.",
)
class predicts_zero_and_one(reference.HardMarginSVM):
    def predict(self, X):
        return (super().predict(X) + 1) / 2


@mistake(
    "HardMarginSVM",
    "fit is right, but predict takes the sign of wᵀx alone. The boundary does not pass the origin.",
)
class predicts_without_b(reference.HardMarginSVM):
    def predict(self, X):
        return np.sign(X @ self.w_)


@mistake("HardMarginSVM", "Your labels are right, but b_ has the opposite sign. " + _MINUS_B)
class stores_minus_b(reference.HardMarginSVM):
    def fit(self, X, y):
        self.b_ = -super().fit(X, y).b_
        return self

    def predict(self, X):
        return np.sign(X @ self.w_ - self.b_)


@mistake(
    "HardMarginSVM",
    """Your b_ is the mean of y − wᵀx over all the examples. Only the support vectors lie on the
    margin, so only they give b.""",
)
class b_from_all_points(reference.HardMarginSVM):
    def fit(self, X, y):
        self.b_ = np.mean(y - X @ super().fit(X, y).w_)
        return self


@mistake("HardMarginSVM", "support_ holds the support vectors themselves. Store their indices.")
class stores_the_vectors(reference.HardMarginSVM):
    def fit(self, X, y):
        self.support_ = X[super().fit(X, y).support_]
        return self


@mistake(
    "HardMarginSVM",
    "support_ holds True or False for every example. Store the indices of the True entries.",
)
class stores_a_mask(reference.HardMarginSVM):
    def fit(self, X, y):
        self.support_ = np.isin(np.arange(len(y)), super().fit(X, y).support_)
        return self
