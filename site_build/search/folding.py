"""Which differences of spelling search ignores. The browser folds a query by `table`."""

import re
import unicodedata
from functools import cache

SEAM = "+"
"""Parts two pieces that are found both apart and as one word, as in "Arm[strong]"."""
STOP = "。"
"""Counts as a word, so that no phrase runs across it."""

_LETTERS = {
    **dict(zip("łøđðħıŧꝛ", "loddhitr", strict=True)),
    "æ": "ae",
    "œ": "oe",
    "þ": "th",
    # Arabic and Persian keyboards, and scribes, write these for one another.
    **dict(zip("ٱىیکة", "اييكه", strict=True)),
    **dict.fromkeys("[]ʻʼʾʿ", SEAM),
    **dict.fromkeys("、。，．！？；：｡､", f" {STOP} "),
    # Thai and Lao "am" would decompose into another vowel.
    **{sign: f" {sign} " for sign in "\u0e33\u0eb3"},
    "\u0640": "",  # The tatweel only stretches a word.
    "\u200b": " ",
}
# Accents, Hebrew and Arabic points, and variation selectors. The marks of Indic scripts, Thai
# and kana make another word, so they stay.
_OPTIONAL_MARK = re.compile("[\u0300-\u08ff\u1ab0-\u1aff\u1dc0-\u20ff\ufb1e-\ufe2f]")
# Thai, Lao, Burmese, Khmer, kana and Han are written without spaces, so each sign is a word.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u31ff\u3400-\u9fff\uf900-\ufaff"
    "\U00020000-\U0003ffff]"
)

ITSELF, SIGN = 0, 1
"""In the table: a character stays as it is, or stays and is a word by itself."""
_WHOLE_BLOCKS: dict[range, str | int] = {
    range(0x3400, 0xA000): SIGN,
    range(0xAC00, 0xD800): ITSELF,
    range(0xD800, 0xF900): " ",
    range(0x10000, 0x1D000): ITSELF,
    range(0x1F300, 0x20000): " ",
    range(0x20000, 0x2F800): SIGN,
    range(0x2FA20, 0x40000): SIGN,
    range(0x40000, 0xE0000): " ",
    range(0xE0000, 0xE1000): "",
    range(0xE1000, 0x110000): " ",
}
"""These need no look at each character, which would cost every new site a second."""


def fold(text: str) -> str:
    """The words of NFC text with spaces between them. It goes character by character."""
    # Bytes are translated many times faster than characters.
    plain = text.encode(errors="replace").translate(_ASCII).decode()
    return _BEYOND_ASCII.sub(lambda run: run[0].translate(_FOLDED), plain)


@cache
def table() -> tuple[list[int], list[str | int]]:
    """The first code point of each stretch that folds alike, and what the stretch folds to."""
    ends = {block.start: block.stop for block in _WHOLE_BLOCKS}
    starts: list[int] = []
    values: list[str | int] = []
    code = 0
    while code < 0x110000:
        folded = _fold_character(chr(code))
        value = {chr(code): ITSELF, f" {chr(code)} ": SIGN}.get(folded, folded)
        if values[-1:] != [value]:
            starts.append(code)
            values.append(value)
        code = ends.get(code, code + 1)
    return starts, values


def _fold_character(character: str) -> str:
    code = ord(character)
    for block, value in _WHOLE_BLOCKS.items() if code >= 0x3400 else ():
        if code in block:
            return value if isinstance(value, str) else f" {character} " if value else character
    if character in _LETTERS:
        return _LETTERS[character]
    category = unicodedata.category(character)
    if category[0] in "PSZ":  # Or "Smith™" would be one word.
        return " "
    parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    bare = unicodedata.normalize("NFC", "".join(part for part in parts if not _is_optional(part)))
    folded = "".join(map(_fold_bare, bare))
    return f" {folded} " if category == "No" else folded  # Or "3½" would hold 31.


def _is_optional(character: str) -> bool:
    category = unicodedata.category(character)
    return category == "Cf" or (category[0] == "M" and bool(_OPTIONAL_MARK.match(character)))


def _fold_bare(character: str) -> str:
    if character in _LETTERS:
        return _LETTERS[character]
    if character.isdecimal():
        return str(int(character))
    if unicodedata.category(character)[0] not in "LMN":
        return " "
    return f" {character} " if _UNSPACED.match(character) else character


class _Folded(dict[int, str]):
    def __missing__(self, code: int) -> str:
        return self.setdefault(code, _fold_character(chr(code)))


_FOLDED = _Folded()
_ASCII = "".join(_FOLDED[code] for code in range(128)).encode() + bytes(range(128, 256))
_BEYOND_ASCII = re.compile("[^\x00-\x7f][^\x00-\x7f]*")
