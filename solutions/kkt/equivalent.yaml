"kkt_cases: m + 1 -> m + 2": There is no set of m + 1 among m constraints, so the extra size adds nothing.
