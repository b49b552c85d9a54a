"""The words on a PDF's page, as PDFium gives them to a viewer, whether or not they show."""

import ctypes
import math
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

import pypdfium2 as pdfium
from pypdfium2 import raw

from ingest.affine import Affine, Box, Point
from site_build.transcripts.recognised.outlines import is_right_to_left


@dataclass(frozen=True, slots=True)
class Letter:
    """Its boxes are in pixels of the page as shown."""

    text: str
    holder: int
    """The address of the text object that draws it."""
    strokes: Box
    cell: Box
    """The room that its font gives it."""


@dataclass(slots=True, eq=False)
class Word:
    angle: float
    """The way that it runs, in degrees clockwise from level."""
    origin: Point
    """A point of its baseline."""
    letters: list[Letter] = field(default_factory=list)

    @property
    def text(self) -> str:
        """PDFium gives a character beyond U+FFFF in two halves."""
        halves = "".join(letter.text for letter in self.letters)
        return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    @property
    def box(self) -> Box:
        lefts, tops, rights, bottoms = zip(*(letter.cell for letter in self.letters), strict=True)
        return min(lefts), min(tops), max(rights), max(bottoms)

    @property
    def is_level(self) -> bool:
        return round(self.angle / 90) % 2 == 0


def address(item: object) -> int:
    return ctypes.cast(item, ctypes.c_void_p).value or 0  # type: ignore[arg-type]


def middle(box: Box) -> Point:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def words_of(text: pdfium.PdfTextPage, to_pixels: Affine) -> Iterator[Word]:
    word, matrix, x, y = None, raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    for index in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(text, index)
        is_hyphen = code in (2, 0xFFFE) and raw.FPDFText_IsHyphen(text, index) == 1
        sign = "-" if is_hyphen else chr(code) if code < 0x110000 else "\0"
        letter = None
        if not (sign.isspace() or unicodedata.category(sign) == "Cc"):
            holder = address(raw.FPDFText_GetTextObject(text, index))
            boxes = (to_pixels.box(*text.get_charbox(index, loose)) for loose in (False, True))
            letter = Letter(sign, holder, *boxes)
        if word and not (letter and _adjoins(word.letters[-1], letter)):
            yield word
            word = None
        if letter and not word:
            raw.FPDFText_GetMatrix(text, index, matrix)
            # Tesseract writes Arabic backwards, by mirroring it.
            way = math.copysign(1, matrix.a * matrix.d - matrix.b * matrix.c)
            x0, y0 = to_pixels.point(0, 0)
            x1, y1 = to_pixels.point(way * matrix.a, way * matrix.b)
            raw.FPDFText_GetCharOrigin(text, index, x, y)
            word = Word(
                math.degrees(math.atan2(y1 - y0, x1 - x0)), to_pixels.point(x.value, y.value)
            )
        if letter and word:
            word.letters.append(letter)
            if is_hyphen:  # PDFium puts no line break after it.
                yield word
                word = None
    if word:
        yield word


def _adjoins(last: Letter, letter: Letter) -> bool:
    """PDFium misses some line breaks on a turned page, and some spaces where the script changes."""
    one, other = last.cell, letter.cell
    size = max(box[end] - box[end - 2] for box in (one, other) for end in (2, 3))
    gap = max(one[0] - other[2], other[0] - one[2], one[1] - other[3], other[1] - one[3])
    changes = is_right_to_left(last.text) != is_right_to_left(letter.text)
    return gap <= size * (0.2 if changes and (last.text + letter.text).isalnum() else 1)
