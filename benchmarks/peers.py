"""The usual ways to grade: one process per submission, here with 20 cases of one function."""

import sys
from pathlib import Path

_CASE = """
import numpy as np
from ridge import ridge_fit


def check(seed):
    rng = np.random.default_rng(seed)
    Phi, y, lam = rng.standard_normal((12, 4)), rng.standard_normal(12), rng.uniform(2, 6)
    expected = np.linalg.solve(Phi.T @ Phi + lam * np.eye(4), Phi.T @ y)
    assert np.allclose(ridge_fit(Phi, y, lam), expected)
"""
_PYTEST = """
import pytest


@pytest.mark.parametrize("seed", range(20))
def test_ridge_fit(seed):
    check(seed)
"""
_GRADESCOPE = """
import unittest

from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

tests = {f"test_{seed}": weight(1)(lambda self, seed=seed: check(seed)) for seed in range(20)}
suite = unittest.defaultTestLoader.loadTestsFromTestCase(type("Ridge", (unittest.TestCase,), tests))
sys.exit(not JSONTestRunner().run(suite).wasSuccessful())
"""


def commands(folder: Path) -> dict[str, list[str]]:
    """Each is run in a student's folder, and exits 1 if a case fails."""
    folder.mkdir()
    (folder / "test_ridge.py").write_text(_CASE + _PYTEST)
    (folder / "run.py").write_text(f"import sys\nsys.path.insert(0, '')\n{_CASE}{_GRADESCOPE}")
    return {
        "pytest": [sys.executable, "-m", "pytest", "-q", str(folder / "test_ridge.py")],
        "gradescope-utils": [sys.executable, str(folder / "run.py")],
    }
