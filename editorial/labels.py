"""What is written on the leaves: page and folio numbers that count on from the first."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, islice, repeat

_FOLIO = re.compile(r"(.*?)(\d{1,9})(\s?)(recto|verso|[rvab])(?![^\W\d])(\D*)", re.IGNORECASE)
_NUMBER = re.compile(r"(.*?)(\d{1,9})(\D*)")
_ROMAN = re.compile(r"((?:.*[\s.\[(])?)([ivxlcdm]{1,15}|[IVXLCDM]{1,15})(\W*)")
_SIDES = [("r", "v"), ("recto", "verso"), ("a", "b")]
_NUMERALS = dict(
    zip(
        ("m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"),
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        strict=True,
    )
)


@dataclass(frozen=True, slots=True)
class LabelRun:
    numbers: Sequence[int]
    first: str


def labels_of(runs: Sequence[LabelRun], halves: Mapping[int, int]) -> dict[int, list[str]]:
    """By page number, a label for each of its `halves`. Of two runs, the later one holds."""
    labels: dict[int, list[str]] = {}
    for run in runs:
        counted = counting_from(run.first)
        labels |= {number: list(islice(counted, halves[number])) for number in run.numbers}
    return labels


def counting_from(first: str) -> Iterator[str]:
    """`1r` goes on to `1v` and `2r`, `iv` to `v`, and `A9` to `A10`. Other text stays as it is."""
    if folio := _FOLIO.fullmatch(first):
        before, number, gap, side, after = folio.groups()
        pair = next(pair for pair in _SIDES if side.lower() in pair)
        sides = [each.upper() if side.isupper() else each for each in pair]
        places = count(2 * int(number) + pair.index(side.lower()))
        return (f"{before}{n // 2:0{len(number)}}{gap}{sides[n % 2]}{after}" for n in places)
    if plain := _NUMBER.fullmatch(first):
        return (f"{plain[1]}{n:0{len(plain[2])}}{plain[3]}" for n in count(int(plain[2])))
    if (roman := _ROMAN.fullmatch(first)) and (start := _value(roman[2].lower())):
        cased = str.upper if roman[2].isupper() else str.lower
        return (f"{roman[1]}{cased(_roman(n))}{roman[3]}" for n in count(start))
    return repeat(first)


def _roman(number: int) -> str:
    letters = ""
    for numeral, value in _NUMERALS.items():
        times, number = divmod(number, value)
        letters += numeral * times
    return letters


def _value(letters: str) -> int | None:
    """None for a word, such as "lid", that only has a numeral's letters."""
    value = sum(_NUMERALS[each] for each in re.findall("|".join(_NUMERALS), letters))
    return value if _roman(value) == letters else None
