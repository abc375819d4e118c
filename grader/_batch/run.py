"""One batch. The judge is imported only if there is something to grade."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from grader._batch.enrolment import Cohort, check_student_ids
from grader._gradebook.writer import Enrolment, Writer
from grader._submission.files import read_members

Plan = dict[str, tuple[str, ...]]  # the exercises to grade, by student
MAX_FILE_FLAGS = 5


@dataclass(frozen=True)
class Means:
    """Where and how to grade."""

    processes: int
    cluster: str | None
    unconfined: bool
    hidden: tuple[Path, ...]


def survey(cohort: Cohort) -> list[Enrolment]:
    """Reads every submission and keeps none: a damaged download stops before anything changes."""
    students = [Enrolment(s, person.name, person.aliases) for s, person in cohort.absent.items()]
    for entry in cohort.entries.values():
        submission = read_members(entry.members)
        refused = [f"{name} was not read: {why}." for name, why in submission.refused.items()]
        flags = [*entry.flags, *filter(None, [submission.problem]), *refused[:MAX_FILE_FLAGS]]
        digest = submission.digest()
        students.append(
            Enrolment(
                entry.student, entry.name, entry.aliases, digest, entry.time, flags, entry.team
            )
        )
    return students


def grade_outdated(book: Writer, cohort: Cohort, means: Means) -> Plan:
    plan = {student: todo for student in cohort.entries if (todo := book.outdated(student))}
    if plan:
        _grade(book, cohort, plan, means)
    book.finish(check_student_ids(cohort, book.student_ids()))
    return plan


def _grade(book: Writer, cohort: Cohort, plan: Plan, means: Means) -> None:
    from grader._course.course import load_course
    from grader._judge.options import Options
    from grader._judge.pool import Job, grade_all

    course = load_course(book.course_root)
    options = Options(pictures="failed", unconfined=means.unconfined, hidden=means.hidden)
    jobs = (
        Job(student, read_members(cohort.entries[student].members), exercise_ids)
        for student, exercise_ids in plan.items()
    )
    if means.cluster:
        from grader._batch.cluster import grade_on_cluster

        graded = grade_on_cluster(course, jobs, options, means.cluster)
    else:
        graded = grade_all(course, jobs, options, min(means.processes, len(plan)))
    with _progress(len(plan)) as advance:
        for job, result in graded:
            book.record(job.student, job.submission, result)
            advance()


@contextmanager
def _progress(total: int) -> Iterator[Callable[[], None]]:
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), refresh_per_second=4) as bar:
        task = bar.add_task("Grading", total=total)
        yield lambda: bar.advance(task)
