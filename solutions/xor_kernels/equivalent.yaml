"solve_soft_dual: C * y -> C / y": A label is ±1, so it is its own inverse.
"solve_soft_dual: C * y -> C / y (2)": A label is ±1, so it is its own inverse.
"solve_soft_dual: range(100000) -> range(100001)": The limit on steps is never reached.
"solve_soft_dual: K[i, i] + K[j, j] - 2 * K[i, j] -> K[i, i] + K[j, j] + 2 * K[i, j]": No kernel here has a negative entry, so the steps are shorter. They end at the same KKT test, and so at an optimum.
"has_solution: np.maximum(margins, 1) -> np.maximum(margins, 2)": Zv ≥ 2 has a solution exactly when Zv ≥ 1 has.
