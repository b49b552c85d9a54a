"""The ways in which editors mark where a page begins."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from site_build.transcripts.names import ScanNames

# With the usual slips, since a marker that is missed leaves its text on the page before.
_WORD = r"(?:pages?|pp?|pg|pag|pge|pgae|paeg|apge|frame|scan|seite|p[aá]gina|صفحة|עמוד)"
_ROMAN = r"(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})(?![^\W\d])"
_NAME = r"(?:[^\[\]]|(?<!\[)\[\w{1,9}\]){1,220}"
_LEAD = rf"{_WORD}(?:[.:]\s*|\s+|(?=\d))(?:no\.?\s*|#)?"

# Whatever follows a number is taken as part of the marker. "[page 12v]" then matches no page and
# is reported, where as plain text it would leave its page's words on the page before.
_NUMBER = re.compile(rf"{_LEAD}(?P<number>\d[^\[\]]{{0,60}}|(?<=[\s.]){_ROMAN})", re.IGNORECASE)
_BRACKETED = re.compile(rf"\[\[?\s*+({_NAME})\]\]?")
_BEFORE_A_NAME = re.compile(rf"^{_WORD}[.:]?\s+", re.IGNORECASE)
_BRACKET_MISSED = re.compile(
    rf"\s*+(?=\[|.*\]\s*$)[\[({{]?{_LEAD}(?P<number>\d+)[\])}}]?\s*", re.IGNORECASE
)
_ORNAMENT = r"[\s\-–—=*#_.:]*+"
_WHOLE_LINE = re.compile(
    rf"{_ORNAMENT}{_LEAD}(?P<number>\d+[a-z]?|{_ROMAN}){_ORNAMENT}", re.IGNORECASE
)
_NEAR_MISS = re.compile(rf"\W*+(?:{_LEAD}|(?<=\[))(?P<number>\d+)\W*", re.IGNORECASE)
_LONE_NAME = re.compile(r"\W*+(.{0,220}\w)\W*+")
_NUMBER_OR_RANGE = r"\d\w*(?:(?:\s*[-–—&/.,]\s*|\s+and\s+|\s+to\s+)\d\w*)?"
_HEADING = re.compile(rf"\s*{_LEAD}(?P<number>{_NUMBER_OR_RANGE}){_ORNAMENT}", re.IGNORECASE)
# One for one, so that places in the line stay. Word slips direction marks into mixed text.
_UNSEEN = "\u061c\u200b\u200e\u200f\u202a\u202b\u202c\u2060\u2066\u2067\u2068\u2069"
_PLAIN = str.maketrans("［］" + _UNSEEN, "[]" + " " * len(_UNSEEN))


@dataclass(frozen=True, slots=True)
class Marker:
    name: str
    start: int
    end: int
    """With `start`, the characters of the line that the marker takes up."""


def bracketed(line: str, names: ScanNames) -> Iterator[Marker]:
    """`[page 12]`, `[p. 12]` or `[0012.jpg]`, anywhere; `[page 12` alone on its line."""
    line = line.translate(_PLAIN)
    if match := _BRACKET_MISSED.fullmatch(line):
        yield _marker(match)
        return
    position = 0
    while match := _BRACKETED.search(line, position):
        if name := _named(match[1].strip(), names):
            yield Marker(name, *match.span())
        # An editor's note may have a marker inside it.
        position = match.end() if name else match.start() + 1


def heading(line: str, names: ScanNames) -> Iterator[Marker]:
    """A heading "Page 12" or "0012.jpg". Of "Page 12: the oath", the rest stays a heading."""
    line = line.translate(_PLAIN)
    if re.fullmatch(_NAME, name := line.strip()) and name in names:
        yield Marker(name, 0, len(line))
    elif match := _WHOLE_LINE.fullmatch(line) or _HEADING.match(line):
        yield _marker(match)


def bare(line: str) -> Iterator[Marker]:
    """An ordinary line that says only "Page 12", perhaps between dashes."""
    if match := _WHOLE_LINE.fullmatch(line.translate(_PLAIN)):
        yield _marker(match)


def near_miss(line: str, names: ScanNames) -> str | None:
    """What a line such as "Page 12", "(p. 12)", "[12]" or "0012.jpg" would name as a marker."""
    line = line.translate(_PLAIN)
    if match := _NEAR_MISS.fullmatch(line):
        return match["number"]
    match = _LONE_NAME.fullmatch(line)
    return match[1] if match and match[1] in names else None


def _named(text: str, names: ScanNames) -> str | None:
    if names.has_one_like(text):  # "scan 12.jpg" may be the whole name.
        return text
    if (name := _BEFORE_A_NAME.sub("", text)) in names:
        return name
    match = _NUMBER.fullmatch(text)
    return _marker(match).name if match else None


def _marker(match: re.Match[str]) -> Marker:
    return Marker(match["number"].strip().rstrip(".:"), match.start(), match.end())
