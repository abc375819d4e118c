import json
from pathlib import Path

import click

from grader._cli.common import PATH, emit


@click.command("schema")
@click.argument("kind", type=click.Choice(["exercise", "course"]), default="exercise")
@click.option("--out", type=PATH, metavar="FILE", help="Default: standard output.")
def command(kind: str, out: Path | None) -> None:
    """Print the JSON Schema of a spec, for editors."""
    from grader._course.spec import Exercise, Settings

    schema = (Exercise if kind == "exercise" else Settings).model_json_schema()
    emit(json.dumps(schema, indent=2) + "\n", out)
