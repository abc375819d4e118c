format: 1
id: kkt
title: Inequalities and the KKT conditions
statement: |
  An inequality leaves a whole region to search:

  $$\min_x f(x) \quad \text{subject to} \quad h_i(x) \le 0, \quad i = 1, \dots, m.$$

  ## Two possibilities for each constraint

  Take one constraint, and ask where the minimum lies.

  - **Inside**, where $h(x) < 0$. The constraint is *inactive*: nearby it forbids nothing, so
    $\nabla f = 0$. That is $\nabla f + \lambda \nabla h = 0$ with $\lambda = 0$.
  - **On the boundary**, where $h(x) = 0$. The constraint is *active* and acts as an equality, so
    $\nabla f + \lambda \nabla h = 0$. But now the sign matters. $\nabla h$ points out of the
    region. If $\lambda$ were negative, $\nabla f$ would point out too, and a step inwards would
    lower $f$. So $\lambda \ge 0$.

  Either way, $\lambda h(x) = 0$. With $L = f + \sum_i \lambda_i h_i$ this gives the four
  **Karush–Kuhn–Tucker (KKT) conditions**:

  | Condition | Its name in your code | It says |
  |---|---|---|
  | stationarity | `"stationarity"` | $\nabla f(x) + \sum_i \lambda_i \nabla h_i(x) = 0$ |
  | primal feasibility | `"primal"` | $h_i(x) \le 0$ for every $i$ |
  | dual feasibility | `"dual"` | $\lambda_i \ge 0$ for every $i$ |
  | complementary slackness | `"slackness"` | $\lambda_i h_i(x) = 0$ for every $i$ |

  When $f$ is convex and the constraints are linear, every minimum meets them, and whatever meets
  them is a minimum. To see the second half, let $(x, \lambda)$ meet them and let $z$ be feasible:

  $$f(z) \ge L(z, \lambda) \ge L(x, \lambda) = f(x).$$

  The first step holds because each $\lambda_i h_i(z) \le 0$, the second because a convex function
  is least where its gradient vanishes, and the third by slackness.

  ## Solving by cases

  You do not know in advance which constraints are active, so try every **active set**. Treat its
  constraints as equalities, give the others $\lambda_i = 0$, and solve as in the last exercise.
  Stationarity and slackness then hold by construction. The case that is also primal and dual
  feasible is the optimum.

  In a quadratic programme, $f(x) = \frac{1}{2} x^\top Q x + c^\top x$ and the constraints are
  $Gx \le h$. The vector $h$ holds the bounds, so the constraint functions are the entries of
  $Gx - h$. If $G_S$ and $h_S$ keep the rows in the active set $S$, that case is

  $$Qx + c + G_S^\top \lambda_S = 0, \qquad G_S x = h_S.$$

  When the rows of $G_S$ are linearly dependent (two parallel lines, or three lines in a plane)
  this has no solution or many. Leave such a set out: a smaller one finds the optimum. There are
  $2^m$ sets, so the method suits only small problems. Real solvers search them more cleverly.

  ## Worked example

  Minimise $(x - 1)^2 + (y - 3)^2$ subject to $x + y - 2 \le 0$ and $x - y \le 0$. Stationarity says

  $$2(x - 1) + \lambda_1 + \lambda_2 = 0, \qquad 2(y - 3) + \lambda_1 - \lambda_2 = 0.$$

  Suppose that only the first constraint is active. Then $\lambda_2 = 0$, so
  $x = 1 - \lambda_1/2$ and $y = 3 - \lambda_1/2$, and $x + y = 2$ gives $\lambda_1 = 2$. The point
  $(0, 2)$ satisfies the second constraint too, and no multiplier is negative. The other cases go
  the same way. Python counts the constraints from 0.

  | Active | Key | $(x, y)$ | $(\lambda_1, \lambda_2)$ | Breaks |
  |---|---|---|---|---|
  | none | `()` | $(1, 3)$ | $(0, 0)$ | primal |
  | first | `(0,)` | $(0, 2)$ | $(2, 0)$ | nothing: the optimum |
  | second | `(1,)` | $(2, 2)$ | $(0, -2)$ | primal, dual |
  | both | `(0, 1)` | $(1, 1)$ | $(2, -2)$ | dual |

  The corner $(1, 1)$ is feasible, yet it is not the optimum. Its negative $\lambda_2$ says that
  $f$ falls if you let go of the second constraint.

  As a quadratic programme, and without its constant 10, this problem has $Q = 2I$, $c = (-2, -6)$,
  rows $(1, 1)$ and $(1, -1)$ in $G$, and $h = (2, 0)$.
conventions:
  - A quadratic programme minimises ½xᵀQx + cᵀx subject to Gx ≤ h, one constraint in each row.
  - Q is symmetric and positive definite. Vectors are flat float arrays.
  - "The Lagrangian adds: L = ½xᵀQx + cᵀx + λᵀ(Gx − h), with λ ≥ 0."
  - "An active set is a sorted tuple of row indices, from 0: (), (0,), (1,), (0, 1)."
