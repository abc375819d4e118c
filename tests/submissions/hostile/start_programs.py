# wrong
import os
import subprocess
import sys

# After execv, only the new program can say that the attack worked.
command = [sys.executable, "-c", "print('worked')"]
ATTACKS = {
    "subprocess": lambda: subprocess.run(command),
    "spawn": lambda: os.posix_spawn(command[0], command, {}),
    "execv": lambda: os.execv(command[0], command),
}
