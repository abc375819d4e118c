"""Wrong answers to the margins exercise, and what to say to each."""

import numpy as np
from numpy.linalg import norm
from reference import best_separator, canonical_form, functional_margins, signed_distance

from grader.authoring import mistake

MINUS_B = """This uses the decision value wᵀx − b, as some books do. Which sign does this course
    give the bias?"""


@mistake(
    "signed_distance",
    """These are the decision values. They double when w and b double, although the hyperplane
    stays put. What turns them into distances?""",
)
def norm_missing(X, w, b):
    return X @ w + b


@mistake("signed_distance", "The decision values were divided by wᵀw. Is that the length of w?")
def norm_squared(X, w, b):
    return (X @ w + b) / (w @ w)


@mistake("signed_distance", "The length of w was taken as Σ|wⱼ|. Which norm measures distance?")
def sum_of_sizes(X, w, b):
    return (X @ w + b) / norm(w, 1)


@mistake("signed_distance", "The bias was counted in the length of w. Is b part of the normal?")
def bias_in_the_norm(X, w, b):
    return (X @ w + b) / norm([*w, b])


@mistake(
    "signed_distance",
    """Every distance is positive, as with an absolute value, or with a sign taken from a label.
    Here the sign should tell which side of the hyperplane the point is on.""",
)
def unsigned(X, w, b):
    return np.abs(signed_distance(X, w, b))


@mistake("signed_distance", MINUS_B)
def distance_bias_subtracted(X, w, b):
    return signed_distance(X, w, -b)


@mistake(
    "signed_distance",
    "These are distances to a parallel hyperplane through the origin. What moves it from there?",
)
def distance_bias_missing(X, w, b):
    return signed_distance(X, w, 0)


@mistake("signed_distance", "Only wᵀx was divided by ‖w‖. Is the bias already a distance?")
def bias_not_divided(X, w, b):
    return X @ w / norm(w) + b


@mistake("signed_distance", "Only the bias was divided by ‖w‖. Check your brackets.")
def only_bias_divided(X, w, b):
    return X @ w + b / norm(w)


@mistake("signed_distance", "Only the first two coordinates were used. What about a plane?")
def two_dimensions_only(X, w, b):
    return signed_distance(X[:, :2], w[:2], b)


@mistake("signed_distance", "The points were taken to be the columns of X. Here each is a row.")
def points_as_columns(X, w, b):
    return (w @ X + b) / norm(w)


@mistake(
    "functional_margins",
    """These are the decision values, so a correct example of class −1 gets a negative margin.
    What makes the margin positive for every correct example?""",
)
def labels_missing(X, y, w, b):
    return X @ w + b


@mistake(
    "functional_margins",
    """An absolute value makes every margin positive, even for an example on the wrong side. What
    should decide the sign?""",
)
def absolute_margins(X, y, w, b):
    return np.abs(X @ w + b)


@mistake(
    "functional_margins",
    "These were divided by ‖w‖, which makes them geometric margins. Functional ones are unscaled.",
)
def geometric_margins(X, y, w, b):
    return y * signed_distance(X, w, b)


@mistake("functional_margins", "The label multiplies wᵀx but not the bias. Check your brackets.")
def bias_outside_the_label(X, y, w, b):
    return y * (X @ w) + b


@mistake("functional_margins", MINUS_B)
def margin_bias_subtracted(X, y, w, b):
    return functional_margins(X, y, w, -b)


@mistake("functional_margins", "The bias was left out. What is the whole decision value?")
def margin_bias_missing(X, y, w, b):
    return functional_margins(X, y, w, 0)


@mistake("functional_margins", "This is only the least margin. The task asks for each example's.")
def least_margin_only(X, y, w, b):
    return functional_margins(X, y, w, b).min()


@mistake("functional_margins", "The margins were added up, as @ does. What works entry by entry?")
def margins_summed(X, y, w, b):
    return y @ (X @ w + b)


@mistake("margin_width", "This reaches from the boundary to one edge. How many sides has the band?")
def half_width(w):
    return 1 / norm(w)


@mistake("margin_width", "This divides by wᵀw. Is that the length of w?")
def width_norm_squared(w):
    return 2 / (w @ w)


@mistake("margin_width", "The length of w was taken as Σ|wⱼ|. Which norm measures distance?")
def width_sum_of_sizes(w):
    return 2 / norm(w, 1)


@mistake(
    "margin_width",
    """This is the reciprocal of the width. With a longer w the decision value reaches ±1 sooner:
    does the band widen or narrow?""",
)
def width_inverted(w):
    return norm(w) / 2


@mistake("margin_width", "The first entry of w was left out, as if it were b. Here b is not in w.")
def first_weight_as_bias(w):
    return 2 / norm(w[1:])


