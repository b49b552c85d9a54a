"""Worker tasks that look at a page for editorial.lock."""

from dataclasses import dataclass
from pathlib import Path

import editorial
from ingest.scans.facts import ScanPage
from orientation.likeness import is_unmoved, lies_alike, likeness_of
from orientation.reading import Profile, Writing

_SKEW_TOLERANCE, _CUT_TOLERANCE = 0.5, 0.015
"""In degrees, and as a share of the width: about what an editor can judge by eye."""


@dataclass(frozen=True, slots=True)
class Question:
    page: ScanPage
    rescan: editorial.Rescan
    pinned: editorial.Page
    profile: Profile
    writing: Writing
    model: Path | None


def look(page: ScanPage) -> str:
    from ingest.scans.decoding import decode
    from ingest.scans.resampling import grey_of

    return likeness_of(grey_of(decode(page).pixels))


def pin_suits(question: Question) -> bool:
    """A pin suits a rescan that lies as the old scan did, or on which the detector agrees."""
    from ingest.scans.decoding import decode, read
    from ingest.scans.resampling import grey_of
    from orientation.geometry.gutter import find_gutter
    from orientation.geometry.skew import measure_skew
    from orientation.turning import turned

    picture, pinned, kind = decode(question.page), question.pinned, question.rescan.kind
    old, new = question.rescan.likeness, likeness_of(grey := grey_of(picture.pixels))
    if lies_alike(old, new) if kind == "pins" else is_unmoved(old, new):
        return True
    reading = read(picture, question.profile, question.writing, question.model)
    if kind == "pins":
        return reading.sure and reading.turn == pinned.pin
    upright = turned(grey, reading.turn if reading.sure or pinned.pin is None else pinned.pin)
    if kind == "skews":
        return abs(measure_skew(upright, question.writing) - (pinned.skew or 0)) <= _SKEW_TOLERANCE
    if not (gutter := find_gutter(upright)) or not pinned.cut:
        return not pinned.cut and (not gutter or lies_alike(old, new))
    return abs((gutter.left_end + gutter.right_start) / 2 - pinned.cut) <= _CUT_TOLERANCE