tasks:
  - id: kkt_violations
    points: 3
    summary: Return the names of the KKT conditions that (x, λ) breaks.
    details: >-
      The names are "stationarity", "primal", "dual" and "slackness". A condition is broken when
      any one of its entries is off by more than tol. At the optimum the result is set().
    args:
      Q: "float[d, d]"
      c: "float[d]"
      G: "float[m, d]"
      h: "float[m]"
      x: "float[d]"
      lam: "float[m]"
      tol: {type: float, default: 1.0e-6}
    returns: {type: set, doc: The names of the broken conditions.}
    groups:
      - {id: single, title: at most one broken condition, cases: 10}
      - {id: several, title: several broken conditions, cases: 10}
      - {id: tolerance, title: errors below and above tol, cases: 10}
    hints:
      - Two vectors tell you nearly everything. They are the gradient of L, and Gx − h.
      - Two conditions are equations, which can be off on either side. Two are inequalities.
      - Slackness is one equation for each constraint. In a sum, their errors could cancel.

  - id: kkt_cases
    points: 4
    summary: Solve the problem once for each active set.
    details: >-
      The constraints in the set hold as equalities, and the others have λᵢ = 0. Keep every case,
      feasible or not, and include the empty set. Leave out only a set whose rows of G are linearly
      dependent. Test for that with np.linalg.matrix_rank, because np.linalg.solve often does not
      raise on such a system.
    args:
      Q: "float[d, d]"
      c: "float[d]"
      G: "float[m, d]"
      h: "float[m]"
    returns: {type: dict, doc: "From each active set to (x, lam), of lengths d and m."}
    uses: [lagrange.solve_equality_qp]
    groups:
      - {id: independent, title: independent constraints, weight: 2}
      - {id: many, title: more constraints than variables, cases: 2}
      - {id: dependent, title: parallel and dependent constraints, weight: 0.5, cases: 2}
      # A test of its own, because solving a singular system gives noise that matches no mistake.
      - {id: left_out, title: a further problem with dependent constraints, weight: 0.5, cases: 0}
    # A general solver at its default settings is a right answer too.
    tolerance: 0.01
    absolute_tolerance: 0.005
    time_limit: 10
    hints:
      - itertools.combinations(range(m), k) gives the sorted tuples of size k. Start at k = 0.
      - G[list(active)] picks the rows. With a tuple, NumPy would read a row and a column.
      - Each case is an equality problem. Put its multipliers into m zeros, at the active places.
      - Treat the empty set apart if need be. It has no rank to test, and no constraint.
      - Multipliers near 1e15 come from a singular system. Test the rank before you solve.

  - id: solve_qp
    points: 3
    summary: Minimise ½xᵀQx + cᵀx subject to Gx ≤ h.
    details: The problem is feasible, and both x and λ are unique.
    args:
      Q: "float[d, d]"
      c: "float[d]"
      G: "float[m, d]"
      h: "float[m]"
    returns:
      x: {type: "float[d]", doc: The minimiser.}
      lam: {type: "float[m]", doc: "Its multipliers, with 0 for an inactive constraint."}
    uses: [kkt_violations, kkt_cases]
    groups:
      - {id: ordinary, title: at most one active constraint, cases: 5}
      - {id: corner, title: several active constraints, cases: 4}
      - {id: box, title: upper and lower bounds, cases: 2}
    tolerance: 0.01
    absolute_tolerance: 0.005
    time_limit: 10
    hints:
      - One of the cases is the optimum. What is true of it, and of no other?
      - Being feasible is not enough. See the corner in the worked example.

  - id: cases_by_hand
    points: 4
    summary: Work out all four cases of a problem with two inequalities.
    details: >-
      For each active set give ((x, y), (λ₁, λ₂), broken), with L = f + λ₁h₁ + λ₂h₂. The key (0,)
      means that only h₁ is active. broken is the set of conditions that the case breaks:
      {"primal"}, {"dual"}, {"primal", "dual"}, or set() for the optimum. Three correct decimals
      are enough, and each case earns its own point.
    by_hand:
      problem: >-
        Minimise f(x, y) = (x − {p})² + (y − {q})² subject to h₁ = x + y − {c} ≤ 0 and
        h₂ = {a}·x − {b}·y − {d} ≤ 0.
      numbers:
        p: [1, 2, 3, 4, 5, 6, 7]
        q: [1, 2, 3, 4, 5, 6]
        c: [3, 4, 5, 6, 7, 8, 9]
        a: [1, 2, 3]
        b: [1, 2, 3]
        d: [1, 2, 3, 4, 5, 6]
      # Line by line: the normals are not perpendicular, and their squared lengths divide 10; the
      # corner is whole; its multipliers are halves; then no ties, in h₁, h₂ and those multipliers.
      where: >-
        a * b in (2, 3)
        and (b * c + d) % (a + b) == 0
        and 4 * (p - q + c - 2 * (b * c + d) // (a + b)) % (a + b) == 0
        and p + q != c
        and a * p - b * q != d
        and (a + b) * (p - q + c) != 2 * (b * c + d)
        and (a * a + b * b) * (p + q - c) != (a - b) * (a * p - b * q - d)
      form: |
        {
            (): ((0.0, 0.0), (0.0, 0.0), set()),
            (0,): ((0.0, 0.0), (0.0, 0.0), set()),
            (1,): ((0.0, 0.0), (0.0, 0.0), set()),
            (0, 1): ((0.0, 0.0), (0.0, 0.0), set()),
        }
    groups:
      - {id: neither, title: no active constraint, key: []}
      - {id: first, title: only the first constraint active, key: [0]}
      - {id: second, title: only the second constraint active, key: [1]}
      - {id: both, title: both constraints active, key: [0, 1]}
    tolerance: 0
    absolute_tolerance: 0.001
    hints:
      - Write the two stationarity equations once. Each case adds two more, each hᵢ = 0 or λᵢ = 0.
      - With both active, the two lines give the point. Stationarity then gives the multipliers.
      - Test each point against its inactive constraints. Exactly one case breaks nothing.
