"""Hands in each mutant of a reference, and lists those that still get full marks."""

from dataclasses import replace

import yaml

from grader._course.course import Course
from grader._course.starter import read_source, read_starter
from grader._errors import InputError
from grader._judge.judge import Judge
from grader._judge.options import Options
from grader._judge.starting import start_judge
from grader._verify.mutants import mutants
from grader._verify.proof import Report
from grader._verify.samples import Samples

EQUIVALENT = "equivalent.yaml"
_PATIENCE = 20  # times the reference's CPU time; some mutants never end


def mutate(course: Course, options: Options, exercise_id: str) -> Report:
    path = course.solutions / exercise_id / "reference.py"
    excuses, report = _excuses(course, exercise_id), Report()
    exercise = course.exercises[exercise_id]
    if not exercise.automatic:
        return report
    try:
        source = read_source(path)[0]
        hidden = read_starter(path, exercise).hidden if exercise.starter else None
    except InputError:
        return report  # the proof says why
    with start_judge(course, options) as judge:
        if not _passes(judge, exercise_id, source):
            return report  # the proof says why
        attempts = judge.attempts
    tasks = [
        task.model_copy(update={"time_limit": 1 + _PATIENCE * attempts[task.id].seconds})
        for task in exercise.automatic
    ]
    exercises = {**course.exercises, exercise_id: exercise.model_copy(update={"tasks": tasks})}
    with start_judge(replace(course, exercises=exercises), options) as judge:
        for label, line, mutant in mutants(source):
            if hidden is not None and line not in hidden:  # students do not write the given code
                continue
            if not _passes(judge, exercise_id, mutant):
                report.killed += 1
            elif excuses.pop(label, None):
                report.equivalent.append(label)
            else:
                report.survivors.append(f"{path}:{line}: {label}")
    for label in excuses:
        report.faults[f"{path.with_name(EQUIVALENT)}: no survivor is {label!r}. Remove it."] = [0]
    return report


def _passes(judge: Judge, exercise_id: str, source: str) -> bool:
    samples = Samples(judge.fixtures(exercise_id), "student 0")
    source += "\n" + "".join(map(samples.handed_in, judge.course.exercises[exercise_id].automatic))
    result = judge.grade(samples.submission(source), [exercise_id], "")
    return all(task.earned or task.manual for _, task in result.tasks())


def _excuses(course: Course, exercise_id: str) -> dict[str, str]:
    path = course.solutions / exercise_id / EQUIVALENT
    try:
        excuses = yaml.safe_load(path.read_bytes()) if path.exists() else None
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(excuses or {}, dict):
        raise InputError(f'{path} must hold lines of the form "<mutant>": why it is equivalent.')
    return excuses or {}
