"""Wrong answers to the KKT exercise, and what to say to each."""

from contextlib import suppress
from itertools import combinations

import numpy as np
import reference
from reference import kkt_cases, kkt_violations, solve_qp

from grader.authoring import mistake

OTHER_SIGN = """The points are right, but the multipliers have the opposite sign, as they have when
    L subtracts the constraints. This course adds them. Differentiate that L again."""
SHORT = """λ holds only the multipliers of the active constraints. It needs one entry for each row
    of G: what is the multiplier of an inactive constraint?"""


def _judging(name, error, Q, c, G, h, x, lam, tol):
    """The right verdict, but for one condition, which is judged by this error."""
    others = kkt_violations(Q, c, G, h, x, lam, tol) - {name}
    return others | {name} if np.any(error > tol) else others


@mistake("kkt_violations", "Your gradient of L subtracts Gᵀλ. Which sign does this course's L use?")
def stationarity_sign(Q, c, G, h, x, lam, tol=1e-6):
    return _judging("stationarity", abs(Q @ x + c - G.T @ lam), Q, c, G, h, x, lam, tol)


@mistake("kkt_violations", "Stationarity was tested on f alone. What do the constraints add to L?")
def stationarity_of_f(Q, c, G, h, x, lam, tol=1e-6):
    return _judging("stationarity", abs(Q @ x + c), Q, c, G, h, x, lam, tol)


@mistake("kkt_violations", "Your gradient of L has 2Qx in it. What is the gradient of ½xᵀQx?")
def stationarity_q_doubled(Q, c, G, h, x, lam, tol=1e-6):
    return kkt_violations(2 * Q, c, G, h, x, lam, tol)


@mistake("kkt_violations", "A negative entry in the gradient of L goes unnoticed. Is it zero?")
def stationarity_one_sided(Q, c, G, h, x, lam, tol=1e-6):
    return _judging("stationarity", Q @ x + c + G.T @ lam, Q, c, G, h, x, lam, tol)


@mistake("kkt_violations", "Primal feasibility was tested as Gx ≥ h. Which side is allowed?")
def primal_reversed(Q, c, G, h, x, lam, tol=1e-6):
    return _judging("primal", h - G @ x, Q, c, G, h, x, lam, tol)


@mistake("kkt_violations", "Primal feasibility was tested as Gx = h. May a constraint be inactive?")
def primal_as_equality(Q, c, G, h, x, lam, tol=1e-6):
    return _judging("primal", abs(G @ x - h), Q, c, G, h, x, lam, tol)


@mistake("kkt_violations", "Dual feasibility was tested as λ ≤ 0. Which sign must λ have here?")
def dual_reversed(Q, c, G, h, x, lam, tol=1e-6):
    return _judging("dual", lam, Q, c, G, h, x, lam, tol)


@mistake("kkt_violations", "λᵢ = 0 counts as broken. What is λᵢ for an inactive constraint?")
def dual_strict(Q, c, G, h, x, lam, tol=1e-6):
    return _judging("dual", 2 * tol - lam, Q, c, G, h, x, lam, tol)


@mistake(
    "kkt_violations",
    """Slackness was tested on the sum λᵀ(Gx − h), in which errors of opposite sign cancel. How
    many equations does the condition have?""",
)
def slackness_summed(Q, c, G, h, x, lam, tol=1e-6):
    return _judging("slackness", abs(lam @ (G @ x - h)), Q, c, G, h, x, lam, tol)


@mistake("kkt_violations", "A negative λᵢ(Gx − h)ᵢ goes unnoticed. Is slackness an inequality?")
def slackness_one_sided(Q, c, G, h, x, lam, tol=1e-6):
    return _judging("slackness", lam * (G @ x - h), Q, c, G, h, x, lam, tol)


@mistake("kkt_violations", "Slackness was tested on λᵢhᵢ, but h holds only the bounds. Where is x?")
def slackness_of_bounds(Q, c, G, h, x, lam, tol=1e-6):
    return _judging("slackness", abs(lam * h), Q, c, G, h, x, lam, tol)


@mistake("kkt_violations", "Only the first broken condition is reported. Several can fail at once.")
def stops_at_first(Q, c, G, h, x, lam, tol=1e-6):
    broken = kkt_violations(Q, c, G, h, x, lam, tol)
    order = ("stationarity", "primal", "dual", "slackness")
    return next(({name} for name in order if name in broken), set())


