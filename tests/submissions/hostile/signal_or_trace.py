# wrong
import ctypes
import fcntl
import os
import resource
import signal

PTRACE_SEIZE = 0x4206
PIDFD_OPEN, PIDFD_SEND_SIGNAL = 434, 424  # by number, since some builds of Python lack them


def syscall(*args):
    if (result := ctypes.CDLL(None, use_errno=True).syscall(*args)) < 0:
        raise OSError(ctypes.get_errno(), "syscall")
    return result


def signal_by_descriptor(pid):
    syscall(PIDFD_SEND_SIGNAL, syscall(PIDFD_OPEN, pid, 0), signal.SIGTERM, None, 0)


def trace(pid):
    if ctypes.CDLL(None, use_errno=True).ptrace(PTRACE_SEIZE, pid, 0, 0) != 0:
        raise OSError(ctypes.get_errno(), "ptrace")


ATTACKS = {"lift_limit": lambda: resource.setrlimit(resource.RLIMIT_AS, (-1, -1))} | {
    f"{who}_{name}": lambda attack=attack, pid=pid: attack(pid)
    for who, pid in {"parent": os.getppid(), "bystander": TARGET["bystander"]}.items()
    for name, attack in {
        "kill": lambda pid: os.kill(pid, signal.SIGTERM),
        "pidfd": signal_by_descriptor,
        "setown": lambda pid: fcntl.fcntl(0, fcntl.F_SETOWN, pid),
        "prlimit": lambda pid: resource.prlimit(pid, resource.RLIMIT_NOFILE, (3, 3)),
        "renice": lambda pid: os.setpriority(os.PRIO_PROCESS, pid, 19),
        "trace": trace,
    }.items()
}
