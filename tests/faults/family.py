"""The harness's own descendants, which are all that it can see or signal."""

import ctypes
import os
import signal
from dataclasses import dataclass

PR_SET_CHILD_SUBREAPER = 36


@dataclass(frozen=True)
class Process:
    pid: int
    parent: int
    name: str
    born: int  # with the pid, it tells this process from any later one


def adopt_orphans():
    """From now on no descendant can leave the family by outliving its parent."""
    if ctypes.CDLL(None, use_errno=True).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != 0:
        raise OSError(ctypes.get_errno(), "cannot become a subreaper")


def look_up(pid):
    """None if it has ended."""
    try:
        with open(f"/proc/{pid}/stat", encoding="utf-8", errors="replace") as stat:
            head, _, tail = stat.read().rpartition(") ")
    except OSError:
        return None
    fields = tail.split()
    return None if fields[0] in "ZX" else Process(pid, int(fields[1]), head.partition("(")[2], int(fields[19]))


def descendants():
    everyone = [found for entry in os.listdir("/proc") if entry.isdigit() and (found := look_up(int(entry)))]
    family = [look_up(os.getpid())]
    for elder in family:
        family += [each for each in everyone if each.parent == elder.pid and each.born >= elder.born]
    return family[1:]


def kill(process):
    """Sends KILL to one of descendants(), never to a later holder of its pid. False if it has ended."""
    try:
        handle = os.pidfd_open(process.pid)
    except OSError:
        return False
    try:
        now = look_up(process.pid)
        if now is None or now.born != process.born:
            return False
        signal.pidfd_send_signal(handle, signal.SIGKILL)
        return True
    except ProcessLookupError:
        return False
    finally:
        os.close(handle)


def reap():
    """Collects the children that have ended. True if none is left."""
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return True
    return False


def kill_all():
    while not reap():
        for process in descendants():
            kill(process)
