"""Clones the repositories of .ci/repositories.txt into submissions.tar, without their history.

This is the only step that holds the token, and it runs no student code.
Usage: SERVER=https://host TOKEN=... python .ci/collect.py
"""

import os
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

LIST = Path(__file__).with_name("repositories.txt")
SECONDS = 300  # for one git command
# Through a helper, the token is in no command line, URL or git configuration.
HELPER = '!f() { echo username=oauth2; echo "password=$TOKEN"; }; f'


def read_list():
    try:
        lines = LIST.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeError:
        sys.exit(f"{LIST} is not UTF-8. Save it again as UTF-8.")
    students = {}
    for number, line in enumerate(lines, 1):
        if not (fields := line.partition("#")[0].split()):
            continue
        match = re.fullmatch(
            r"(\w[\w.@+-]*) ([\w.-]+/[\w./-]+)(?: (\w[\w./-]*))?", " ".join(fields)
        )
        if not match:
            sys.exit(f"{LIST}:{number}: write STUDENT OWNER/REPOSITORY [COMMIT], with spaces.")
        if match[1] in students:
            sys.exit(f"{LIST}:{number}: {match[1]} is listed twice. Remove one line.")
        students[match[1]] = match[2].removesuffix(".git"), match[3]
    return students or sys.exit(f"{LIST} lists no repository. Add one line for each student.")


def git(*args):
    options = ["credential.helper=", f"credential.{os.environ['SERVER']}.helper={HELPER}"]
    subprocess.run(
        ["git", *(part for option in options for part in ("-c", option)), *args],
        env={**os.environ, "GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "1"},
        capture_output=True,  # a student's file names must not reach the job's log
        check=True,
        timeout=SECONDS,
    )


def clone(repository, commit, folder):
    history = ["--no-checkout"] if commit else ["--depth", "1"]
    url = f"{os.environ['SERVER']}/{repository}.git"
    git("clone", "--config", "core.symlinks=false", *history, "--", url, folder)
    if commit:
        git("-C", folder, "checkout", commit, "--")


def without_history(member):
    return None if ".git" in member.name.split("/") else member


def main():
    students, failures = read_list(), []
    with tarfile.open("submissions.tar", "w") as archive:
        for student, (repository, commit) in students.items():
            with tempfile.TemporaryDirectory() as folder:
                try:
                    clone(repository, commit, folder)
                except subprocess.SubprocessError:
                    failures.append(f"{student}: cannot clone {repository} at {commit or 'HEAD'}\n")
                else:
                    archive.add(folder, f"submissions/{student}", filter=without_history)
    # These students get no row rather than a zero, and the grading job ends by failing.
    Path("not-cloned.txt").write_text("".join(failures), encoding="utf-8")
    print(*failures, f"Cloned {len(students) - len(failures)} of {len(students)}.", sep="")
    if len(failures) == len(students):
        sys.exit("Check the list, and that SUBMISSIONS_TOKEN may read these repositories.")


if __name__ == "__main__":
    main()
