"""Reads the header of a JPEG XL file, of which its decoder passes on nothing but the pixels.

The fields are those of SizeHeader and ImageMetadata in ISO/IEC 18181-1.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ingest.decode import colour_codes
from ingest.decode.colour_codes import Point
from ingest.errors import CUT_SHORT, ScanError
from orientation.resampling import Size

_SIGNATURE = b"\xff\x0a"
_LONGEST_HEADER = 1 << 16
_SHAPES = ((1, 1), (12, 10), (4, 3), (3, 2), (16, 9), (5, 4), (2, 1))
_ALPHA, _SPOT_COLOUR, _BLACK, _MOSAIC = 0, 2, 4, 5
_GREY, _CUSTOM = 1, 2
_WHITES = {10: (1 / 3, 1 / 3), 11: (0.314, 0.351)}
_PRIMARIES = {9: colour_codes.PRIMARIES[9], 11: colour_codes.PRIMARIES[12]}

Coding = tuple[tuple[int, int], ...]
"""Two bits choose one of four ways to read a number: so many bits, plus so much."""
_SIDE: Coding = ((9, 1), (13, 1), (18, 1), (30, 1))
_ENUM: Coding = ((0, 0), (0, 1), (4, 2), (6, 18))
_COORDINATE: Coding = ((19, 0), (19, 1 << 19), (20, 1 << 20), (21, 1 << 21))


@dataclass(frozen=True, slots=True)
class JpegXlHeader:
    size: Size
    orientation: int = 1
    white: int | None = 255
    """None for floating point."""
    premultiplied: bool = False
    profile: bytes | None = None
    """Of the decoder's pixels."""
    channels: int = 3
    """Of colour and alpha. Any others, such as a depth map, come after them."""


class _Bits:
    def __init__(self, data: bytes) -> None:
        self._value, self._left = int.from_bytes(data, "little"), 8 * len(data)

    def take(self, count: int = 1) -> int:
        if count > self._left:
            raise ScanError(CUT_SHORT)
        taken = self._value & (1 << count) - 1
        self._value, self._left = self._value >> count, self._left - count
        return taken

    def number(self, coding: Coding) -> int:
        count, offset = coding[self.take(2)]
        return self.take(count) + offset


def boxes(data: bytes) -> Iterator[tuple[bytes, memoryview]]:
    """Each one's type and content. A bare codestream counts as one box."""
    if data.startswith(_SIGNATURE):
        yield b"jxlc", memoryview(data)
        return
    at = 0
    while at + 8 <= len(data):
        length, start = int.from_bytes(data[at : at + 4]) or len(data), at + 8
        if length == 1:
            length, start = int.from_bytes(data[start : start + 8]), start + 8
        yield data[at + 4 : at + 8], memoryview(data)[start : at + length]
        at = max(start, at + length)


def jpegxl_header(data: bytes) -> JpegXlHeader:
    # Each part of a divided codestream begins with its number.
    parts = (
        box[4 * (kind == b"jxlp") :] for kind, box in boxes(data) if kind in (b"jxlc", b"jxlp")
    )
    bits = _Bits(
        b"".join(part[:_LONGEST_HEADER] for part in parts)[len(_SIGNATURE) : _LONGEST_HEADER]
    )
    size = _size(bits)
    if bits.take():  # All else is at its default.
        return JpegXlHeader(size)
    orientation = _orientation(bits) if bits.take() else 1
    white = _white(bits)
    bits.take()  # Whether 16 bits hold the decoder's own numbers.
    channels = bits.number(((0, 0), (0, 1), (4, 2), (12, 1)))
    alphas = [_alpha(bits) for _ in range(channels)]
    alpha, is_lossy = alphas[0] if alphas else None, bool(bits.take())
    is_grey, profile = _colours(bits, is_lossy)
    shown = (1 if is_grey else 3) + bool(alpha)
    return JpegXlHeader(size, orientation, white, alpha == "premultiplied", profile, shown)


def _size(bits: _Bits) -> Size:
    is_small = bits.take()

    def side() -> int:
        return 8 * (bits.take(5) + 1) if is_small else bits.number(_SIDE)

    height, shape = side(), bits.take(3)
    return height * _SHAPES[shape - 1][0] // _SHAPES[shape - 1][1] if shape else side(), height


def _orientation(bits: _Bits) -> int:
    """Reads on past a size to display at, a preview's size and an animation's timing."""
    orientation = bits.take(3) + 1
    if bits.take():
        _size(bits)
    if bits.take():
        in_blocks = ((0, 16), (0, 32), (5, 1), (9, 33))
        side = in_blocks if bits.take() else ((6, 1), (8, 65), (10, 321), (12, 1345))
        bits.number(side)
        if not bits.take(3):
            bits.number(side)
    if bits.take():
        bits.number(((0, 100), (0, 1000), (10, 1), (30, 1)))
        bits.number(((0, 1), (0, 1001), (8, 1), (10, 1)))
        bits.number(((0, 0), (3, 0), (16, 0), (32, 0)))
        bits.take()
    return orientation


def _white(bits: _Bits) -> int | None:
    if bits.take():
        bits.number(((0, 32), (0, 16), (0, 24), (6, 1)))
        bits.take(4)
        return None
    depth = bits.number(((0, 8), (0, 10), (0, 12), (6, 1)))
    return (1 << depth) - 1 if depth <= 16 else None


def _alpha(bits: _Bits) -> Literal["straight", "premultiplied"] | None:
    """Reads the description of one further channel, which need not be alpha."""
    if bits.take():
        return "straight"
    kind = bits.number(_ENUM)
    if kind == _BLACK:
        raise ScanError("it is a JPEG XL in CMYK, which cannot be read; save a TIFF of it")
    _white(bits)
    bits.number(((0, 0), (0, 3), (0, 4), (3, 1)))
    bits.take(8 * bits.number(((0, 0), (4, 0), (5, 16), (10, 48))))  # Its name.
    if kind == _SPOT_COLOUR:
        bits.take(64)
    elif kind == _MOSAIC:
        bits.number(((0, 1), (2, 0), (4, 3), (8, 19)))
    if kind != _ALPHA:
        return None
    return "premultiplied" if bits.take() else "straight"


def _colours(bits: _Bits, is_lossy: bool) -> tuple[bool, bytes | None]:
    """Whether the picture is grey, and its profile."""
    if bits.take():
        return False, None
    has_icc, is_grey = bits.take(), bits.number(_ENUM) == _GREY
    if has_icc:  # The decoder keeps that to itself, and gives lossy pixels in linear sRGB.
        profile = colour_codes.profile(is_grey, curve=colour_codes.LINEAR) if is_lossy else None
        return is_grey, profile
    code = bits.number(_ENUM)
    white = _point(bits) if code == _CUSTOM else _WHITES.get(code)
    code = 1 if is_grey else bits.number(_ENUM)
    custom = (_point(bits), _point(bits), _point(bits)) if code == _CUSTOM else None
    curve = (
        1e7 / max(1, bits.take(24)) if bits.take() else colour_codes.GAMMAS.get(bits.number(_ENUM))
    )
    return is_grey, colour_codes.profile(is_grey, white, custom or _PRIMARIES.get(code), curve)


def _point(bits: _Bits) -> Point:
    x, y = (bits.number(_COORDINATE) for _ in range(2))
    return (x >> 1 ^ -(x & 1)) / 1e6, (y >> 1 ^ -(y & 1)) / 1e6
