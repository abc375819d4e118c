format: 1
title: Straight lines
libraries: [numpy]
forbid: [numpy.polyfit]
timezone: Europe/Berlin
late: {grace_minutes: 15, penalty_per_day: 10, cap: 50}
assignments:
  hw1: {title: Homework 1, exercises: [lines, models, paper], due: 2026-03-02 23:59}