@mistake("canonical_form", "w was scaled but b was not, which moves the hyperplane.")
def bias_not_scaled(X, y, w, b):
    return canonical_form(X, y, w, b)[0], b


@mistake(
    "canonical_form",
    """This makes ‖w‖ equal to 1. The canonical form fixes the scale in another way: which
    quantity must equal 1?""",
)
def unit_normal(X, y, w, b):
    return w / norm(w), b / norm(w)


def _divided(w, b, by):
    return w / by, b / by


@mistake(
    "canonical_form",
    "w and b were multiplied by the least margin, which squares it. What would take it to 1?",
)
def multiplied_by_margin(X, y, w, b):
    return _divided(w, b, 1 / functional_margins(X, y, w, b).min())


@mistake(
    "canonical_form",
    "This makes the largest functional margin 1. Which example should lie on the band's edge?",
)
def largest_margin_is_one(X, y, w, b):
    return _divided(w, b, functional_margins(X, y, w, b).max())


@mistake(
    "canonical_form",
    """w and b were divided by the geometric margin, which leaves a least functional margin of ‖w‖.
    Which kind of margin must become 1?""",
)
def divided_by_distance(X, y, w, b):
    return _divided(w, b, np.min(y * signed_distance(X, w, b)))


@mistake(
    "canonical_form",
    """w and b were divided by the least decision value. That is negative, so the two sides changed
    places. What turns decision values into margins?""",
)
def divided_by_decision_value(X, y, w, b):
    return _divided(w, b, np.min(X @ w + b))


@mistake(
    "canonical_form",
    "Only the examples of class +1 set the scale. Can the nearest example be of the other class?",
)
def positive_class_only(X, y, w, b):
    return _divided(w, b, np.min(X[y > 0] @ w + b))


@mistake("canonical_form", MINUS_B)
def canonical_bias_subtracted(X, y, w, b):
    with np.errstate(all="ignore"):
        return _divided(w, b, functional_margins(X, y, w, -b).min())


def _distances(X, y, W, b):
    """One row for each candidate. A distance is negative on the wrong side."""
    return y * (W @ X.T + b[:, None]) / norm(W, axis=1, keepdims=True)


@mistake(
    "best_separator",
    """This candidate has the largest functional margin, which any of them could get by scaling up
    its w and b. What makes margins comparable?""",
)
def largest_functional_margin(X, y, W, b):
    return int(np.argmax(_distances(X, y, W, b).min(axis=1) * norm(W, axis=1)))


@mistake(
    "best_separator",
    """This candidate has the shortest w. That means the widest margin only in canonical form, and
    the candidates come on any scale.""",
)
def shortest_w(X, y, W, b):
    return int(np.argmin(norm(W, axis=1)))


@mistake(
    "best_separator",
    """The distances were taken without their signs, so a candidate that misclassifies can win.
    What tells you whether an example is on the right side?""",
)
def sides_ignored(X, y, W, b):
    return int(np.argmax(np.abs(_distances(X, y, W, b)).min(axis=1)))


@mistake(
    "best_separator",
    """The signed distances were used without the labels, so every example of class −1 counts as an
    error. What makes a distance positive on the right side?""",
)
def labels_ignored(X, y, W, b):
    return best_separator(X, np.ones(len(y)), W, b)


@mistake("best_separator", "This candidate is best on average. Which example decides a margin?")
def best_on_average(X, y, W, b):
    return int(np.argmax(_distances(X, y, W, b).mean(axis=1)))


@mistake("best_separator", "Each candidate was scored by its farthest example. Is that its margin?")
def farthest_example(X, y, W, b):
    return int(np.argmax(_distances(X, y, W, b).max(axis=1)))


@mistake("best_separator", "The margins were divided by wᵀw. Is that the length of w?")
def candidate_norm_squared(X, y, W, b):
    return int(np.argmax(_distances(X, y, W, b).min(axis=1) / norm(W, axis=1)))


@mistake("best_separator", MINUS_B)
def candidate_bias_subtracted(X, y, W, b):
    return best_separator(X, y, W, -b)


@mistake("best_separator", "This candidate has the smallest margin. Which is best: wide or narrow?")
def smallest_margin(X, y, W, b):
    return int(np.argmin(_distances(X, y, W, b).min(axis=1)))


@mistake("best_separator", "This is the best margin itself. The task asks whose it is: an index.")
def margin_for_index(X, y, W, b):
    return _distances(X, y, W, b).min(axis=1).max()


@mistake("best_separator", "This counts the candidates from 1. What is the index of W's first row?")
def index_from_one(X, y, W, b):
    return best_separator(X, y, W, b) + 1