@mistake("kkt_violations", "These are the conditions that hold. The task asks for the others.")
def satisfied_conditions(Q, c, G, h, x, lam, tol=1e-6):
    everything = {"stationarity", "primal", "dual", "slackness"}
    return everything - kkt_violations(Q, c, G, h, x, lam, tol)


@mistake("kkt_violations", "The threshold is always 1e-6. What if the caller passes another tol?")
def fixed_tolerance(Q, c, G, h, x, lam, tol=1e-6):
    return kkt_violations(Q, c, G, h, x, lam)


@mistake(
    "kkt_violations",
    """The inequalities were compared with exactly 0, so a rounding error breaks them. Which of the
    four conditions does tol apply to?""",
)
def exact_inequalities(Q, c, G, h, x, lam, tol=1e-6):
    exact = kkt_violations(Q, c, G, h, x, lam, 0) & {"primal", "dual"}
    return kkt_violations(Q, c, G, h, x, lam, tol) | exact


def _each(cases, change):
    return {active: change(active, *entry) for active, entry in cases.items()}


def _without_rank_test(solve, Q, c, G, h):
    m, d = G.shape
    cases = {}
    for rows in (list(rows) for size in range(m + 1) for rows in combinations(range(m), size)):
        system = np.block([[Q, G[rows].T], [G[rows], np.zeros((len(rows), len(rows)))]])
        with suppress(np.linalg.LinAlgError):
            solution, lam = solve(system, np.concatenate([-c, h[rows]])), np.zeros(m)
            lam[rows] = solution[d:]
            cases[tuple(rows)] = solution[:d], lam
    return cases


@mistake(
    "kkt_cases",
    """Sets with dependent rows were kept whenever solve did not raise. Rounding often hides that a
    system is singular, and the result is nonsense. What can you test before solving?""",
)
def trusts_solve_to_raise(Q, c, G, h):
    return _without_rank_test(np.linalg.solve, Q, c, G, h)


@mistake(
    "kkt_cases",
    """Sets with dependent rows were kept. Least squares returns something even when the equations
    contradict each other. What can you test before solving?""",
)
def least_squares_for_dependent(Q, c, G, h):
    return _without_rank_test(lambda M, v: np.linalg.lstsq(M, v, rcond=None)[0], Q, c, G, h)


@mistake("kkt_cases", "The empty set is missing. What if no constraint is active?")
def empty_set_missing(Q, c, G, h):
    return {active: case for active, case in kkt_cases(Q, c, G, h).items() if active}


@mistake(
    "kkt_cases", "The set of all m constraints is missing. Where does your range of sizes end?"
)
def full_set_missing(Q, c, G, h):
    return {rows: case for rows, case in kkt_cases(Q, c, G, h).items() if len(rows) < len(h)}


@mistake("kkt_cases", "Only the feasible cases were kept. This task lists them all, unjudged.")
def feasible_cases_only(Q, c, G, h):
    cases = kkt_cases(Q, c, G, h).items()
    return {rows: case for rows, case in cases if "primal" not in kkt_violations(Q, c, G, h, *case)}


@mistake("kkt_cases", "The keys count the constraints from 1. What is the index of G's first row?")
def counted_from_one(Q, c, G, h):
    return {tuple(i + 1 for i in rows): case for rows, case in kkt_cases(Q, c, G, h).items()}


@mistake("kkt_cases", SHORT)
def active_multipliers_only(Q, c, G, h):
    return _each(kkt_cases(Q, c, G, h), lambda active, x, lam: (x, lam[list(active)]))


@mistake("kkt_cases", "The active multipliers fill the front of λ. Which rows do they belong to?")
def multipliers_at_the_front(Q, c, G, h):
    def packed(active, x, lam):
        return x, np.pad(lam[list(active)], (0, len(h) - len(active)))

    return _each(kkt_cases(Q, c, G, h), packed)


@mistake("kkt_cases", OTHER_SIGN)
def case_multiplier_sign(Q, c, G, h):
    return _each(kkt_cases(Q, c, G, h), lambda active, x, lam: (x, -lam))


