"""The cases of a task. They are drawn once for a whole class, and again until they are telling."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from grader._course.spec import Group
from grader._judge import junk
from grader._judge.inputs import seeded
from grader._judge.key import Drawn, Key
from grader._kit.calling import Outcome
from grader._kit.cases import Case
from grader._kit.diagnose import alike

Draw = list[tuple[Group, list[Drawn]]]

_HIDDEN_DRAWS = 30
_PUBLIC_DRAWS = 4
_CLEAR_DISTANCE = 1e-2  # how far a known mistake should lie from the right answer
_CLEAR_TOLERANCES = 10
# What a draw is charged for letting a wrong answer pass, for two mistakes that look alike, and
# for a mistake that only just fails.
_PASSES, _ALIKE, _NEAR = 10_000, 100, 1


class Plan:
    def __init__(self, key: Key, secret: str) -> None:
        self.key, self._secret = key, secret

    @cached_property
    def public(self) -> list[Drawn]:
        """The same under every secret. Only unique answers can be checked without a certificate."""
        groups = [group for group in self.key.task.groups if group.unique and group.cases]
        counts = [(group, 1 if index else 2) for index, group in enumerate(groups)]
        return [case for _, cases in self._best("", counts, _PUBLIC_DRAWS) for case in cases]

    @cached_property
    def hidden(self) -> Draw:
        counts = [(group, group.cases) for group in self.key.task.groups]
        return self._best(self._secret, counts, _HIDDEN_DRAWS)

    def steady(self, case: Drawn) -> Case:
        """The case without those mistakes whose outcome on it is rounding noise.

        On a singular system, say, two spellings of one mistake give unrelated numbers.
        """
        return self._steady_cases.get(id(case), case)

    @cached_property
    def _steady_cases(self) -> dict[int, Case]:
        cases = [*self.public, *(c for group, each in self.hidden if group.unique for c in each)]
        return self.steadied(cases)

    def steadied(self, cases: Sequence[Drawn]) -> dict[int, Case]:
        key, rng = self.key, seeded()
        kept = {id(case): replace(case, mistakes=dict(case.mistakes)) for case in cases}
        nudged = [{name: _nudge(arg, rng) for name, arg in case.args.items()} for case in cases]
        for name in key.mistakes:
            failed = [
                (case, alike(key.mistaken(name, args), outcome, key.contract.tolerance))
                for case, args in zip(cases, nudged, strict=True)
                if not key.measure(case, outcome := case.mistakes[name]).passed
            ]
            noisy = [c for c, same in failed if not same or c.mistakes[name].error == "LinAlgError"]
            if len(noisy) < len(failed):  # otherwise the noise is all there is to know it by
                for case in noisy:
                    del kept[id(case)].mistakes[name]
        return dict(kept)

    def _best(self, secret: str, counts: Sequence[tuple[Group, int]], draws: int) -> Draw:
        key, small = self.key, not secret
        rngs = [seeded(secret, key.exercise.id, key.task.id, group.id) for group, _ in counts]
        best: tuple[float, Draw] = (np.inf, [])
        for attempt in range(draws):
            draw = [
                (group, [key.case(key.draw(group, rng, small)) for _ in range(count)])
                for (group, count), rng in zip(counts, rngs, strict=True)
            ]
            charge = self._blurs(draw) + (0 if small else _PASSES * self._junk_passes(draw))
            best = min(best, (charge, draw), key=lambda pair: pair[0])
            if best[0] == 0 or (best[0] < _ALIKE and (small or attempt >= 2)):
                break
        return best[1]

    def _blurs(self, draw: Draw) -> int:
        key, tolerance = self.key, self.key.contract.tolerance
        clear = max(_CLEAR_TOLERANCES, _CLEAR_DISTANCE / (tolerance.relative or np.inf))
        cases = [case for _, each in draw for case in each]
        unique = [case for group, each in draw if group.unique for case in each]
        charge = 0
        for name in key.mistakes:
            if not any(self._distance(case, name) >= clear for case in cases):
                charge += (
                    _NEAR if any(self._distance(case, name) > 1 for case in cases) else _PASSES
                )
        for one, other in combinations(key.mistakes, 2):
            if all(alike(case.mistakes[one], case.mistakes[other], tolerance) for case in unique):
                charge += _ALIKE
        return charge

    def _distance(self, case: Case, mistake: str) -> float:
        outcome = case.mistakes[mistake]
        if outcome.changed and not self.key.task.in_place:
            return np.inf
        return self.key.measure(case, outcome).error

    def _junk_passes(self, draw: Draw) -> int:
        def passes(answer: junk.Junk, cases: list[Drawn]) -> bool:
            answers = (Outcome(answer(list(c.args.values()), c.expected)) for c in cases)
            return all(measure.passed for measure in map(self.key.measure, cases, answers))

        def constant(cases: list[Drawn]) -> bool:
            return len(cases) > 1 and passes(lambda *_: cases[0].expected, cases)

        kinds = junk.kinds(len(self.key.task.args)).values()
        return sum(
            constant(cases) or any(passes(answer, cases) for answer in kinds)
            for _, cases in draw
            if cases
        )


def _nudge(value: Any, rng: np.random.Generator) -> Any:
    """Changes the last digits. Labels and counts stay as they are."""
    if isinstance(value, np.ndarray) and value.dtype.kind == "f" and (value % 1).any():
        return value * (1 + 1e-14 * rng.standard_normal(value.shape))
    return value
