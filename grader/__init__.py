"""Auto-graded exercises for the mathematics of machine learning.

The public surface is the `grader` command and `grader.authoring`. Every module whose name starts
with an underscore is private.
"""

__version__ = "0.2.0"
