"""Decompresses one directory of a TIFF, and notices when its decoder makes up for lost data."""

import logging
import mmap
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import imagecodecs
import numpy as np
from numpy.typing import NDArray
from tifffile import COMPRESSION, PHOTOMETRIC, TiffFileError, TiffPage

from ingest.decode.jpeg_damage import check_whole
from ingest.decode.jpeg_segments import END, START, with_true_height
from ingest.errors import PART_MISSING, WouldMislead

_FAX = (COMPRESSION.CCITTRLE, COMPRESSION.CCITTFAX3, COMPRESSION.CCITTFAX4)

_FILLED_IN = re.compile(
    r"(?:truncated|corrupted) (?:strip|tile)|premature end|bad huffman|instead of RST", re.I
)
_BAD_LINE = re.compile(r"at line \d+ of \w+ \d+")
_MOST_BAD_LINES = 10
"""In Group 3, where a noisy telephone line spoils single lines, and the next starts afresh."""
_LATEST_POINTER = 32


class _Complaints(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.heard: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.heard.append(record.getMessage())


@contextmanager
def _refusing_damage(page: TiffPage) -> Iterator[None]:
    """Whether damage raises or is only logged differs from one release to the next."""
    complaints, loggers = _Complaints(), list(map(logging.getLogger, ("tifffile", "imagecodecs")))
    for logger in loggers:
        logger.addHandler(complaints)
    try:
        yield
    except TiffFileError as error:
        complaints.heard.append(str(error))
        raise
    finally:
        for logger in loggers:
            logger.removeHandler(complaints)
        bad_lines = set(_BAD_LINE.findall(heard := "\n".join(complaints.heard)))
        allowed = _MOST_BAD_LINES if page.compression == COMPRESSION.CCITTFAX3 else 0
        if len(bad_lines) > allowed or _FILLED_IN.search(heard):
            raise WouldMislead(PART_MISSING)


def values_of(page: TiffPage, data: mmap.mmap, number: int) -> NDArray[Any]:
    """(height, width, channels), as they are stored."""
    if len(page.databytecounts) > 1 and not page.is_tiled and not all(page.databytecounts):
        raise WouldMislead(PART_MISSING)  # Strips that were never written.
    if page.compression == COMPRESSION.JPEG:
        _check_jpegs(page, data)
    # libtiff is quicker at LZW, but its wrapper turns inks and YCbCr into RGB on the way.
    is_converted = page.photometric in (PHOTOMETRIC.SEPARATED, PHOTOMETRIC.YCBCR)
    is_quicker = (page.compression, page.bitspersample) == (COMPRESSION.LZW, 8) and not is_converted
    with _refusing_damage(page):
        if page.is_final and page.bitspersample == 8:  # The pixels lie in the file in order.
            values = np.frombuffer(data, np.uint8, page.size, page.dataoffsets[0])
        elif is_quicker or page.compression in _FAX:  # Only libtiff says where a fax breaks off.
            values = imagecodecs.tiff_decode(data, number, verbose=1)
        else:
            values = page.asarray(maxworkers=1)
    planes = values.reshape(page.shaped)[:, 0]
    return planes[0] if len(planes) == 1 else np.moveaxis(planes[..., 0], 0, -1)


def rendered(page: TiffPage, data: mmap.mmap, number: int) -> NDArray[np.uint8]:
    """RGBA from libtiff, for the kinds that only it knows. It carries on past any damage."""
    if page.compression != COMPRESSION.OJPEG and not page.is_subsampled:
        values_of(page, data, number)
    with _refusing_damage(page):
        return imagecodecs.tiff_decode(data, number, asrgb=True, verbose=1)


def whole_jpeg(page: TiffPage, data: mmap.mmap) -> bytes | None:
    """Old-style JPEG is often a whole JPEG file, with tags that point at it only roughly."""
    pointer = page.tags.valueof("JPEGInterchangeFormat", page.dataoffsets[0])
    for near in (int(np.min(pointer)), page.dataoffsets[0]):
        start = data.find(START + b"\xff", max(0, near - _LATEST_POINTER), near + _LATEST_POINTER)
        if start >= 0 and len(page.dataoffsets) == 1:
            return data[start : page.dataoffsets[0] + page.databytecounts[0]]
    return None


def _check_jpegs(page: TiffPage, data: mmap.mmap) -> None:
    tables = (page.jpegtables or page.jpegheader or START).removesuffix(END)
    last_rows = 0 if page.is_tiled else (page.imagelength - 1) % page.rowsperstrip + 1
    parts = list(zip(page.dataoffsets, page.databytecounts, strict=False))
    for start, count in (part for part in parts if part[1]):
        jpeg = tables + data[start : start + count].removeprefix(START)
        # Some writers give the last strip the height of a full one.
        check_whole(with_true_height(jpeg, last_rows) if start == parts[-1][0] else jpeg)
