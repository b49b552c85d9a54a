"""Opens image files with Pillow, and puts decoders' complaints in an editor's words."""

import errno
import mmap
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from PIL import Image, UnidentifiedImageError

from ingest.errors import CUT_SHORT, MayPass, ScanError

# Real maps exceed Pillow's own limit; `formats.check_size` stands in its place.
Image.MAX_IMAGE_PIXELS = None

_NO_MEMORY = re.compile(
    r"(?:insufficient|out of|not enough) memory|memory alloc|(?:failed|unable) to alloc|bad_alloc",
    re.IGNORECASE,
)
_MOST_BYTES_A_PIXEL = 16
"""OpenJPEG holds each of three channels in four bytes, beside the picture itself."""


@contextmanager
def explained(megapixels: float = 0) -> Iterator[None]:
    """Decoders raise all manner of exceptions on a bad file; each becomes a `ScanError`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (ScanError, ImportError):
        raise
    except Exception as error:
        raise _explanation(error, megapixels) from None


def _explanation(error: Exception, megapixels: float) -> ScanError:
    says_so = isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM
    if says_so or _NO_MEMORY.search(str(error)) or not has_room_for(megapixels):
        return MayPass("there is not enough memory to decode it")
    if isinstance(error, UnidentifiedImageError):
        return ScanError("the file is damaged or cut short, or a rare variant of its format")
    if isinstance(error, OSError) and error.strerror:
        return MayPass(f"the file cannot be opened ({error.strerror.lower()})")
    if re.search("truncated|premature end", str(error), re.IGNORECASE):
        return ScanError(CUT_SHORT)
    return ScanError(f"the file is damaged or cut short ({' '.join(str(error).split())})")


def has_room_for(megapixels: float) -> bool:
    """Several decoders call a file broken when they are refused memory."""
    try:
        mmap.mmap(-1, 1 + int(megapixels * 1e6 * _MOST_BYTES_A_PIXEL)).close()
    except OSError:
        return False
    return True


def opened(file: Path | BinaryIO, kind: str) -> Image.Image:
    return Image.open(file, formats=[kind])
