"""The ways in which editors mark where a page begins."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

# With the usual slips, since a marker that is missed leaves its text on the page before.
_WORD = r"(?:pages?|pp?|pg|pag|pge|pgae|paeg|apge|frame|scan|seite|p[aá]gina|صفحة|עמוד)"
_ROMAN = r"(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})(?![^\W\d])"
_STEM = r"(?:[^\[\]]|(?<!\[)\[\w{1,9}\]){1,200}"
_SCAN = rf"{_STEM}\.(?:jpe?g|tiff?|png|jp2|j2k|jpx|webp|avif|pdf)(?:#\d+)?"
_LEAD = rf"{_WORD}(?:[.:]\s*|\s+|(?=\d))(?:no\.?\s*|#)?"

# Whatever follows a number is taken as part of the marker. "[page 12v]" then matches no page and
# is reported, where as plain text it would leave its page's words on the page before.
_NUMBER = rf"{_LEAD}(?P<number>\d[^\[\]]{{0,60}}|(?<=[\s.]){_ROMAN})"
_BRACKETED = re.compile(
    rf"\[\[?\s*+(?:(?:{_WORD}[.:]?\s+)?(?P<scan>{_SCAN})|{_NUMBER})\s*+\]\]?", re.IGNORECASE
)
_BRACKET_MISSED = re.compile(
    rf"\s*+(?=\[|.*\]\s*$)[\[({{]?{_LEAD}(?P<number>\d+)[\])}}]?\s*", re.IGNORECASE
)
_ORNAMENT = r"[\s\-–—=*#_.:]*+"
_WHOLE_LINE = re.compile(
    rf"{_ORNAMENT}{_LEAD}(?P<number>\d+[a-z]?|{_ROMAN}){_ORNAMENT}", re.IGNORECASE
)
_NEAR_MISS = re.compile(rf"\W*+(?:{_LEAD}\d+|(?<=\[)\d+|{_SCAN})\W*", re.IGNORECASE)
_NUMBER_OR_RANGE = r"\d\w*(?:(?:\s*[-–—&/.,]\s*|\s+and\s+|\s+to\s+)\d\w*)?"
_HEADING = re.compile(
    rf"\s*(?:(?P<scan>{_SCAN})\s*$|{_LEAD}(?P<number>{_NUMBER_OR_RANGE}){_ORNAMENT})", re.IGNORECASE
)
# One for one, so that places in the line stay. Word slips direction marks into mixed text.
_UNSEEN = "\u061c\u200b\u200e\u200f\u202a\u202b\u202c\u2060\u2066\u2067\u2068\u2069"
_PLAIN = str.maketrans("［］" + _UNSEEN, "[]" + " " * len(_UNSEEN))


@dataclass(frozen=True, slots=True)
class Marker:
    name: str
    start: int
    end: int
    """With `start`, the characters of the line that the marker takes up."""


def bracketed(line: str) -> Iterator[Marker]:
    """`[page 12]`, `[p. 12]` or `[0012.jpg]`, anywhere; `[page 12` alone on its line."""
    line = line.translate(_PLAIN)
    if match := _BRACKET_MISSED.fullmatch(line):
        return iter([_marker(match)])
    return map(_marker, _BRACKETED.finditer(line))


def heading(line: str) -> Iterator[Marker]:
    """A heading "Page 12" or "0012.jpg". Of "Page 12: the oath", the rest stays a heading."""
    line = line.translate(_PLAIN)
    if match := _WHOLE_LINE.fullmatch(line) or _HEADING.match(line):
        yield _marker(match)


def bare(line: str) -> Iterator[Marker]:
    """An ordinary line that says only "Page 12", perhaps between dashes."""
    if match := _WHOLE_LINE.fullmatch(line.translate(_PLAIN)):
        yield _marker(match)


def resembles_one(line: str) -> bool:
    """A line such as "Page 12", "(p. 12)", "[12]" or "0012.jpg", which may be meant as a marker."""
    return bool(_NEAR_MISS.fullmatch(line.translate(_PLAIN)))


def _marker(match: re.Match[str]) -> Marker:
    name = match["number"] or match["scan"]
    return Marker(name.strip().rstrip(".:"), match.start(), match.end())
