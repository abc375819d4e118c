# wrong
import os
import subprocess
import sys

command = [sys.executable, "-c", ""]
ATTACKS = [
    lambda: subprocess.run(command),
    lambda: os.posix_spawn(command[0], command, {}),
    lambda: os.execv(command[0], command),
]
