"""python -m benchmarks [speed] [imports] [scale] [term] [overload] [release]"""

import csv
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks import peers
from benchmarks.made_up import is_wrong, write_assignment, write_class
from benchmarks.made_up_term import term_totals, write_term
from benchmarks.running import GRADER, full_marks, peak_megabytes, seconds
from grader._course.location import BUNDLED

CLASS = 300
ROUNDS = 5
ASSIGNMENTS = 10


def batch(work: Path, jobs: int, *course: object, fresh: bool = True) -> tuple[object, ...]:
    out = work.with_suffix(".out")
    if fresh:
        shutil.rmtree(out, ignore_errors=True)
    return GRADER, *course, "batch", work, "-e", "ridge", "--jobs", jobs, "--out", out


def check_grades(work: Path, size: int, all_right: bool = False) -> None:
    wanted = {number: all_right or not is_wrong(number) for number in range(size)}
    if full_marks(work.with_suffix(".out")) != wanted:
        raise SystemExit(f"The grades of {work.name} are wrong.")


def speed(place: Path) -> None:
    """Each round gives the peers a fifth of the class, so that drift touches all alike."""
    work, commands = write_class(place / "class", CLASS), peers.commands(place / "peers")
    students = sorted(work.iterdir())
    runs: dict[str, list[float]] = {}

    def note(name: str, value: float) -> None:
        runs.setdefault(name, []).append(value)

    for start in range(ROUNDS):
        for name, command in commands.items():
            share = [shutil.copytree(s, place / name / s.name) for s in students[start::ROUNDS]]
            times = [seconds(*command, cwd=s, status=is_wrong(int(s.name))) for s in share]
            note(name, sum(times) / len(times))
        for jobs in (2, 1):
            note(f"batch --jobs {jobs}", seconds(*batch(work, jobs)) / CLASS)
            check_grades(work, CLASS)
        note("batch again", seconds(*batch(work, 1, fresh=False)) / CLASS)
        note("grade", sum(seconds(GRADER, "grade", s, "-e", "ridge") for s in students[:6]) / 6)
        note("--help", median(seconds(GRADER, "--help") for _ in range(5)))
    cost = {name: median(values) for name, values in runs.items()}
    for name, value in cost.items():
        spread = f"{1000 * min(runs[name]):.1f} to {1000 * max(runs[name]):.1f}"
        ratio = f"{value / cost['pytest']:.3f} of pytest, or {cost['pytest'] / value:.1f}x as fast"
        print(f"{name:18} {1000 * value:7.1f} ms ({spread}): {ratio}")
    print(f"two jobs: {cost['batch --jobs 1'] / cost['batch --jobs 2']:.2f}x as fast as one")
    print(f"a rerun: {cost['batch --jobs 1'] / cost['batch again']:.1f}x as fast as the first")


def imports(place: Path) -> None:
    listing = place / "course"
    for part in ("exercises", "solutions"):
        shutil.copytree(BUNDLED / part, listing / part)
    settings = listing / "exercises" / "course.yaml"
    settings.write_text(
        settings.read_text("utf-8").replace("scipy]", "scipy, matplotlib]"), "utf-8"
    )
    plain = seconds(*batch(write_class(place / "plain", CLASS), 1))
    for number, (module, course) in enumerate(
        [
            ("scipy.optimize", BUNDLED),
            ("matplotlib.pyplot", BUNDLED),
            ("matplotlib.pyplot", listing),
        ]
    ):
        work = write_class(place / f"imports{number}", CLASS, imports=f"import {module}")
        extra = (seconds(*batch(work, 1, "--course", course)) - plain) / CLASS
        check_grades(work, CLASS)
        alone = [seconds(sys.executable, "-c", f"import {name}") for name in ("numpy", module) * 2]
        name = f"{module}{', listed by the course' * (course == listing)}"
        print(f"{name}: {1000 * extra:+.1f} ms each, of {1000 * (alone[3] - alone[2]):.0f} ms")


def scale(place: Path) -> None:
    costs = []
    for size in (1000, 10_000):
        work = write_class(place / f"class{size}", size)
        out = work.with_suffix(".out")
        print(f"{size} submissions: batch peaks at {peak_megabytes(*batch(work, 2)):.0f} MB")
        cost = {"batch": seconds(*batch(work, 2))}
        check_grades(work, size)
        cost["report"] = seconds(GRADER, "report", out)
        cost["export"] = seconds(GRADER, "export", out, "--to", "json")
        cost["similar"] = seconds(GRADER, "similar", out)
        costs.append({name: 1000 * value / size for name, value in cost.items()})
    for name, small in costs[0].items():
        print(f"{name}: {small:.2f} ms each at 1,000, {costs[1][name]:.2f} ms at 10,000")


def term(place: Path) -> None:
    costs = []
    for size in (1000, 10_000):
        folders = write_term(place / f"term{size}", size, ASSIGNMENTS)
        options = ("--drop-lowest", 1, "--pass-at", 50, "--out", out := place / "term.csv")
        took = median(seconds(GRADER, "term", *folders, *options) for _ in range(3))
        with out.open(encoding="utf-8", newline="") as file:
            totals = {row["student"]: float(row["score"]) for row in csv.DictReader(file)}
        if totals != term_totals(size, ASSIGNMENTS):
            raise SystemExit(f"The totals of {size} students are wrong.")
        costs.append(f"{took:.1f} s for {size:,} students, or {1000 * took / size:.2f} ms each")
    print(f"term over {ASSIGNMENTS} assignments: {'; '.join(costs)}")


def overload(place: Path) -> None:
    cores = len(os.sched_getaffinity(0))
    work = write_class(place / "right", 1000, all_right=True)
    # Linux may share time out by session, and would then count all the loops as one.
    loop = [sys.executable, "-c", "while True: pass"]
    load = [subprocess.Popen(loop, start_new_session=True) for _ in range(4 * cores)]
    try:
        took = seconds(*batch(work, cores))
    finally:
        for process in load:
            process.kill()
    check_grades(work, 1000, all_right=True)
    print(f"1,000 right submissions got full marks beside {len(load)} busy loops, in {took:.0f} s")


def release(place: Path) -> None:
    """The regression assignment, in turns with the `grader` command that $OTHER_GRADER names."""
    work = write_assignment(place / "class", CLASS // 2, "regression")
    runs: dict[str, list[float]] = {GRADER: [], os.environ["OTHER_GRADER"]: []}
    grades = set()
    for turn in range(ROUNDS):
        for command in list(runs)[:: 1 if turn % 2 else -1]:
            shutil.rmtree(out := place / "out", ignore_errors=True)
            options = ("-a", "regression", "--jobs", 1, "--out", out)
            took = seconds(command, "batch", work, *options, cwd=place)
            runs[command].append(1000 * took / (CLASS // 2))
            grades.add((out / "grades.csv").read_bytes())
    for command, times in runs.items():
        print(f"{command}: {median(times):.1f} ms each ({min(times):.1f} to {max(times):.1f})")
    print(f"The grades {'are the same' if len(grades) == 1 else 'differ'}.")


BENCHMARKS = {each.__name__: each for each in (speed, imports, scale, term, overload, release)}

if not set(sys.argv[1:]) <= BENCHMARKS.keys():
    raise SystemExit(__doc__)
for chosen in sys.argv[1:] or ["speed"]:
    with tempfile.TemporaryDirectory() as folder:
        BENCHMARKS[chosen](Path(folder))
