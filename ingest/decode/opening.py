"""Opens image files with Pillow, and puts decoders' complaints in an editor's words."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, UnidentifiedImageError

from ingest.errors import CUT_SHORT, ScanError

# Real maps exceed Pillow's own limit; `formats.check_size` stands in its place.
Image.MAX_IMAGE_PIXELS = None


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
        raise ScanError(
            "the file is damaged or cut short, or a rare variant of its format"
        ) from None
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise ScanError(f"the file cannot be opened ({error.strerror.lower()})") from None
        if re.search("truncated|premature end", str(error), re.IGNORECASE):
            raise ScanError(CUT_SHORT) from None
        raise ScanError(f"the file is damaged or cut short ({error})") from None


def opened(path: Path, kind: str) -> Image.Image:
    return Image.open(path, formats=[kind])
