"""Runs check.py, and reports in the form that the CI service reads.

Usage: python .ci/public_checks.py github|gitlab
"""

import json
import os
import re
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

CAVEAT = "These are the public checks. The marks come from hidden tests."
WRITTEN = "Staff mark the written answers ({:g} points), which stay out of the automatic total."
ANNOTATIONS = 10  # GitHub drops a step's further ones
MESSAGE_LENGTH = 3000
SUMMARY_BYTES = 1_000_000


def run_checks(folder):
    """The tasks as check.py reports them, with text that is safe to embed."""
    # Until the token comes again, GitHub takes nothing that is printed for a command.
    token = secrets.token_hex() if os.environ.get("GITHUB_ACTIONS") else None
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "checks.json")
        if token:
            print(f"::stop-commands::{token}", flush=True)
        subprocess.run([sys.executable, "check.py", "--json", report], cwd=folder, check=False)
        if token:
            print(f"\n::{token}::", flush=True)
        if not report.is_file():
            sys.exit("check.py wrote no report. Restore it and _checks/ from the handout.")
        tasks = json.loads(report.read_text(encoding="utf-8"))["tasks"]
    for task in tasks:
        task["name"] = f"{task['exercise']}.{task['id']}"
        task["message"] = clean(task["message"] or "")
        task["file"] = clean(task["file"] or "")
        task["found"] = task.get("status") != "missing"
        # Neither a written task nor a bonus that was left alone fails the pipeline.
        is_spared = task.get("manual") or (task.get("bonus") and not task["found"])
        task["passed"] = task["passed"] and not task.get("manual")
        task["failed"] = not (task["passed"] or is_spared or task.get("status") == "unchecked")
    return tasks


def counted(tasks):
    """The tasks of the automatic total. A bonus joins it once it passes."""
    return [t for t in tasks if not t.get("manual") and (t["passed"] or not t.get("bonus"))]


def left_out(tasks):
    written = [task["points"] for task in tasks if task.get("manual")]
    return WRITTEN.format(sum(written)) if written else ""


def clean(text):
    spelled = (c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text[:MESSAGE_LENGTH])
    return "".join(spelled)[:MESSAGE_LENGTH]


def label(task):
    if task.get("manual"):
        return "written: awaiting marking" if task["found"] else "written: no answer found"
    if task["passed"]:
        said = "form ok" if task.get("status") == "form_only" else "pass"
    else:
        said = "fail" if task["failed"] else "not checked"
    return f"{said} (bonus)" if task.get("bonus") else said


def summary(tasks, limit=SUMMARY_BYTES):
    passed = sum(task["passed"] for task in tasks)
    rows = [f"| `{task['name']}` | {label(task)} |" for task in tasks]
    caveat = f"{CAVEAT} {left_out(tasks)}".strip()
    text = f"## {passed} of {len(counted(tasks))} tasks pass\n\n{caveat}\n\n"
    text += "\n".join(["| Task | Public checks |", "|---|---|", *rows, ""])
    for task in (task for task in tasks if task["message"] and not task["passed"]):
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", task["message"]))])
        section = f"\n### `{task['name']}`\n\n{fence}text\n{task['message']}\n{fence}\n"
        if len((text + section).encode()) <= limit:
            text += section
    return text


def escape(text, characters="%\n"):
    for character in characters:
        text = text.replace(character, f"%{ord(character):02X}")
    return text.replace("##[", "## [")


def github(tasks):
    for task in [task for task in tasks if task["failed"]][:ANNOTATIONS]:
        line = task["line"] if task["file"].endswith(".py") else None
        properties = {"file": task["file"], "line": line, "title": task["name"]}
        listed = [key + "=" + escape(str(v), "%\n:,") for key, v in properties.items() if v]
        print(f"::error {','.join(listed)}::{escape(task['message'])}")
    for task in [task for task in tasks if task.get("manual") and not task["found"]][:ANNOTATIONS]:
        print(f"::warning title={task['name']}::{escape(task['message'] or label(task))}")
    if name := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(name, "a", encoding="utf-8") as file:
            file.write(summary(tasks))


def gitlab(tasks):
    failures = str(sum(task["failed"] for task in tasks))
    suite = ElementTree.Element(
        "testsuite", name="public", tests=str(len(tasks)), failures=failures
    )
    for task in tasks:
        case = ElementTree.SubElement(
            suite, "testcase", classname=task["exercise"], name=task["id"], file=task["file"]
        )
        if not task["passed"]:
            tag = "failure" if task["failed"] else "skipped"
            ElementTree.SubElement(case, tag).text = task["message"] or label(task)
    ElementTree.ElementTree(suite).write("checks.xml", encoding="utf-8", xml_declaration=True)


if __name__ == "__main__":
    report = {"github": github, "gitlab": gitlab}.get(sys.argv[-1]) or sys.exit(__doc__)
    sys.stdout.reconfigure(encoding="utf-8")
    checked = run_checks(".")
    report(checked)
    if said := left_out(checked):
        print(said)
    sys.exit(any(task["failed"] for task in checked))
