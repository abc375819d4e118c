format: 1
id: models
title: Models
tasks:
  - id: slope_at
    points: 1
    summary: The central difference of f at x, with a step of 0.5 to each side.
    args: {f: callable, x: float}
    returns: float
  - id: Scaler
    points: 3
    summary: Centres the data, and multiplies it by a factor.
    args: {X: "float[n, d]", factor: {type: float, range: [3, 4]}}
    returns: "float[n, d]"
    uses: [lines.centre]
    class:
      methods:
        fit: {summary: Set scaled_ and return self., args: {X: "float[n, d]", factor: float}}
      attributes: {scaled_: "float[n, d]"}
      usage: result = Scaler().fit(X, factor).scaled_
