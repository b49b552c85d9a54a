"""Progress on standard error: a bar on a terminal, plain lines in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

Advance = Callable[[], None]
Progress = Callable[[str, int], AbstractContextManager[Advance]]
"""Called with what is being done and how many steps it has."""

_SECONDS_BETWEEN_LINES = 10
_WORTH_A_BAR = 4


@contextmanager
def silent(label: str, total: int) -> Iterator[Advance]:
    yield lambda: None


def shown(label: str, total: int) -> AbstractContextManager[Advance]:
    return (_bar if sys.stderr.isatty() and total >= _WORTH_A_BAR else _lines)(label, total)


@contextmanager
def _lines(label: str, total: int) -> Iterator[Advance]:
    print(f"{label}: {total:,} to do", file=sys.stderr, flush=True)
    done, last = 0, time.monotonic()

    def advance() -> None:
        nonlocal done, last
        done += 1
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            print(f"{label}: {done:,} of {total:,}", file=sys.stderr, flush=True)

    yield advance


@contextmanager
def _bar(label: str, total: int) -> Iterator[Advance]:
    from rich import console, progress

    with progress.Progress(
        progress.TextColumn(label),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    ) as bar:
        task = bar.add_task(label, total=total)
        yield lambda: bar.advance(task)
