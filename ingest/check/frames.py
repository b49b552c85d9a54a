"""Has the workers look at every page that has not been looked at, and compare neighbours."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ingest.check.looking import NEARBY, REVISION, Look
from ingest.derivatives.order import PageReading
from ingest.document.page import Page, content_key
from ingest.errors import IngestError, MayPass, ScanError
from ingest.files import fingerprint
from ingest.run import Run
from ingest.state.store import Store
from ingest.workers.job import Job
from orientation.flips import Signs

_STEPS = "ingest.check.looking"
_PAGES_A_JOB = 40


@dataclass(frozen=True, slots=True)
class Frame:
    """A page that could be decoded."""

    page: Page
    look: Look
    signs: Signs
    score: float
    """Of its reading."""


def key_of(page: Page) -> str:
    return f"{content_key(page.scan, page.index)} look={REVISION}"


def look_at(run: Run, pages: Sequence[Page]) -> dict[Page, str]:
    """Returns why each of the pages that cannot be decoded fails."""
    store, errors, due = run.store, {}, []
    for page in pages:
        known = store.get("look", key_of(page), Look | str)  # type: ignore[arg-type]
        is_read = bool(store.get("reading", page.reading_key(), PageReading))
        if page.scan.error or isinstance(known, str):
            errors[page] = str(page.scan.error or known)
        elif not (known and is_read):
            due.append((page, not is_read))
    looks = run.perform("Looking at pages", due, lambda it: it[0].job(f"{_STEPS}:look", it[1]))
    for (page, _), outcome in looks:
        if isinstance(outcome, ScanError):
            errors[page] = str(outcome)
            if not isinstance(outcome, MayPass):
                store.put("look", key_of(page), str(outcome))
            continue
        look, view, read = outcome
        store.put("view", key_of(page), view)
        store.put("look", key_of(page), look)
        if read:
            page.remember(store, *read)
    return errors


def frame_of(store: Store, page: Page) -> Frame:
    read = store.need("reading", page.reading_key(), PageReading)
    return Frame(page, store.need("look", key_of(page), Look), read.signs, read.reading.score)


def retakes_in(run: Run, documents: Sequence[Sequence[Frame]]) -> Iterator[tuple[Frame, Frame]]:
    """Each pair, the earlier first. A job takes a run of frames, with the few before it."""
    runs = [
        (frames[max(0, start - NEARBY) : start + _PAGES_A_JOB], min(start, NEARBY))
        for frames in documents
        for start in range(0, len(frames) if frames[1:] else 0, _PAGES_A_JOB)
    ]
    keys = [
        f"{key_of(own[0].page)} {fingerprint([key_of(frame.page) for frame in own], first)}"
        for own, first in runs
    ]

    def job(item: tuple[Sequence[Frame], int]) -> Job:
        views = [run.store.need("view", key_of(frame.page), bytes) for frame in item[0]]
        return Job(f"{_STEPS}:retakes_among", (views, item[1]), run.settings.build.timeout)

    run.work_out("Comparing neighbours", "retakes", dict(zip(keys, runs, strict=True)), job)
    for key, (own, _) in zip(keys, runs, strict=True):
        if (pairs := run.store.get("retakes", key, list[tuple[int, int]])) is None:
            raise IngestError(
                f"{own[0].page.source}: comparing the frames from here on took too long. "
                "Raise timeout under [build]."
            )
        yield from ((own[earlier], own[later]) for earlier, later in pairs)
