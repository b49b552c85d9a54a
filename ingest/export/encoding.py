"""Saves a treated page. Nothing of its scan's metadata is written but its profile and its dpi."""

import io
import struct
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ingest.errors import ScanError
from ingest.export.jpegs import encoded
from ingest.export.master import Dpi
from ingest.export.order import Format

_PNG_HEADER = 33
"""Where its signature and its first chunk end."""
_WIDEST_JPEG = 65500
_STRIP_BYTES, _LARGEST_TIFF = 2**20, 2**32 - 2**25


@dataclass(frozen=True, slots=True)
class Raster:
    pixels: NDArray[Any]
    """Booleans, true for white, if the page is bitonal."""
    profile: bytes | None
    dpi: Dpi | None

    @property
    def is_bitonal(self) -> bool:
        return self.pixels.dtype == np.bool_


def save(page: Raster, kind: Format, path: Path) -> None:
    if kind == "tiff":
        _save_tiff(page, path)
    elif kind == "png":
        path.write_bytes(_png(page))
    elif page.is_bitonal:
        path.write_bytes(zlib.compress(np.packbits(page.pixels, axis=1).tobytes()))
    elif max(page.pixels.shape) > _WIDEST_JPEG:
        raise ScanError(f"a JPEG cannot be over {_WIDEST_JPEG:,} pixels long; export it as a TIFF")
    else:
        path.write_bytes(encoded(page.pixels, page.profile, page.dpi))


def _save_tiff(page: Raster, path: Path) -> None:
    """Deflating a photograph takes several times as long as all the rest. PNG is there for that."""
    if page.is_bitonal:
        stated = {"dpi": page.dpi} if page.dpi else {}
        Image.fromarray(page.pixels).save(path, "TIFF", compression="group4", **stated)
        return
    import tifffile

    pixels, channels = page.pixels, np.atleast_3d(page.pixels).shape[2]
    rows = max(1, _STRIP_BYTES // pixels[0].nbytes)
    tifffile.imwrite(
        path,
        # An array would go through NumPy's `tofile`, which takes five times as long.
        (pixels[top : top + rows].tobytes() for top in range(0, len(pixels), rows)),
        shape=pixels.shape,
        dtype=pixels.dtype,
        bigtiff=pixels.nbytes > _LARGEST_TIFF,
        photometric={1: "minisblack", 3: "rgb", 4: "separated"}[channels],
        rowsperstrip=rows,
        iccprofile=page.profile,
        resolution=page.dpi,
        metadata=None,
        software="archive-ingest",
    )


def _png(page: Raster) -> bytes:
    """Pillow cannot write deep colour, and libpng's wrapper neither one bit nor any metadata."""
    if page.is_bitonal:
        Image.fromarray(page.pixels).save(file := io.BytesIO(), "PNG")
        data = file.getvalue()
    else:
        from imagecodecs import PNG, png_encode

        quick = {"level": 1, "strategy": PNG.STRATEGY.RLE, "filter": PNG.FILTER.PAETH}
        data = bytes(png_encode(np.ascontiguousarray(page.pixels), **quick))
    chunks = []
    if page.profile:
        chunks.append(b"iCCPprofile\0\0" + zlib.compress(page.profile))
    if page.dpi:
        chunks.append(b"pHYs" + struct.pack(">IIB", *(round(n / 0.0254) for n in page.dpi), 1))
    framed = ((len(c) - 4).to_bytes(4) + c + zlib.crc32(c).to_bytes(4) for c in chunks)
    return b"".join([data[:_PNG_HEADER], *framed, memoryview(data)[_PNG_HEADER:]])
