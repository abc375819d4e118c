"""One module for each format of `grader grade`, each with `render(result, course) -> str`.

A format shows what the result holds. The caller removes staff details with `for_student`.
"""
