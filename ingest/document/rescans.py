"""What a worker finds out about a page for editorial.lock."""

import editorial
from ingest.affine import Box
from ingest.workers.page_task import DecodedPage
from orientation.likeness import is_unmoved, lies_alike, likeness_of
from orientation.resampling import Pixels
from orientation.turning import turned

_SKEW_TOLERANCE, _CUT_TOLERANCE = 0.5, 0.015
"""In degrees, and as a share of the page: about what an editor can judge by eye."""


def likeness(page: DecodedPage, _: None = None) -> str:
    return likeness_of(page.shown)


def pin_suits(page: DecodedPage, asked: tuple[editorial.Rescan, editorial.Page]) -> bool:
    """A pin suits a rescan that lies as the old scan did, or on which the detector agrees."""
    from orientation.geometry.gutter import find_gutter
    from orientation.geometry.skew import measure_skew

    rescan, pinned = asked
    old, new = rescan.likeness, likeness(page)
    if rescan.kind == "pins":
        return lies_alike(old, new) or (page.reading.sure and page.reading.turn == pinned.pin)
    if is_unmoved(old, new):
        return True
    turn = page.reading.turn if page.reading.sure or pinned.pin is None else pinned.pin
    upright = turned(page.grey, turn)
    if rescan.kind == "crops":
        return not pinned.crop or _frames_the_paper(pinned.crop, upright)
    if rescan.kind == "skews":
        tilt = measure_skew(upright, page.reader.writing)
        return abs(tilt - (pinned.skew or 0)) <= _SKEW_TOLERANCE
    if not (gutter := find_gutter(upright)) or not pinned.cut:
        return not pinned.cut and (not gutter or lies_alike(old, new))
    return abs((gutter.left_end + gutter.right_start) / 2 - pinned.cut) <= _CUT_TOLERANCE


def _frames_the_paper(box: Box, upright: Pixels) -> bool:
    from orientation.geometry.crop import find_crop

    if not (found := find_crop(upright)) or found.doubt:
        return False
    corners = found.outline.clip(0, 1)
    ends = *corners.min(axis=0), *corners.max(axis=0)
    return all(abs(end - own) <= _CUT_TOLERANCE for end, own in zip(ends, box, strict=True))
