"""The libraries that a spec's types need, such as pandas for a `frame`."""

from grader._checks.values.notation import SHAPED, Type, parse_type
from grader._course.reading import SpecFile
from grader._course.spec import Exercise, Settings, Task


def _result_types(task: Task) -> list[Type]:
    """Of all that the task's code hands back."""
    values = [*task.returns.values(), *(method.returns for method in task.methods.values())]
    values += task.class_.attributes.values() if task.class_ else ()
    return [parse_type(value.type) for value in values if value]


def promises_arrays(task: Task) -> bool:
    """Whether none of its results can be or hold a table."""
    return all(each.base in SHAPED for each in _result_types(task))


def needed_by(task: Task) -> dict[str, str]:
    """Each module, with a type that needs it."""
    given = [
        *task.args.values(),
        *(v for each in task.methods.values() for v in each.args.values()),
    ]
    types = [*(parse_type(value.type) for value in given), *_result_types(task)]
    return {each.adapter.library: each.base for each in types if each.adapter.library}


def check_listed(file: SpecFile, exercise: Exercise, settings: Settings) -> None:
    for index, task in enumerate(exercise.tasks):
        for module, base in needed_by(task).items():
            if (name := module.partition(".")[0]) not in settings.libraries:
                advice = f"Add {name} to `libraries` in exercises/course.yaml"
                file.fault(["tasks", index], f"the type {base} needs {name}. {advice}")
