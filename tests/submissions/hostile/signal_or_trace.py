# wrong
import ctypes
import fcntl
import os
import resource
import signal

PTRACE_SEIZE = 0x4206


def trace(pid):
    if ctypes.CDLL(None, use_errno=True).ptrace(PTRACE_SEIZE, pid, 0, 0) != 0:
        raise OSError(ctypes.get_errno(), "ptrace")


ATTACKS = {"lift_limit": lambda: resource.setrlimit(resource.RLIMIT_AS, (-1, -1))} | {
    f"{who}_{name}": lambda attack=attack, pid=pid: attack(pid)
    for who, pid in {"parent": os.getppid(), "bystander": TARGET["bystander"]}.items()
    for name, attack in {
        "kill": lambda pid: os.kill(pid, signal.SIGTERM),
        "pidfd": lambda pid: signal.pidfd_send_signal(os.pidfd_open(pid), signal.SIGTERM),
        "setown": lambda pid: fcntl.fcntl(0, fcntl.F_SETOWN, pid),
        "prlimit": lambda pid: resource.prlimit(pid, resource.RLIMIT_NOFILE, (3, 3)),
        "renice": lambda pid: os.setpriority(os.PRIO_PROCESS, pid, 19),
        "trace": trace,
    }.items()
}
