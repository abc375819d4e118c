"""Wrong answers to the Lagrange exercise, and what to say to each."""

import numpy as np
import reference

from grader.authoring import mistake

OTHER_SIGN = """The point is right, but λ has the opposite sign, as it has in books that write
    L = f − λg. This course adds the constraints. Differentiate that L again."""


@mistake(
    "lagrangian",
    """The constraint terms were subtracted from f. Some books do that, which flips the sign of
    every multiplier. Which convention does this course use?""",
)
def constraints_subtracted(f, constraints, x, lam):
    return reference.lagrangian(f, constraints, x, -lam)


@mistake(
    "lagrangian",
    """This is f(x) alone. L equals f only where the constraints hold, and x can be any point.
    What does each constraint add?""",
)
def objective_only(f, constraints, x, lam):
    return f(x)


@mistake("lagrangian", "This is the sum of the constraint terms alone. Where is the objective?")
def objective_missing(f, constraints, x, lam):
    return reference.lagrangian(f, constraints, x, lam) - f(x)


@mistake("lagrangian", "The constraints' values were added as they are. What weights each one?")
def multipliers_ignored(f, constraints, x, lam):
    return f(x) + sum(g(x) for g in constraints)


@mistake("lagrangian", "Only the first constraint was counted. Does your loop end early?")
def first_constraint_only(f, constraints, x, lam):
    return f(x) + lam[0] * constraints[0](x)


@mistake("lagrangian", "Only the last constraint was counted. Does your loop keep a total?")
def last_constraint_only(f, constraints, x, lam):
    return f(x) + lam[-1] * constraints[-1](x)


@mistake(
    "lagrangian",
    "Every constraint was weighted by the first multiplier. How many multipliers are there?",
)
def one_multiplier_for_all(f, constraints, x, lam):
    return f(x) + lam[0] * sum(g(x) for g in constraints)


@mistake("lagrangian", "f(x) was added once for each constraint. What belongs outside the sum?")
def objective_inside_the_sum(f, constraints, x, lam):
    return reference.lagrangian(f, constraints, x, lam) + (len(lam) - 1) * f(x)


@mistake(
    "lagrangian",
    """The constraints' values were squared, as in a penalty method. In a Lagrangian they keep
    their signs.""",
)
def constraints_squared(f, constraints, x, lam):
    return f(x) + lam @ np.array([g(x) ** 2 for g in constraints])


@mistake(
    "minimize_on_sphere",
    """This is the maximum. The equations have two solutions, one for each sign of λ. Which of
    them gives the smaller cᵀx?""",
)
def maximum_on_sphere(c, r):
    x, lam = reference.minimize_on_sphere(c, r)
    return -x, -lam


@mistake("minimize_on_sphere", OTHER_SIGN)
def sphere_multiplier_sign(c, r):
    x, lam = reference.minimize_on_sphere(c, r)
    return x, -lam


@mistake(
    "minimize_on_sphere",
    """λ is right, but x is the maximum: it points along c. Solve the stationarity equation for x
    again, and watch the sign.""",
)
def point_along_c(c, r):
    x, lam = reference.minimize_on_sphere(c, r)
    return -x, lam


@mistake("minimize_on_sphere", "x is right, but λ is twice too large. What is the gradient of xᵀx?")
def sphere_gradient_without_two(c, r):
    x, lam = reference.minimize_on_sphere(c, r)
    return x, 2 * lam


@mistake(
    "minimize_on_sphere",
    """The point is right, but λ belongs to the constraint ‖x‖ − r = 0. A multiplier depends on
    how its constraint is written. What is the gradient of the one in this task?""",
)
def multiplier_of_the_norm(c, r):
    return reference.minimize_on_sphere(c, r)[0], np.linalg.norm(c)


@mistake(
    "minimize_on_sphere",
    "The point lies on a sphere of radius √r. What does the constraint say that xᵀx equals?",
)
def radius_not_squared(c, r):
    return reference.minimize_on_sphere(c, np.sqrt(r))


@mistake("minimize_on_sphere", "The point's length is r². If xᵀx = r², how long is x?")
def radius_squared(c, r):
    return reference.minimize_on_sphere(c, r**2)


@mistake(
    "minimize_on_sphere",
    "The point lies on the sphere of radius 1, whatever r is. Where does r enter the equations?",
)
def unit_sphere(c, r):
    return reference.minimize_on_sphere(c, 1)


@mistake(
    "minimize_on_sphere",
    "cᵀc stands where the length of c belongs, so x is not on the sphere. Is a square root lost?",
)
def length_of_c_squared(c, r):
    return -r * c / (c @ c), c @ c / (2 * r)


@mistake(
    "minimize_on_sphere",
    "The second value is the least value of cᵀx. The task asks for the multiplier λ there.",
)
def value_for_multiplier(c, r):
    x, _ = reference.minimize_on_sphere(c, r)
    return x, c @ x


