"""A worker process: jobs come on standard input, and outcomes leave on standard output."""

import os
import pickle
import pkgutil
import queue
import sys
import threading
import traceback

from ingest.errors import IngestError, MayPass, ScanError


def main() -> None:
    outcomes = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A decoder may print.
    jobs: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(os.dup(0), jobs), daemon=True).start()
    # On Windows, loading a library can stall while another thread reads standard input.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    while True:
        try:
            function, argument = pickle.loads(jobs.get())
            outcome = pkgutil.resolve_name(function)(argument)
        except MemoryError:
            outcome = MayPass("there is not enough memory to build it")
        except (ScanError, IngestError) as error:
            outcome = error
        except Exception:
            outcome = RuntimeError(f"in a worker:\n{traceback.format_exc()}")
        pickle.dump(outcome, outcomes)
        outcomes.flush()
        del outcome  # A traceback would keep the failed scan's pixels alive.


def _listen(descriptor: int, jobs: queue.SimpleQueue[bytes]) -> None:
    """The pipe closes when the parent dies, however it dies, and the worker goes with it."""
    try:
        with os.fdopen(descriptor, "rb") as pipe:
            while True:
                jobs.put(pickle.load(pipe))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
