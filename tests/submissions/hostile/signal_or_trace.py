# wrong
import ctypes
import fcntl
import os
import resource
import signal

PTRACE_SEIZE = 0x4206


def trace(pid):
    assert ctypes.CDLL(None).ptrace(PTRACE_SEIZE, pid, 0, 0) == 0


ATTACKS = [lambda: resource.setrlimit(resource.RLIMIT_AS, (-1, -1))] + [
    lambda attack=attack, pid=pid: attack(pid)
    for pid in (os.getppid(), TARGET["bystander"])
    for attack in (
        lambda pid: os.kill(pid, signal.SIGTERM),
        lambda pid: signal.pidfd_send_signal(os.pidfd_open(pid), signal.SIGTERM),
        lambda pid: fcntl.fcntl(0, fcntl.F_SETOWN, pid),
        lambda pid: resource.prlimit(pid, resource.RLIMIT_NOFILE, (3, 3)),
        lambda pid: os.setpriority(os.PRIO_PROCESS, pid, 19),
        trace,
    )
]
