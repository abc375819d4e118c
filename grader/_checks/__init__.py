"""Checks one task on given cases through a given caller, for the judge and for `check.py` alike.

Each handout carries a copy of this package, so it imports only the standard library, NumPy and,
by relative imports, itself. It must hold nothing secret.
"""
