"""The grader as users install it, from a wheel or a git URL, and run outside the checkout."""

import csv
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest
from support import ROOT

TRACKED = ["grader", "exercises", "solutions", "templates"]
THIEF = """
def ridge_fit(Phi, y, lam):
    scope = {{}}
    exec(open({path!r}).read(), scope)
    return scope["ridge_fit"](Phi, y, lam)
"""


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def scores(folder):
    with (folder / "grades.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    return {row["student"]: float(row["score"]) / float(row["max_score"]) for row in rows}


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_grades_a_class(tmp_path, origin):
    source = tmp_path / "source"
    for name in TRACKED:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    if origin == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", cwd=source)
        (target,) = source.glob("dist/*.whl")
    else:
        run("git", "init", cwd=source)
        run("git", "add", ".", cwd=source)
        run("git", "-c", "user.name=a", "-c", "user.email=a@b", "commit", "-m", "c", cwd=source)
        target = f"git+{source.as_uri()}"
    home = tmp_path / "venv"
    venv.create(home, symlinks=True)
    (site,) = home.glob("lib/python*/site-packages")
    # The dependencies are borrowed, which saves downloading them. The checkout is not.
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    install = ["-m", "pip", "install", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    run(home / "bin/python", *install, target, cwd=tmp_path)
    shutil.rmtree(source)

    grader, work = home / "bin/grader", shutil.copytree(ROOT / "examples/class", tmp_path / "class")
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
