"""Puts a line into reading order, by where its words and letters lie.

A PDF may store Arabic and Hebrew either way round, and PDFium turns back only some.
"""

import math
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from ingest.decode.pdf_text.words import Letter, Word, middle
from site_build.transcripts.recognised.outlines import is_right_to_left

_OPENING, _CLOSING = "([{", ")]}"
_MIRRORED = str.maketrans(_OPENING + _CLOSING, _CLOSING + _OPENING)

Place = Callable[[Letter], float]


def in_reading_order(line: list[Word]) -> list[Word]:
    text = "".join(word.text for word in line)
    cos, sin = math.cos(math.radians(line[0].angle)), math.sin(math.radians(line[0].angle))

    def place(letter: Letter) -> float:
        x, y = middle(letter.cell)
        return x * cos + y * sin

    is_rtl = 2 * sum(map(is_right_to_left, text)) > sum(map(str.isalpha, text))
    words = [_word(word, place) for word in line]
    words.sort(key=lambda word: sum(map(place, word.letters)) / len(word.letters), reverse=is_rtl)

    def runs_against(word: Word) -> bool:
        return any(map(str.isalpha, word.text)) and is_right_to_left(word.text) != is_rtl

    runs = groupby(words, runs_against)
    words = [word for against, run in runs for word in list(run)[:: -1 if against else 1]]
    brackets = (sign for word in words for sign in word.text if sign in _OPENING + _CLOSING)
    return list(map(_mirrored, words)) if is_rtl and next(brackets, "(") in _CLOSING else words


def _word(word: Word, place: Place) -> Word:
    """A number or a Latin name within it keeps its own order."""
    if not is_right_to_left(word.text):
        return word
    units = sorted(_units(word.letters, place), key=lambda unit: -round(place(unit[0]), 1))
    return replace(word, letters=[letter for unit in units for letter in unit])


def _units(letters: Sequence[Letter], place: Place) -> Iterator[list[Letter]]:
    """What moves together: a letter with its vowel signs, or a number."""
    marks = [letter for letter in letters if unicodedata.combining(letter.text)]
    bases = [letter for letter in letters if not unicodedata.combining(letter.text)] or marks
    above: dict[int, list[Letter]] = {}
    for mark in marks if bases is not marks else ():
        nearest = min(range(len(bases)), key=lambda at: abs(place(bases[at]) - place(mark)))
        above.setdefault(nearest, []).append(mark)
    for is_ltr, run in groupby(enumerate(bases), lambda each: _is_left_to_right(each[1])):
        units = [[base, *above.get(at, ())] for at, base in run]
        yield from [[letter for unit in units for letter in unit]] if is_ltr else units


def _is_left_to_right(letter: Letter) -> bool:
    return letter.text.isalnum() and not is_right_to_left(letter.text)


def _mirrored(word: Word) -> Word:
    letters = [replace(each, text=each.text.translate(_MIRRORED)) for each in word.letters]
    return replace(word, letters=letters)
