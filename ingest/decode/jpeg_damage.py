"""Tells a JPEG that has lost pixels from one that is merely untidy.

libjpeg fills in what is missing, and reports only its first warning. So the data is tidied until
no harmless warning is left to hide a grave one.
"""

import re
from itertools import pairwise

import numpy as np
import simplejpeg

from ingest.decode import jpeg_segments
from ingest.decode.jpeg_segments import END, HUFFMAN_TABLES, SCAN, Segment
from ingest.errors import CUT_SHORT, PART_MISSING, WouldMislead

_LOST_PIXELS = ("premature end", "bad huffman code", "bad arithmetic code", "instead of rst")
_LEFT_OVER = re.compile(r"(\d+) extraneous bytes before marker 0xd9")
_RESTART = re.compile(rb"\xff([\xd0-\xd7])")
_HOLE, _ZEROED_END = bytes(256), bytes(64)
"""A lost disk sector is 512 bytes. libjpeg reads up to 8 bytes beyond those that it needs."""


def check_whole(data: bytes) -> None:
    """Raise `WouldMislead` if part of the picture is missing."""
    if not _first_warning(data):
        return
    tidy = jpeg_segments.tidied(data)
    warning = _first_warning(jpeg_segments.as_eight_bits(tidy))
    if warning and _has_lost_pixels(tidy, warning):
        has_an_end = END in data[jpeg_segments.header_of(data)[-1].start :]
        raise WouldMislead(PART_MISSING if has_an_end else CUT_SHORT)


def _first_warning(data: bytes) -> str:
    try:
        is_cmyk = simplejpeg.decode_jpeg_header(data)[2] in ("CMYK", "YCCK")
        simplejpeg.decode_jpeg(data, "CMYK" if is_cmyk else "GRAY", min_width=1, min_height=1)
    except (ValueError, KeyError) as warning:
        if "memory" in str(warning).lower():
            raise MemoryError from None
        return str(warning).lower()
    return ""


def _has_lost_pixels(tidy: bytes, warning: str) -> bool:
    if any(sign in warning for sign in _LOST_PIXELS):
        return True
    segments = list(jpeg_segments.segments_of(tidy))
    scans = [each.coded for each in segments if each.marker == SCAN]
    if left_over := _LEFT_OVER.search(warning):
        # The picture was full before the data ended: a trailer follows, or zeros helped to fill it.
        scans[-1] = scans[-1][: -int(left_over[1])]
        if scans[-1].endswith(_ZEROED_END):
            return True
    if any(_HOLE in scan for scan in scans) and not _zeros_are_blank(segments):
        return True
    # After any other warning libjpeg has no more to say, and the data must speak for itself.
    return not left_over and (any(map(_skips_a_restart, scans)) or _ends_in_grey(tidy))


def _zeros_are_blank(segments: list[Segment]) -> bool:
    """Tables that were fitted to an empty page give the code 0 to the end of a block."""
    if not jpeg_segments.frame_of(segments).is_baseline:
        return True  # Other kinds write an empty stretch as zeros whatever their tables.
    for tables in (each.body for each in segments if each.marker == HUFFMAN_TABLES):
        while len(tables) > 17:
            is_for_detail, likeliest = tables[0] >> 4, tables[17]
            if is_for_detail and likeliest == 0:
                return True
            tables = tables[17 + sum(tables[1:17]) :]
    return False


def _skips_a_restart(scan: bytes) -> bool:
    return any((b[0] - a[0]) % 8 != 1 for a, b in pairwise(_RESTART.findall(scan)))


def _ends_in_grey(tidy: bytes) -> bool:
    """Blocks without data come out at exactly half the range."""
    import imagecodecs

    pixels = imagecodecs.jpeg_decode(tidy)
    if not pixels.size:
        return True
    half = 2 ** (jpeg_segments.frame_of(jpeg_segments.header_of(tidy)).bits - 1)
    first, last = (np.isin(pixels[row], (half - 1, half)).all() for row in (0, -1))
    return bool(last and not first and (pixels[-1] == pixels[-1, -1]).all())
