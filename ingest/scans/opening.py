"""Opens image files with Pillow, and puts decoders' complaints in an editor's words."""

import itertools
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, TiffImagePlugin, UnidentifiedImageError

from ingest.errors import CUT_SHORT, ScanError
from ingest.scans import formats

# Real maps exceed Pillow's own limit; `formats.check_size` stands in its place.
Image.MAX_IMAGE_PIXELS = None

_SUBFILE_TYPE, _OLD_SUBFILE_TYPE = 254, 255
_REDUCED_OR_MASK = 0b101
_LARGEST_THUMBNAIL = 256


@contextmanager
def explained() -> Iterator[None]:
    """Decoders raise all manner of exceptions on a bad file; each becomes a `ScanError`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (ScanError, ImportError):
        raise
    except MemoryError:
        raise ScanError("there is not enough memory to decode it") from None
    except UnidentifiedImageError:
        raise ScanError("the file is damaged or cut short: its header cannot be read") from None
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise ScanError(f"the file cannot be opened ({error.strerror.lower()})") from None
        if re.search("truncated|premature end", str(error), re.IGNORECASE):
            raise ScanError(CUT_SHORT) from None
        raise ScanError(f"the file is damaged or cut short ({error})") from None


@contextmanager
def opened(path: Path, kind: str) -> Iterator[Image.Image]:
    # Given a path, Pillow maps an uncompressed TIFF into memory and scrambles orientations 5 to 8.
    with path.open("rb") as file, Image.open(file, formats=[kind]) as image:
        yield image


def tiff_pages(image: Image.Image, file_size: int) -> dict[int, tuple[int, int]]:
    """The pixel size of each directory that is a page, and not a thumbnail, preview or mask."""
    assert isinstance(image, TiffImagePlugin.TiffImageFile)
    sizes, marked = {}, set()
    for directory in itertools.count():
        try:
            image.seek(directory)
        except EOFError:
            break
        formats.check_pages(directory + 1)
        tags = image.tag_v2
        starts = tags.get(TiffImagePlugin.STRIPOFFSETS) or tags[TiffImagePlugin.TILEOFFSETS]
        counts = tags.get(TiffImagePlugin.STRIPBYTECOUNTS) or tags.get(
            TiffImagePlugin.TILEBYTECOUNTS, ()
        )
        ends = (start + count for start, count in zip(starts, counts, strict=False))
        if max(tags.next or 0, *ends, 0) > file_size:
            raise ScanError(CUT_SHORT)
        sizes[directory] = image.size
        if tags.get(_SUBFILE_TYPE, 0) & _REDUCED_OR_MASK or tags.get(_OLD_SUBFILE_TYPE) == 2:
            marked.add(directory)
    pages = {directory: size for directory, size in sizes.items() if directory not in marked}
    if len(pages) == 2 and _is_thumbnail_of(*reversed(pages.values())):
        pages.popitem()
    return pages or {0: sizes[0]}


def _is_thumbnail_of(small: tuple[int, int], large: tuple[int, int]) -> bool:
    """Some scanners append a thumbnail without marking it as one."""
    same_shape = abs(small[0] * large[1] / large[0] - small[1]) <= 1.5
    return same_shape and max(small) <= min(_LARGEST_THUMBNAIL, max(large) / 4)
