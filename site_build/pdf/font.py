"""A font for any script: every character is the same empty box, and a table says which it is."""

import io
from functools import cache, cached_property

from site_build.pdf.objects import Objects

WIDTH, ASCENT, DESCENT = 0.5, 0.8, 0.2
"""Of every character, in font sizes."""

_NAME = "ArchiveIngestInvisible"
_EM = 1000
_BOX = 0, round(-DESCENT * _EM), round(WIDTH * _EM), round(ASCENT * _EM)
_CODES = 0xFFFF
_MOST_IN_A_BLOCK = 100
"""Adobe's limit for the entries of a character map."""


class Font:
    """Gives each character a code of two bytes when it is first met, in whichever plane it lies."""

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._codes = {"\N{REPLACEMENT CHARACTER}": "0001"}
        self._is_used = False

    @cached_property
    def reference(self) -> str:
        self._is_used = True
        return self._objects.reserve()

    def encoded(self, text: str) -> str:
        codes = self._codes
        for character in text:
            if character not in codes and len(codes) < _CODES:
                codes[character] = f"{len(codes) + 1:04x}"
        return f"<{''.join([codes.get(character, '0001') for character in text])}>"

    def write(self) -> None:
        """After the last page."""
        if not self._is_used:
            return
        add, deflated = self._objects.add, self._objects.add_deflated
        program = deflated(_program(), f"/Length1 {len(_program())}")
        descriptor = add(
            f"/Type /FontDescriptor /FontName /{_NAME} /Flags 5 /FontFile2 {program} "
            f"/FontBBox [{' '.join(map(str, _BOX))}] /Descent {_BOX[1]} /Ascent {_BOX[3]} "
            f"/CapHeight {_BOX[3]} /ItalicAngle 0 /StemV 80"
        )
        glyphs = deflated(b"\0\1" * (len(self._codes) + 1))
        shapes = add(
            f"/Type /Font /Subtype /CIDFontType2 /BaseFont /{_NAME} /FontDescriptor {descriptor} "
            "/CIDSystemInfo <</Registry (Adobe) /Ordering (Identity) /Supplement 0>> "
            f"/CIDToGIDMap {glyphs} /DW {_BOX[2]}"
        )
        add(
            f"/Type /Font /Subtype /Type0 /BaseFont /{_NAME} /Encoding /Identity-H "
            f"/DescendantFonts [{shapes}] /ToUnicode {deflated(self._character_map())}",
            at=self.reference,
        )

    def _character_map(self) -> bytes:
        rows = [f"<{code}> <{own.encode('utf-16-be').hex()}>" for own, code in self._codes.items()]
        lines = [
            "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
            "/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def",
            "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
            "1 begincodespacerange <0000> <ffff> endcodespacerange",
        ]
        for start in range(0, len(rows), _MOST_IN_A_BLOCK):
            block = rows[start : start + _MOST_IN_A_BLOCK]
            lines += [f"{len(block)} beginbfchar", *block, "endbfchar"]
        lines.append("endcmap CMapName currentdict /CMap defineresource pop end end")
        return "\n".join(lines).encode()


@cache
def _program() -> bytes:
    """The glyph is a diagonal without area. Viewers measure it, and have nothing to paint."""
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    pen, names = TTGlyphPen(None), [".notdef", "box"]
    pen.moveTo(_BOX[:2])
    pen.lineTo(_BOX[2:])
    pen.closePath()
    builder = FontBuilder(_EM, isTTF=True)
    builder.updateHead(created=0, modified=0)
    builder.font.recalcTimestamp = False
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({ord(" "): "box"})
    builder.setupGlyf(dict.fromkeys(names, pen.glyph()))
    builder.setupHorizontalMetrics(dict.fromkeys(names, (_BOX[2], 0)))
    builder.setupHorizontalHeader(ascent=_BOX[3], descent=_BOX[1])
    builder.setupNameTable({"familyName": _NAME, "styleName": "Regular", "psName": _NAME})
    builder.setupOS2(usWinAscent=_BOX[3], usWinDescent=-_BOX[1], fsType=0)
    builder.setupPost()
    builder.save(file := io.BytesIO())
    return file.getvalue()
