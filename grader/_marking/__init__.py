"""The pages of `grader mark`, on which staff make their decisions."""
