# The stored course has a suite, which only the judge runs.
collect_ignore = ["aea6927"]
