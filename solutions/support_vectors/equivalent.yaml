"weights: lam * y -> lam / y": A label is ±1, so it is its own inverse.
