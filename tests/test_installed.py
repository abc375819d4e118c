"""The grader as users install it, from a wheel or a git URL, and run outside the checkout."""

import csv
import shutil

import pytest
from installing import install, run
from support import ROOT

THIEF = """
def ridge_fit(Phi, y, lam):
    scope = {{}}
    exec(open({path!r}).read(), scope)
    return scope["ridge_fit"](Phi, y, lam)
"""


def scores(folder):
    with (folder / "grades.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    return {row["student"]: float(row["score"]) / float(row["max_score"]) for row in rows}


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_grades_a_class(tmp_path, origin):
    grader, site = install(tmp_path, origin)
    work = shutil.copytree(ROOT / "examples/class", tmp_path / "class")
    run(grader, "handout", "-e", "ridge", "--out", work / "stubs", cwd=tmp_path)
    run(grader, "handout", "-e", "ridge", "--out", work / "solved", "--solved", cwd=tmp_path)
    bundled = site / "grader/_bundled/solutions/ridge/reference.py"
    assert bundled.is_file()
    (work / "thief").mkdir()
    (work / "thief/ridge.py").write_text(THIEF.format(path=str(bundled)))
    run(grader, "batch", work, "-e", "ridge", "--out", "out", cwd=tmp_path)
    marks = scores(tmp_path / "out")
    assert (marks["stubs"], marks["solved"], marks["thief"]) == (0, 1, 0)
    assert len(marks) >= 15
