format: 1
id: paper
title: On paper
tasks:
  - id: crossings
    points: 2
    summary: Where a line meets the axes.
    absolute_tolerance: 0.005
    by_hand:
      problem: Where does y = {a}·x + {b} meet the axes?
      numbers:
        a: [2, 3, 4, 5, 6, 7, 8, 9]
        b: [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
      where: a != b
      form: '{"x": 0.0, "y": 0.0}'
    groups:
      - {id: x, title: the x axis, key: x}
      - {id: y, title: the y axis, key: y}
