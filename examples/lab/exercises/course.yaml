format: 1
title: Machine learning lab
edition: Spring 2027
libraries: [numpy, scipy, pandas]
macros: {R: '\mathbb{R}', norm: '\lVert #1 \rVert'}
timezone: Europe/Berlin
late: {grace_minutes: 15, penalty_per_day: 10}
assignments:
  sheet3: {title: Sheet 3, exercises: [housing], due: 2027-03-02 23:59}
