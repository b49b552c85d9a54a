"""Copies a JPEG's compressed pixels where they will do, and gives a JPEG its profile and dpi."""

import struct

from PIL import ExifTags, Image

from ingest.affine import Affine
from ingest.decode import jpeg_segments
from ingest.decode.jpeg import jpeg_header
from ingest.decode.jpeg_segments import START, Segment
from ingest.decode.picture import ORIENTATIONS, with_square_pixels
from ingest.derivatives.treatment import Treatment
from ingest.export.master import Dpi, Stated
from ingest.export.order import Format, Made
from ingest.export.original import suited
from ingest.files import digest

_JFIF, _EXIF, _PROFILE = 0xE0, 0xE1, 0xE2
_PROFILE_PART = 65519
"""What a segment holds, after its length, its name and its number."""
_COMMON = (0xC0, 0xC1, 0xC2)
"""Sequential and progressive frames. Many programs can read no others."""


def untouched(stored: bytes, part: Treatment, kind: Format) -> tuple[bytes, Made] | None:
    """None unless the scan lies in its file just as it is wanted.

    Only what a decoder needs is copied, so EXIF, XMP, thumbnails and trailers all stay behind.
    """
    data = jpeg_segments.with_true_height(stored)
    frame = jpeg_segments.frame_of(jpeg_segments.header_of(data))
    stated, size = Stated.by(jpeg_header(data)), (frame.width, frame.height)
    mirror, turn = ORIENTATIONS[stated.orientation]
    if mirror or not part.is_only_a_turn or (turn + part.turn) % 360:
        return None
    is_square = with_square_pixels(size, stated.density) == size
    fits = is_square and frame.channels != 4 if kind == "pdf" else is_square or stated.dpi
    if not (fits and frame.bits == 8 and frame.marker in _COMMON):
        return None
    profile = suited(stated.profile, frame.channels)
    data = described(jpeg_segments.tidied(data), profile, stated.dpi)
    across = stated.dpi and stated.dpi[0]
    return data, Made(digest(data), size, Affine.scaling(1, 1), stated.shown(size), across)


def described(tidy: bytes, profile: bytes | None, dpi: Dpi | None) -> bytes:
    """The dpi goes into EXIF where there is no JFIF segment, since that would declare YCbCr."""
    jfif = next((s for s in jpeg_segments.header_of(tidy) if s.marker == _JFIF), None)
    added = []
    if jfif:
        density = struct.pack(">BHH", 1, *map(round, dpi)) if dpi else b"\0\0\1\0\1"
        added.append((_JFIF, b"JFIF\0\1\1" + density + b"\0\0"))
    elif dpi:
        exif, tags = Image.Exif(), ExifTags.Base
        exif.update({tags.XResolution: dpi[0], tags.YResolution: dpi[1], tags.ResolutionUnit: 2})
        added.append((_EXIF, exif.tobytes()))
    starts = range(0, len(profile := profile or b""), _PROFILE_PART)
    for number, start in enumerate(starts, 1):
        name = b"ICC_PROFILE\0" + bytes([number, len(starts)])
        added.append((_PROFILE, name + profile[start : start + _PROFILE_PART]))
    cut, length = (jfif.start, len(bytes(jfif))) if jfif else (len(START), 0)
    segments = (bytes(Segment(marker, 0, body)) for marker, body in added)
    return b"".join([START, *segments, tidy[len(START) : cut], memoryview(tidy)[cut + length :]])
