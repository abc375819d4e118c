"dual_objective: lam * y -> lam / y": A label is ±1, so it is its own inverse.
"solve_dual: range(100000) -> range(100001)": The limit on steps is never reached on separable data of this size.
