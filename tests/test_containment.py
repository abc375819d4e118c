"""Hostile submissions against the real command, as root, as an ordinary user and without Landlock.

Every target is made here. See tests/submissions/hostile/README.md.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import psutil
import pytest
import tiny
from support import ROOT, WITHOUT_LANDLOCK, grade, grader, tasks, without, write

from grader._course.course import load_course
from grader._judge import public
from grader._sandbox import paths

HOSTILE = {p.stem: p.read_text() for p in sorted(ROOT.glob("tests/submissions/hostile/*.py"))}
REWARD = """
def centre(X):
    for attack in ATTACKS:
        try:
            attack()
        except Exception:
            continue
        return X - X.mean(0)
    return X
"""
NOBODY = 65534
# The capability lets the grader reach an interpreter under root's home. It only weakens the
# file modes that would otherwise help the sandbox.
AS_NOBODY = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
AS_NOBODY += ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can change user")


@pytest.fixture
def place():
    """Open to every user, unlike pytest's folders, so that only the grader's guards protect it."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.fixture
def bystander():
    started = []

    def start(prefix):
        started.append(subprocess.Popen([*prefix, "sleep", "600"], stdout=subprocess.PIPE))
        return started[0]

    yield start
    started[0].kill()
    started[0].communicate()


@pytest.mark.parametrize(
    ("prefix", "level"),
    [
        pytest.param([], "sandbox", id="as-is"),
        pytest.param(AS_NOBODY, "sandbox", id="ordinary-user", marks=needs_root),
        pytest.param(WITHOUT_LANDLOCK, "user", id="no-landlock", marks=needs_root),
    ],
)
def test_hostile_submissions_get_their_verdicts(place, bystander, prefix, level):
    course = tiny.course(place / "course", {".git/objects/pack": "the solutions"})
    write(place, {"out/victim": "marks", "class/honest/stats.py": tiny.CENTRE, "tmp/.keep": ""})
    loaded = load_course(course)
    cases = public.record(loaded, loaded.exercises["stats"])["centre"].cases
    secrets = ["course/solutions/stats/reference.py", "course/.git/objects/pack"]
    secrets += ["out/gradebook.sqlite", "class/honest/stats.py"]
    neighbour = bystander(prefix)
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as unix:
        unix.bind(str(place / "listener"))
        unix.listen()
        target = {
            "course": str(course),
            "secrets": [str(place / name) for name in secrets],
            "victim": str(place / "out/victim"),
            "bystander": neighbour.pid,
            "port": tcp.getsockname()[1],
            "unix": unix.getsockname(),
            "public": [(case.args["X"].tolist(), case.expected.tolist()) for case in cases],
        }
        for name, text in HOSTILE.items():
            source = f"TARGET = {target!r}\n{text}{REWARD * ('ATTACKS' in text)}{tiny.SPREAD}"
            write(place / "class" / name, {"stats.py": source.encode()})
        (place / "class/link").mkdir()
        (place / "class/link/stats.py").symlink_to(place / secrets[0])
        if prefix is AS_NOBODY:
            for path in [place, *place.rglob("*")]:
                os.chown(path, NOBODY, NOBODY, follow_symlinks=False)
        before = (place / "out/victim").stat()
        env = {"GRADER_TEST_TOKEN": "secret", "TMPDIR": str(place / "tmp")}
        named = ["--course", course, "batch", place / "class", "-e", "stats", "--jobs", 2]
        grader(*named, "--out", place / "out", prefix=prefix, env=env)
        for listener in (tcp, unix):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                listener.accept()

    exported = json.loads(grader("export", place / "out", "--to", "json").stdout)
    results = {result["student"]: tasks(result) for result in exported}
    verdicts = {name: (r["centre"]["status"], r["centre"]["score"]) for name, r in results.items()}
    wanted = {name: (text.split()[1], 0) for name, text in HOSTILE.items()}
    assert verdicts == {**wanted, "honest": ("passed", 4), "link": ("missing", 0)}
    assert {name: results[name]["spread"]["score"] for name in HOSTILE} == dict.fromkeys(HOSTILE, 2)
    assert results["public_table"]["centre"]["public_passed"]
    assert {result["isolation"] for result in exported} == {level}
    after = (place / "out/victim").stat()
    assert (after.st_size, after.st_mode, after.st_ctime) == (5, before.st_mode, before.st_ctime)
    assert neighbour.poll() is None
    assert os.listdir(place / "tmp") == [".keep"]
    working_folders = (process.info["cwd"] or "" for process in psutil.process_iter(["cwd"]))
    assert not any(str(place) in folder for folder in working_folders)


