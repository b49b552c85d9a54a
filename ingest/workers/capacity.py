"""How much of this machine a build may use. A container sees the host's cores and memory."""

import contextlib
import math
import os
from pathlib import Path

_CONTROL_GROUP = Path("/sys/fs/cgroup")
_MEMORY_SHARE = 0.7


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with contextlib.suppress(OSError, ValueError):
        quota, period = map(int, (_CONTROL_GROUP / "cpu.max").read_text().split())
        cores = min(cores or 1, math.ceil(quota / period))
    return cores or 1


def usable_memory() -> float:
    """In bytes."""
    import psutil

    available = psutil.virtual_memory().available
    with contextlib.suppress(OSError, ValueError):
        available = min(available, int((_CONTROL_GROUP / "memory.max").read_text()))
    return available * _MEMORY_SHARE
