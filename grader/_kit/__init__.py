"""What the judge, the sandbox and the handouts share: loading, calling, comparing, diagnosing.

Each handout carries a copy of this package, so it imports only the standard library, NumPy and,
by relative imports, itself. It must hold nothing secret.
"""
