"""Says what is wrong with an answer. A wrong diagnosis is worse than none.

No message holds a value or the student's own text, so all of them suit hidden cases.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .calling import UNSENDABLE, Outcome
from .cases import Case, Contract
from .compare import Tolerance, compare
from .rules import general_rule, promised

_ERRORS = {
    "NotImplementedError": "It reaches a `raise NotImplementedError`: a part is not written yet.",
    "RecursionError": "It raised RecursionError: it calls itself without end.",
    UNSENDABLE: "The result is far too large, or too deeply nested, to be the answer.",
    "MemoryError": "It ran out of memory.",
    "SystemExit": "It called exit() instead of returning its answer.",
}


def passes(contract: Contract, case: Case, outcome: Outcome) -> bool:
    if outcome.error or (outcome.changed and not contract.in_place):
        return False
    return compare(outcome.value, case.expected, contract.tolerance).passed


def diagnose(
    contract: Contract,
    cases: Sequence[Case],
    outcomes: Sequence[Outcome],
    unused: Sequence[str] = (),
) -> tuple[str, str] | None:
    """An id and a message. `unused` names the arguments that the code never reads."""
    return known_mistake(contract, cases, outcomes) or general_rule(
        contract, list(zip(cases, outcomes, strict=False)), unused
    )


def known_mistake(
    contract: Contract, cases: Sequence[Case], outcomes: Sequence[Outcome]
) -> tuple[str, str] | None:
    """The one mistake that behaves like this on every case tried, and explains a failure."""
    tried = list(zip(cases, outcomes, strict=False))
    failed = [case for case, outcome in tried if not passes(contract, case, outcome)]
    found = [
        name
        for name in contract.mistakes
        if any(name in case.mistakes for case in failed)
        and all(
            alike(outcome, case.mistakes[name], contract.tolerance)
            for case, outcome in tried
            if name in case.mistakes
        )
    ]
    return (found[0], contract.mistakes[found[0]]) if len(found) == 1 else None


def alike(outcome: Outcome, model: Outcome, tolerance: Tolerance) -> bool:
    if outcome.error or model.error:
        return (outcome.error, outcome.text) == (model.error, model.text)
    if model.changed and not outcome.changed:
        return False
    difference = compare(outcome.value, model.value, tolerance)
    if difference.kind == "nan":
        difference = compare(_without_nan(outcome.value), _without_nan(model.value), tolerance)
    return difference.passed


def _without_nan(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(map(_without_nan, value))
    if isinstance(value, float | np.ndarray):
        return np.where(value != value, np.inf, value)
    return value


def raised(outcome: Outcome) -> str:
    return _ERRORS.get(outcome.error or "", f"It raised {outcome.error}.")


def describe(contract: Contract, case: Case, outcome: Outcome) -> str:
    """What differs, with no guess at why."""
    if outcome.error:
        return raised(outcome)
    return {
        "same": "It changes its arguments.",
        "type": f"The result has the wrong type. It should be {promised(contract)}.",
        "shape": f"The result has the wrong shape. It should be {promised(contract)}.",
        "keys": "The result does not have the expected keys.",
        "nan": "The result holds NaN.",
        "value": "The result differs from the expected one.",
    }[compare(outcome.value, case.expected, contract.tolerance).kind]