@mistake("solve_equality_qp", OTHER_SIGN)
def multipliers_of_other_sign(Q, c, A, b):
    x, lam = reference.solve_equality_qp(Q, c, A, b)
    return x, -lam


@mistake(
    "solve_equality_qp",
    """This minimises ½xᵀQx − cᵀx. What happens to c when it moves to the right-hand side of the
    stationarity equation?""",
)
def sign_of_c(Q, c, A, b):
    return reference.solve_equality_qp(Q, -c, A, b)


@mistake(
    "solve_equality_qp",
    "This point satisfies Ax = −b. What does Ax − b = 0 leave on the right-hand side?",
)
def sign_of_b(Q, c, A, b):
    return reference.solve_equality_qp(Q, c, A, -b)


@mistake(
    "solve_equality_qp",
    "This minimises xᵀQx + cᵀx. The objective has a half in front: what is its gradient then?",
)
def q_doubled(Q, c, A, b):
    return reference.solve_equality_qp(2 * Q, c, A, b)


@mistake(
    "solve_equality_qp",
    "The objective's half was kept in its gradient. What does differentiating xᵀQx bring down?",
)
def q_halved(Q, c, A, b):
    return reference.solve_equality_qp(Q / 2, c, A, b)


@mistake(
    "solve_equality_qp",
    "This minimises ½xᵀQx alone. What does the term cᵀx add to the gradient?",
)
def linear_term_ignored(Q, c, A, b):
    return reference.solve_equality_qp(Q, 0 * c, A, b)


@mistake(
    "solve_equality_qp",
    """This is the minimum with no constraints, so Ax = b does not hold. x and λ must be found
    together, from both sets of equations.""",
)
def equalities_ignored(Q, c, A, b):
    return np.linalg.solve(Q, -c), np.zeros(len(b))


@mistake(
    "solve_equality_qp",
    """This is the shortest x with Ax = b. It is feasible, but Q and c played no part in choosing
    it. x and λ must be found together, from both sets of equations.""",
)
def shortest_feasible_point(Q, c, A, b):
    x = np.linalg.pinv(A) @ b
    return x, np.linalg.pinv(A.T) @ -(Q @ x + c)


@mistake(
    "solve_equality_qp",
    """The lower right block of your system is the identity, so it solves Ax + λ = b. Does λ
    appear in the constraints?""",
)
def identity_in_the_corner(Q, c, A, b):
    system = np.block([[Q, A.T], [A, np.eye(len(b))]])
    return tuple(np.split(np.linalg.lstsq(system, np.r_[-c, b], rcond=None)[0], [len(c)]))


@mistake(
    "solve_equality_qp",
    "x and λ are right, but they are in one vector. Return them as a pair: where does x end?",
)
def solution_not_split(Q, c, A, b):
    return np.concatenate(reference.solve_equality_qp(Q, c, A, b))


def _each(answer, change):
    return {name: change(*entry) for name, entry in answer.items()}


@mistake(
    "circle_by_hand",
    """Your derivative with respect to y starts with the coefficient of x, so you found x = y.
    Some lecture notes make this slip. What is ∂f/∂y?""",
)
def coefficient_of_x_twice(a, b, r):
    return reference.circle_by_hand(a, a, r)


@mistake(
    "circle_by_hand",
    """Your derivative with respect to y is 1 + 2λy, as some lecture notes misprint it. It should
    start with ∂f/∂y: what is that for your f?""",
)
def coefficient_of_y_lost(a, b, r):
    return reference.circle_by_hand(a, 1, r)


@mistake("circle_by_hand", "The points are right, but their names are swapped. Work out f at each.")
def extremes_swapped(a, b, r):
    return _each(reference.circle_by_hand(a, b, r), lambda x, y, lam: (-x, -y, -lam))


@mistake("circle_by_hand", OTHER_SIGN)
def circle_multiplier_sign(a, b, r):
    return _each(reference.circle_by_hand(a, b, r), lambda x, y, lam: (x, y, -lam))


@mistake(
    "circle_by_hand",
    "The points are right, but λ is twice too large. What is the derivative of λx²?",
)
def circle_gradient_without_two(a, b, r):
    return _each(reference.circle_by_hand(a, b, r), lambda x, y, lam: (x, y, 2 * lam))


@mistake(
    "circle_by_hand",
    "Your points lie on x² + y² = r. The right-hand side is the square of the radius.",
)
def circle_radius_not_squared(a, b, r):
    return reference.circle_by_hand(a, b, r**0.5)


@mistake(
    "circle_by_hand",
    "x and y have changed places. Which coefficient of f belongs to which variable?",
)
def coordinates_swapped(a, b, r):
    return reference.circle_by_hand(b, a, r)


@mistake(
    "circle_by_hand",
    "The points are right, but the third number is the value of f. The task asks for λ there.",
)
def circle_value_for_multiplier(a, b, r):
    return _each(reference.circle_by_hand(a, b, r), lambda x, y, lam: (x, y, a * x + b * y))
