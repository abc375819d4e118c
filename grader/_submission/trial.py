"""Some sources take Python's own compiler minutes or gigabytes. Those go to a disposable process.

Nested `finally` blocks double the code at each level, and a call's keywords, a function's names and
a line's statements take quadratic time. Nothing can interrupt the compiler from inside.
"""

import json
import re
import subprocess
import sys
from collections.abc import Sequence

from grader._course.location import PACKAGE
from grader._errors import GraderFault

SAFE_CHARACTERS = 30_000
CPU_SECONDS = 3
MEMORY_BYTES = 1 << 30

_SCRIPT = f"""
import json, sys
sys.path.append(sys.argv[1])
from grader._kit.program import prepare
arguments = json.load(sys.stdin)
if sys.platform != "win32":
    import resource
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, ({CPU_SECONDS}, {CPU_SECONDS}))
if sys.platform == "linux":
    resource.setrlimit(resource.RLIMIT_AS, ({MEMORY_BYTES}, {MEMORY_BYTES}))
print("started", flush=True)
prepare("trial", *arguments)
if sys.platform == "linux":  # prepare survives a MemoryError, which the judge would not get
    peak = open("/proc/self/status").read().partition("VmPeak:")[2].split()[0]
    sys.exit(int(peak) << 10 > {MEMORY_BYTES // 2})
"""


def is_risky(text: str) -> bool:
    # A cell in a string can spell `finally` with escapes.
    return len(text) > SAFE_CHARACTERS or bool(re.search(r"finally\s*[:\\]|run_cell_magic", text))


def survives(text: str, tolerant: bool, cells: Sequence[int]) -> bool:
    """Whether `prepare` gets through this text within the limits."""
    try:
        done = subprocess.run(
            [sys.executable, "-I", "-S", "-c", _SCRIPT, PACKAGE.parent],
            input=json.dumps([text, tolerant, cells]).encode(),
            capture_output=True,
            timeout=20 * CPU_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return False
    except OSError as error:
        raise GraderFault(f"A process to parse a file in could not be started: {error}") from None
    if not done.stdout:
        raise GraderFault(f"A process to parse a file in failed: {done.stderr[-300:]!r}")
    return done.returncode == 0