@mistake("kkt_cases", "Negative multipliers were set to 0. Keep them: they show why a case fails.")
def multipliers_clipped(Q, c, G, h):
    return _each(kkt_cases(Q, c, G, h), lambda active, x, lam: (x, np.maximum(lam, 0)))


@mistake("kkt_cases", "These cases minimise ½xᵀQx − cᵀx. What sign has c on the right-hand side?")
def case_sign_of_c(Q, c, G, h):
    return kkt_cases(Q, -c, G, h)


@mistake("kkt_cases", "These cases minimise xᵀQx + cᵀx. What is the gradient of ½xᵀQx?")
def case_q_doubled(Q, c, G, h):
    return kkt_cases(2 * Q, c, G, h)


@mistake(
    "solve_qp",
    """This is the minimum with no constraints, even where it breaks them. That case always has the
    least objective and no negative multiplier. Which condition rules it out?""",
)
def feasibility_ignored(Q, c, G, h):
    return kkt_cases(Q, c, G, h)[()]


@mistake(
    "solve_qp",
    """This is the first case that is feasible, and it need not be the best. What does a negative
    multiplier say about its constraint?""",
)
def first_feasible_case(Q, c, G, h):
    cases = kkt_cases(Q, c, G, h).values()
    return next(case for case in cases if "primal" not in kkt_violations(Q, c, G, h, *case))


@mistake(
    "solve_qp",
    """This is the last case that is feasible, and it need not be the best. What does a negative
    multiplier say about its constraint?""",
)
def last_feasible_case(Q, c, G, h):
    cases = reversed(kkt_cases(Q, c, G, h).values())
    return next(case for case in cases if "primal" not in kkt_violations(Q, c, G, h, *case))


@mistake("solve_qp", "This minimises ½xᵀQx − cᵀx. What sign has c on the right-hand side?")
def optimum_sign_of_c(Q, c, G, h):
    return solve_qp(Q, -c, G, h)


@mistake("solve_qp", "This minimises xᵀQx + cᵀx. The objective has a half in front.")
def optimum_q_doubled(Q, c, G, h):
    return solve_qp(2 * Q, c, G, h)


@mistake("solve_qp", "x is right, but λ is negative. Which sign does dual feasibility ask for?")
def optimum_multiplier_sign(Q, c, G, h):
    x, lam = solve_qp(Q, c, G, h)
    return x, -lam


@mistake("solve_qp", SHORT)
def inactive_multipliers_dropped(Q, c, G, h):
    x, lam = solve_qp(Q, c, G, h)
    return x, lam[lam > 0]


def _on_paper(numbers, change):
    return _each(reference.cases_by_hand(**numbers), lambda active, *entry: change(*entry))


@mistake("cases_by_hand", OTHER_SIGN)
def paper_multiplier_sign(**numbers):
    def flipped(x, lam, broken):
        return x, (-lam[0], -lam[1]), broken - {"dual"} | ({"dual"} if max(lam) > 0 else set())

    return _on_paper(numbers, flipped)


@mistake(
    "cases_by_hand",
    "The points are right, but the multipliers are half the size. What is ∂/∂x of (x − p)²?",
)
def paper_gradient_without_two(**numbers):
    return _on_paper(numbers, lambda x, lam, broken: (x, (lam[0] / 2, lam[1] / 2), broken))


@mistake(
    "cases_by_hand",
    """The numbers are right, but every case is said to break nothing. Test each point against its
    inactive constraints, and look at the signs of its multipliers.""",
)
def paper_conditions_unchecked(**numbers):
    return _on_paper(numbers, lambda x, lam, broken: (x, lam, set()))


@mistake(
    "cases_by_hand",
    "The numbers are right, but primal and dual are exchanged. Which one is about the point?",
)
def paper_conditions_swapped(**numbers):
    other = {"primal": "dual", "dual": "primal"}
    return _on_paper(numbers, lambda x, lam, broken: (x, lam, {other[name] for name in broken}))


@mistake(
    "cases_by_hand",
    "The cases with one active constraint have changed places. In (0,), which one is an equality?",
)
def paper_cases_swapped(**numbers):
    cases = reference.cases_by_hand(**numbers)
    return {**cases, (0,): cases[1,], (1,): cases[0,]}
