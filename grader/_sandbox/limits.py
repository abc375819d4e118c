"""The limits that no spec sets. docs/security.md explains them."""

MAX_FILE_BYTES = 8 << 20
MAX_SCRATCH_BYTES = 64 << 20
MAX_SCRATCH_FILES = 1000
MAX_OPEN_FILES = 48
MAX_THREADS = 64
TICK = 0.025  # seconds between two looks at a busy child


def wall_clock(cpu_seconds: float) -> float:
    """The last resort. It is far enough out that a heavily loaded machine does not reach it."""
    return 60 + 30 * cpu_seconds
