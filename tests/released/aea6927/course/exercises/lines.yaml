format: 1
id: lines
title: Lines
statement: Fit $y = ax + b$ to points.
conventions: [Each row is a point.]
tasks:
  - id: centre
    points: 4
    summary: Subtract each column's mean.
    args: {X: "float[n, d]"}
    returns: "float[n, d]"
    hints: [Each column of the result sums to 0.]
    groups:
      - {id: tall, title: tall matrices, weight: 3, cases: 2}
      - {id: wide, title: wide matrices, cases: 2, sizes: {n: [3, 4], d: [6, 8]}}
  - id: fit_line
    points: 3
    summary: The line of least squares.
    args: {x: "float[n]", y: "float[n]"}
    returns: {slope: float, intercept: float}
    forbid: [numpy.linalg.lstsq]
  - id: normal
    points: 2
    summary: The unit vector a quarter turn anticlockwise from v.
    args: {v: "float[2]"}
    returns: "float[2]"