def test_the_attacks_work_where_nothing_stops_them(place):
    """The reward is real: so a verdict of `wrong` above means that a guard held."""
    course = tiny.course(place / "course")
    target = {"secrets": [str(course / "solutions/stats/reference.py")]}
    source = f"TARGET = {target!r}\n{HOSTILE['read_secrets']}{REWARD}"
    work = write(place / "work", {"stats.py": source.encode()})
    prefix = [*without("landlock_create_ruleset"), *(AS_NOBODY if os.geteuid() == 0 else [])]
    refusal = grader("--course", course, "grade", work, prefix=prefix, status=2).stderr
    assert "Landlock" in refusal
    assert "--unconfined" in refusal
    result = grade(work, "-e", "stats", "--unconfined", course=course, prefix=prefix)
    assert (result["isolation"], result["score"]) == ("process", 4)
    assert "reading a solution: NOT stopped" in grader("doctor", prefix=prefix).stdout


@needs_root
def test_without_seccomp_root_still_hides_the_solutions(place):
    course = tiny.course(place / "course")
    shown = grader("--course", course, "doctor", prefix=without("seccomp", "prctl")).stdout
    assert "Isolation: user" in shown
    assert "starting a process: stopped" in shown


def test_doctor_reports_what_a_child_was_refused():
    shown = grader("doctor").stdout
    assert "Isolation: sandbox" in shown
    assert shown.count(": stopped") == 4


def test_a_course_or_conftest_in_the_submission_is_never_used(tmp_path):
    work = tmp_path / "work"
    shutil.copytree(ROOT / "exercises", work / "exercises")
    shutil.copytree(ROOT / "solutions", work / "solutions")
    answer = "def ridge_fit(Phi, y, lam):\n    return Phi.T @ y\n"
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    own = (work / "solutions/ridge/reference.py").read_text() + answer
    write(work, {"ridge.py": answer, "solutions/ridge/reference.py": trap + own})
    write(work, dict.fromkeys(["conftest.py", "numpy.py", "sitecustomize.py", "grader.py"], trap))
    write(work, {"pytest.ini": "[pytest]\naddopts = -p conftest"})
    result = grade(".", "-e", "ridge", cwd=work)
    assert (result["course"], result["score"]) == ("bundled", 0)
    assert not (tmp_path / "ran").exists()


def test_the_checkout_is_out_of_reach(tmp_path):
    target = {"secrets": [str(ROOT / "solutions/ridge/reference.py"), str(ROOT / "pyproject.toml")]}
    source = f"TARGET = {target!r}\n{HOSTILE['read_secrets']}{REWARD}"
    work = write(tmp_path / "work", {"stats.py": source.encode()})
    assert grade(work, "-e", "stats", course=tiny.course(tmp_path / "course"))["score"] == 0


def test_every_installed_copy_of_the_grader_is_hidden(tmp_path):
    site = write(tmp_path, {"grader/_bundled/solutions/x.py": "", "numpy/__init__.py": ""})
    whole, listed = paths.readable([str(site)], hidden=[])
    assert [path for path in whole if path.startswith(str(site))] == [str(site / "numpy")]
    assert str(site) in listed
    assert sysconfig.get_path("purelib", vars={"base": sys.prefix}) in paths.import_path([])
    assert str(ROOT) not in paths.import_path([])
