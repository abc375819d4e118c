"""What a solver's λ must achieve. Several λ may be optimal, so λ itself is never compared."""

import numpy as np

from grader.authoring import Condition

FEASIBLE = 1e-3
OPTIMAL = 1e-2
_ADVICE = "Run the solver for longer, and check the objective and the bounds that it is given."


def conditions(lam, best, K, y, *, bound, features, effect):
    """`features @ (λ∘y)` is the same at every optimum, and `effect` names it.

    `bound` is C, or None for a hard margin.
    """
    lam = np.asarray(lam, dtype=float)

    def dual(lam):
        return lam.sum() - (lam * y) @ K @ (lam * y) / 2

    with np.errstate(all="ignore"):  # an enormous answer gives inf or NaN, and both fail
        below = -lam.min() / (bound or best.max())
        above = lam.max() / bound - 1 if bound else 0.0
        imbalance = abs(lam @ y) / np.abs(lam).sum() if lam.any() else 0.0
        gap = abs(1 - dual(lam) / dual(best))
        miss = np.linalg.norm(features @ ((lam - best) * y)) / np.linalg.norm(features @ (best * y))
    yield Condition(
        "negative_multiplier",
        max(below, 0.0),
        FEASIBLE,
        "λ ≥ 0 is broken: an entry lies below zero, by a relative {size}. "
        "Does your solver know the lower bounds?",
    )
    yield Condition(
        "above_the_bound",
        max(above, 0.0),
        FEASIBLE,
        "λ ≤ C is broken: an entry exceeds C by {size} times C. "
        "Does your solver know the upper bounds?",
    )
    yield Condition(
        "equality_broken",
        imbalance,
        FEASIBLE,
        "Σλᵢyᵢ = 0 is broken: the sum is {size} times Σλᵢ. This constraint must hold together "
        "with the bounds, and clipping λ after enforcing it breaks it again.",
    )
    yield Condition(
        "not_converged",
        gap,
        OPTIMAL,
        "Your λ is feasible, but it has not converged: its dual value misses the optimum by a "
        "relative {size}. " + _ADVICE,
    )
    # The dual is flat near its top: 0.91 times the best λ is within 1% of the best value.
    yield Condition(
        "not_converged",
        miss,
        OPTIMAL,
        "Your λ is feasible, but it has not converged: its dual value is close, yet "
        + effect
        + " is off by a relative {size}. "
        + _ADVICE,
    )
