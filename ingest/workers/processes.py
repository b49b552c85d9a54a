"""Worker processes that can each be lost without harm to the others.

`ProcessPoolExecutor` fails every task when one worker dies, cannot stop a task that hangs, and
re-imports the caller's script. So threads of an executor each drive a plain child process.
"""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
import time

from ingest.errors import MayPass, ScanError
from ingest.workers.job import Job

_ATTEMPTS = 2
"""A worker may be killed through no fault of its scan, say when memory runs short."""

_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OPENCV_LOG_LEVEL": "OFF",
    # glibc would hand each page's buffers back to the system and fault them in again.
    "MALLOC_MMAP_MAX_": "0",
    "MALLOC_TRIM_THRESHOLD_": str(400 << 20),
}

Child = subprocess.Popen[bytes]


class Processes:
    """Starts a process when none is idle. Any thread may call `perform`."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[Child] = []
        self._busy: set[Child] = set()
        self._stopped = False

    def perform(self, job: Job) -> object:
        """The job's result, or the `ScanError` that says why there is none."""
        for _ in range(_ATTEMPTS):
            child, start = self._take(), time.monotonic()
            try:
                outcome = _exchange(child, job)
            except (OSError, EOFError, pickle.UnpicklingError):
                self._release(child, keep=False)
                if time.monotonic() - start >= job.seconds:
                    return MayPass(
                        f"decoding it took over {job.seconds:g} seconds; "
                        "if the file is sound, raise timeout under [build]"
                    )
                continue
            self._release(child, keep=True)
            if isinstance(outcome, Exception) and not isinstance(outcome, ScanError):
                raise outcome
            return outcome
        return MayPass("the decoder crashed on it, or ran out of memory")

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            for child in (*self._busy, *self._idle):
                child.kill()
            while self._idle:
                _end(self._idle.pop())

    def _take(self) -> Child:
        with self._lock:
            if self._stopped:
                raise InterruptedError
            child = self._idle.pop() if self._idle else _start()
            self._busy.add(child)
            return child

    def _release(self, child: Child, *, keep: bool) -> None:
        with self._lock:
            self._busy.remove(child)
            if keep and not self._stopped:
                self._idle.append(child)
            else:
                _end(child)


def _start() -> Child:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "ingest.workers.child"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | _ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    )


def _exchange(child: Child, job: Job) -> object:
    assert child.stdin and child.stdout
    watchdog = threading.Timer(job.seconds, child.kill)
    watchdog.daemon = True
    watchdog.start()
    try:
        # Pickled twice, so that only the child's main thread imports what the argument needs.
        pickle.dump(pickle.dumps((job.function, job.argument)), child.stdin)
        child.stdin.flush()
        return pickle.load(child.stdout)
    finally:
        watchdog.cancel()


def _end(child: Child) -> None:
    child.kill()
    with contextlib.suppress(OSError), child:
        pass  # Leaving the block closes the pipes and waits.
