"""What is wrong with a frame, judged against the frames beside it."""

import posixpath
from collections.abc import Iterator, Sequence
from statistics import median_low

import editorial
from ingest.check.finding import Finding, Kind
from ingest.check.frames import Frame
from ingest.check.looking import Look
from ingest.wording import counted
from orientation.flips import flipped_runs
from orientation.quality import Fault, fault_of

_NEIGHBOURS = 12
"""Enough that a run of five bad frames is still the exception among them."""
_ODD = 1.4
"""The ratio of 300 dpi to 200 is odd, and that of 400 to 300 is not."""
_FAR_SMALLER = 0.55

_FAULTS: dict[Fault, tuple[Kind, str]] = {
    "blurred": ("blur", "it is out of focus, and its neighbours are not"),
    "too dark": ("exposure", "it is far darker than its neighbours"),
    "washed out": ("exposure", "it is washed out, and its neighbours are not"),
}


def faults_of(document: str, frames: Sequence[Frame]) -> Iterator[Finding]:
    for at, frame in enumerate(frames):
        start = max(0, min(at - _NEIGHBOURS // 2, len(frames) - _NEIGHBOURS - 1))
        others = [
            each.look for each in (*frames[start:at], *frames[at + 1 : start + _NEIGHBOURS + 1])
        ]
        if odd := _odd_resolution(frame.look, others):
            yield Finding("resolution", document, frame.page.source, odd)
        if fault := fault_of(frame.look.quality, frame.score, [each.quality for each in others]):
            yield Finding(_FAULTS[fault][0], document, frame.page.source, _FAULTS[fault][1])


def _odd_resolution(own: Look, others: Sequence[Look]) -> str:
    """A slip of paper has fewer pixels too, but at the same dpi, or in another shape."""
    if not others[1:]:
        return ""
    dpi, side = (
        median_low(each.dpi for each in others),
        median_low(max(each.size) for each in others),
    )
    agreeing = sum(abs(each.dpi - dpi) <= 0.05 * dpi for each in others)
    if own.dpi and dpi and 3 * agreeing >= 2 * len(others) and not 1 / _ODD < own.dpi / dpi < _ODD:
        return f"it has {own.dpi:.0f} dpi, and its neighbours have {dpi:.0f}"
    shape = min(own.size) / max(own.size)
    alike = sum(
        abs(max(each.size) / side - 1) < 0.1 and abs(min(each.size) / max(each.size) - shape) < 0.03
        for each in others
    )
    if max(own.size) < _FAR_SMALLER * side and 3 * alike >= 2 * len(others):
        return f"it is {max(own.size):,} pixels long, and its neighbours are about {side:,}"
    return ""


def mirrored_in(document: editorial.Document, frames: Sequence[Frame]) -> Iterator[Finding]:
    """Once an editor has set `mirror` either way, there is nothing more to say."""
    signs = [frame.signs.mirror for frame in frames] if document.mirror is None else []
    table = editorial.table_header(document.id, "")
    for run in flipped_runs(signs):
        first, last = frames[run[0]].page, frames[run[-1]].page
        pages = True if len(run) == len(frames) else (f"{first.name}-{last.name}",)
        end = posixpath.basename(last.source)
        yield Finding(
            "mirrored",
            document.id,
            first.source,
            f"the {counted(len(run), 'frame')} from here to {end} read better in a mirror",
            remedy=f"{table}\n{editorial.pin_line('mirror', pages)}",
        )
