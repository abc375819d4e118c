"""The public checks that students run themselves, from a folder or inside a notebook.

They see only recorded values and the student's own code, and need NumPy alone.
"""
