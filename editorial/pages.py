"""The one page matcher: from what an editor calls a page, or a range of them, to numbers."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from editorial.errors import Mistake, did_you_mean
from editorial.values import DASHES

_NUMBER = re.compile(r"\d{1,18}")
_DASH = re.compile(rf"[{DASHES}]+")
_PARITY = re.compile(r"(?<=[\s,(])(even|odd)\)?$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Scan:
    """One file of a document."""

    name: str
    pages: int = 1
    digest: str = ""
    failed: bool = False
    """It cannot be read now, and `pages` is its last known count, or 1."""
    aliases: tuple[str, ...] = ()
    """Other files that stand for it, such as the JPEG beside a master TIFF."""
    is_pdf: bool = False
    """By its content, whatever its name says."""

    @property
    def count_is_open(self) -> bool:
        """It may hold more pages than we know of."""
        return self.failed and (self.is_pdf or self.name.lower().endswith((".tif", ".tiff")))

    def page_name(self, index: int) -> str:
        return f"{self.name}#{index + 1}" if self.pages > 1 or self.is_pdf else self.name


@dataclass(frozen=True, slots=True)
class Match:
    number: int
    by_number: bool
    """The text gave a position, which an inserted scan would shift."""


@dataclass(frozen=True, slots=True)
class Selection:
    numbers: Sequence[int]
    by_number: bool
    is_range: bool


def fold(name: str) -> str:
    """The same for names that differ only in letter case or Unicode form."""
    if name.isascii():
        return name.lower()
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold())


@dataclass(frozen=True)
class Matcher:
    document: str
    places: Sequence[tuple[Scan, int]]
    """Each page's scan and its index in that file, in number order."""

    def find(self, text: str) -> Match | None:
        """One page. The name of a file with several pages gives its first."""
        found = self._single(text.strip())
        if found and 1 <= found.numbers[0] <= len(self.places):
            return Match(found.numbers[0], found.by_number)
        return None

    def select(self, text: str, *, withholds: bool = False) -> Selection:
        """A page, a whole file or a range. Pages that a failed scan may hold are left out."""
        single, span = self._single(text), self._range(text)
        if single and span and self._exists(span.numbers[-1]):
            raise Mistake(
                f'"{text}" is both a range and the scan {self._name(single.numbers[0])}. '
                "Write the full file name, or the range with spaces around its dash."
            )
        if not (found := single or span):
            if any(scan.count_is_open for scan in self._scans(text.rpartition("#")[0])):
                return Selection((), by_number=False, is_range=False)
            names = (scan.page_name(index) for scan, index in self.places)
            remedy = did_you_mean(text, names, 'Write a file name, a number or "20-31".')
            raise Mistake(f'"{text}" matches no page of "{self.document}". {remedy}')
        numbers, count = found.numbers, len(self.places)
        if not (self._exists(numbers[0]) and self._exists(numbers[-1])):
            raise Mistake(
                f'"{text}" reaches outside "{self.document}". Its pages are 1 to {count}.'
            )
        if numbers[-1] > count:
            if withholds and (unread := [s for s, _ in self.places[:-1] if s.count_is_open]):
                raise Mistake(
                    f'"{text}" could be any page after {unread[0].name}, whose pages cannot be '
                    "counted. Mend that file, or name the pages by their files."
                )
            step = numbers.step if isinstance(numbers, range) else 1
            numbers = range(numbers[0], count + 1, step)
        return Selection(numbers, found.by_number, found.is_range)

    def pin_name(self, number: int) -> str:
        scan, index = self.places[number - 1]
        # A backslash is read as a slash, and a control character as a backslash gone wrong.
        can_be_typed = not re.search(r"[\\\x00-\x1f]", scan.name)
        return scan.page_name(index) if can_be_typed and not scan.is_pdf else str(number)

    def range_name(self, numbers: Sequence[int], *, by_number: bool = False) -> str:
        """Spell consecutive numbers, or every other one, as a range: by file name if it can be."""
        every_other = len(numbers) > 1 and numbers[1] - numbers[0] == 2
        ends = self.pin_name(numbers[0]), self.pin_name(numbers[-1])
        if not (by_number or every_other or any(map(str.isdecimal, ends))):
            return "-".join(ends)
        span = f"{numbers[0]}-{numbers[-1]}"
        if self._named(span):  # Spreads are often filed as 12-13.jpg.
            span = span.replace("-", " - ")
        return f"{span} {('even', 'odd')[numbers[0] % 2]}" if every_other else span

    def _single(self, text: str) -> Selection | None:
        named = self._named(text)
        if _NUMBER.fullmatch(text):
            if other := next((number for number in named if number != int(text)), None):
                raise Mistake(
                    f'"{text}" could be page {int(text)} or the scan {self._name(other)}, which '
                    f'is page {other}. Write a full file name, such as "{self._name(other)}".'
                )
            return Selection([int(text)], by_number=True, is_range=False)
        if len(files := {self.places[number - 1][0].name for number in named}) > 1:
            raise Mistake(
                f'"{text}" could be {" or ".join(sorted(files))}. Write the exact file name.'
            )
        if not named:
            return None
        # "ledger.pdf#3" is as much a position as 3 is.
        in_pdf = len(named) == 1 and self.places[named[0] - 1][0].is_pdf
        return Selection(named, by_number=in_pdf, is_range=len(named) > 1)

    def _range(self, text: str) -> Selection | None:
        parity = _PARITY.search(text)
        span = text[: parity.start()].rstrip(" ,(") if parity else text
        for dash in _DASH.finditer(span):
            first, last = self._end(span[: dash.start()]), self._end(span[dash.end() :])
            if not (first and last):
                continue
            start, stop = first.numbers[0], last.numbers[-1]
            numbers = range(start, stop + 1)
            if parity:
                numbers = numbers[(start + (parity[1].lower() == "odd")) % 2 :: 2]
            if numbers:
                by_number = first.by_number or last.by_number or bool(parity)
                return Selection(numbers, by_number, is_range=True)
            if not self._named(text):
                raise Mistake(f'the range "{text}" holds no page. Write its first page first.')
        return None

    def _end(self, text: str) -> Selection | None:
        """A range's end. Only with leading zeros might a number there be meant as a stem."""
        text = text.strip()
        if _NUMBER.fullmatch(text) and not text.startswith("0"):
            return Selection([int(text)], by_number=True, is_range=False)
        return self._single(text)

    def _exists(self, number: int) -> bool:
        return 1 <= number <= len(self.places) or (number > 0 and self._count_is_open)

    def _name(self, number: int) -> str:
        scan, index = self.places[number - 1]
        return scan.page_name(index)

    def _scans(self, text: str) -> Iterator[Scan]:
        return (self.places[number - 1][0] for number in self._named(text))

    def _named(self, text: str) -> list[int]:
        """By file name, else by stem. Exact spelling decides between names that fold alike."""
        folder, _, name = text.rpartition("/")
        if folder and not f"/{fold(self.document)}".endswith(
            "/" + fold(folder).removeprefix("raw/")
        ):
            return []
        names, stems = self._index
        numbers = names.get(fold(name)) or stems.get(fold(name), [])
        return [number for number in numbers if self._name(number) == name] or numbers

    @cached_property
    def _count_is_open(self) -> bool:
        return any(scan.count_is_open for scan, _ in self.places)

    @cached_property
    def _index(self) -> tuple[dict[str, list[int]], dict[str, list[int]]]:
        names, stems = defaultdict(list), defaultdict(list)
        for number, (scan, index) in enumerate(self.places, 1):
            for name in {fold(name.strip()) for name in (scan.name, *scan.aliases)}:
                names[name].append(number)
                names[f"{name}#{index + 1}"].append(number)
            if scan.pages == 1 and not scan.is_pdf:
                stems[fold(scan.name.rpartition(".")[0])].append(number)
        return names, stems
