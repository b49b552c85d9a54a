"""Saves a treated page. Nothing of its scan's metadata is written but its profile and its dpi."""

import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ingest.derivatives.planes import Planes
from ingest.errors import ScanError
from ingest.export.jpegs import described
from ingest.export.master import Dpi
from ingest.export.order import Format
from orientation.resampling import Size, size_of
from orientation.turning import turned, turned_view

QUALITY = 95
_WIDEST_JPEG = 65500
_LARGEST_TIFF = 2**32 - 2**25
_STRIP = 128
"""In rows. Of 32 to 512, this turned large frames the fastest."""
_PNG, _PNG_UP, _PNG_CHUNK = b"\x89PNG\r\n\x1a\n", 2, 2**24
"""Its signature, the filter that takes each row from the one above, and the most in a chunk."""


@dataclass(frozen=True, slots=True)
class Raster:
    pixels: NDArray[Any]
    turn: int
    """What is still to be done to them. Turning strip by strip spares a copy of the whole."""
    is_bitonal: bool
    profile: bytes | None
    dpi: Dpi | None

    @property
    def size(self) -> Size:
        return size_of(turned_view(self.pixels, self.turn))

    @property
    def channels(self) -> int:
        return int(np.atleast_3d(self.pixels).shape[2])

    def strips(self) -> Iterator[NDArray[Any]]:
        """From the top. A bitonal page has eight pixels in a byte, and a set bit is white."""
        upright = turned_view(self.pixels, self.turn)
        for top in range(0, len(upright), _STRIP):
            strip = turned(turned_view(upright[top : top + _STRIP], -self.turn), self.turn)
            yield np.packbits(strip > 127, axis=1) if self.is_bitonal else strip


def save(page: Raster, kind: Format, path: Path) -> None:
    if kind == "tiff":
        _save_tiff(page, path)
    elif kind == "png":
        _save_png(page, path)
    elif page.is_bitonal:
        path.write_bytes(zlib.compress(b"".join(strip.tobytes() for strip in page.strips())))
    elif max(page.size) > _WIDEST_JPEG:
        raise ScanError(f"a JPEG cannot be over {_WIDEST_JPEG:,} pixels long; export it as a TIFF")
    else:
        jpeg = Planes.of(page.pixels, page.turn).jpeg(QUALITY)
        path.write_bytes(described(jpeg, page.profile, page.dpi))


def _save_tiff(page: Raster, path: Path) -> None:
    """Deflating a photograph takes longer than all the rest. PNG is there for that."""
    strips = (strip.tobytes() for strip in page.strips())
    if page.is_bitonal:
        image = Image.frombytes("1", page.size, b"".join(strips))
        image.save(path, "TIFF", compression="group4", **{"dpi": page.dpi} if page.dpi else {})
        return
    import tifffile

    tifffile.imwrite(
        path,
        strips,  # An array would go through NumPy's `tofile`, which takes five times as long.
        shape=page.size[::-1] + page.pixels.shape[2:],
        dtype=page.pixels.dtype,
        bigtiff=page.pixels.nbytes > _LARGEST_TIFF,
        photometric={1: "minisblack", 3: "rgb", 4: "separated"}[page.channels],
        rowsperstrip=_STRIP,
        iccprofile=page.profile,
        resolution=page.dpi,
        metadata=None,
        software="archive-ingest",
    )


def _save_png(page: Raster, path: Path) -> None:
    """Pillow cannot write deep colour, and libpng takes twice as long as libdeflate."""
    from imagecodecs import deflate_encode

    bits = 1 if page.is_bitonal else 8 * page.pixels.itemsize
    width, height = page.size
    filtered = np.empty((height, 1 + -(-width * page.channels * bits // 8)), np.uint8)
    filtered[:, 0], above = _PNG_UP, np.uint8(0)
    for number, strip in enumerate(page.strips()):
        rows = strip.astype(strip.dtype.newbyteorder(">"), copy=False).reshape(len(strip), -1)
        rows, place = rows.view(np.uint8), filtered[number * _STRIP :][:_STRIP, 1:]
        np.subtract(rows[1:], rows[:-1], out=place[1:])
        place[0], above = rows[0] - above, rows[-1]
    data = memoryview(deflate_encode(cast(bytes, filtered), 1))

    header = struct.pack(">II5B", width, height, bits, 2 if page.channels == 3 else 0, 0, 0, 0)
    chunks: list[tuple[bytes, bytes | memoryview]] = [(b"IHDR", header)]
    if page.profile:
        chunks.append((b"iCCP", b"profile\0\0" + zlib.compress(page.profile)))
    if page.dpi:
        chunks.append((b"pHYs", struct.pack(">IIB", *(round(n / 0.0254) for n in page.dpi), 1)))
    chunks += [(b"IDAT", data[at : at + _PNG_CHUNK]) for at in range(0, len(data), _PNG_CHUNK)]
    with path.open("wb") as file:
        file.write(_PNG)
        for name, body in (*chunks, (b"IEND", b"")):
            checksum = zlib.crc32(body, zlib.crc32(name))
            file.writelines([len(body).to_bytes(4), name, body, checksum.to_bytes(4)])
