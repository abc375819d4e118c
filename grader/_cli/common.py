"""Options and steps that several commands share."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from grader._course.location import BUNDLED, is_course, lies_in_work

if TYPE_CHECKING:
    from grader._course.course import Course
    from grader._course.spec import Exercise

Command = TypeVar("Command", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)

unconfined_option = click.option(
    "--unconfined", is_flag=True, help="Go ahead even where student code cannot be confined."
)
jobs_option = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, 1024),
    metavar="N",
    default=lambda: (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    ),
    help="Processes to use. Default: one per core.",
)


def selection_options(command: Command) -> Command:
    """Adds `exercise_ids` and `assignments`, for `Course.select`."""
    exercise = click.option(
        "-e", "--exercise", "exercise_ids", multiple=True, metavar="ID", help="Repeatable."
    )
    assignment = click.option(
        "-a", "--assignment", "assignments", multiple=True, metavar="NAME", help="Repeatable."
    )
    return exercise(assignment(command))


def say(message: str) -> None:
    """Progress and notices go to standard error; only results go to standard output."""
    click.echo(message, err=True)


def course_root(work: Path | None = None) -> Path:
    """The course to use. `work` is what is being graded, if anything."""
    named: Path | None = click.get_current_context().find_root().params["course"]
    if named:
        return named
    here = Path.cwd()
    if not is_course(here) or here.resolve() == BUNDLED:
        return BUNDLED
    if work and lies_in_work(here, work):
        say("The course in this folder lies in the work being graded. To trust it: --course .")
        return BUNDLED
    return here


def open_course(root: Path) -> Course:
    from grader._course.course import load_course

    course = load_course(root)
    say(f"Course: {course.settings.title} ({'bundled' if course.root == BUNDLED else course.root})")
    return course


def warn_if_public(course: Course, exercises: list[Exercise]) -> None:
    if public := course.public_answers(exercises):
        names = ", ".join(public) if len(public) <= 3 else f"{len(public)} of these exercises"
        say(f"The answers to {names} are public: they ship with mlgrader.")


def emit(text: str, out: Path | None) -> None:
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(text, encoding="utf-8", newline="")
    else:
        click.echo(text, nl=False)
