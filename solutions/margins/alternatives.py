"""Other right answers to the margins exercise."""

import math

import numpy as np

from grader.authoring import alternative


@alternative("signed_distance")
def from_a_point_on_the_hyperplane(X, w, b):
    foot, normal = -b * w / (w @ w), w / math.hypot(*w)
    return [float((x - foot) @ normal) for x in X]


@alternative("functional_margins")
def with_a_column_of_ones(X, y, w, b):
    return np.diag(y) @ np.column_stack([np.ones(len(X)), X]) @ np.array([b, *w])


@alternative("margin_width")
def between_the_edges(w):
    on_edge = np.linalg.pinv(w[None, :])[:, 0]
    return math.dist(on_edge, -on_edge)


@alternative("canonical_form")
def from_the_nearest_example(X, y, w, b):
    scale = 1 / min(abs(x @ w + b) for x in X)
    return [list(scale * w), scale * b]


@alternative("best_separator")
def all_candidates_at_once(X, y, W, b):
    return ((y[:, None] * (X @ W.T + b)).min(axis=0) / np.sqrt((W**2).sum(axis=1))).argmax()


@alternative("best_separator")
def shortest_in_canonical_form(X, y, W, b):
    least = [min(y * (X @ w + bias)) for w, bias in zip(W, b, strict=True)]
    separating = [j for j in range(len(W)) if least[j] > 0]
    return min(separating, key=lambda j: np.linalg.norm(W[j] / least[j]))
