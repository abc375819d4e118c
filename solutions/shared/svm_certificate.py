"""What a solver's λ must achieve. Several λ may be optimal, so λ itself is never compared."""

import numpy as np

from grader.authoring import Condition, Formula

FEASIBLE = 1e-3
OPTIMAL = 1e-2
_ADVICE = "Either the solver is given another objective or other bounds, or it stops too early."


def conditions(best, K, y, *, bound, features, effect):
    """`features @ (λ∘y)` is the same at every optimum, and `effect` names it.

    `bound` is C, or None for a hard margin. Each size is a formula, so `check.py` applies it too.
    """
    Q, B = np.outer(y, y) * K, features * y
    top, scale = best.sum() - best @ Q @ best / 2, np.linalg.norm(B @ best)
    below = Formula("lambda lam: max(-lam.min() / unit, 0)", unit=bound or best.max())
    above = Formula("lambda lam: max(lam.max() / C - 1, 0) if C else 0", C=bound)
    imbalance = Formula("lambda lam: abs(lam @ y) / abs(lam).sum() if lam.any() else 0", y=y)
    gap = Formula("lambda v: abs(1 - np.dot(v, 1 - Q @ v / 2) / top)", Q=Q, top=top)
    miss = Formula("lambda v: np.linalg.norm(B @ v - goal)", B=B / scale, goal=B @ best / scale)
    yield Condition(
        "negative_multiplier",
        below,
        FEASIBLE,
        "λ ≥ 0 is broken: an entry lies below zero, by a relative {size}. "
        "Does your solver know the lower bounds?",
    )
    yield Condition(
        "above_the_bound",
        above,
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
    # A solver that climbs the right objective passes through neither of these two.
    yield Condition(
        "zero_multipliers",
        Formula("lambda lam: float(abs(lam).max() < least)", least=1e-6 * best.max()),
        0.5,
        "Your λ is all zero. A solver stays there if it minimises the dual value, which should be "
        "maximised. Check the sign of the objective that it is given.",
    )
    yield Condition(
        "other_objective",
        Formula("lambda v: -np.dot(v, 1 - Q @ v / 2) / top", Q=Q, top=top),
        OPTIMAL,
        "Your λ is feasible, but its dual value is below that of λ = 0. Is it the optimum of "
        "another objective? Compare the solver's with the dual value, term by term.",
    )
    yield Condition(
        "not_converged",
        gap,
        OPTIMAL,
        "Your λ is feasible, but not optimal: its dual value misses the optimum by a "
        "relative {size}. " + _ADVICE,
    )
    # The dual is flat near its top: 0.91 times the best λ is within 1% of the best value.
    yield Condition(
        "not_converged",
        miss,
        OPTIMAL,
        "Your λ is feasible, but not optimal: its dual value is close, yet "
        + effect
        + " is off by a relative {size}. "
        + _ADVICE,
    )
