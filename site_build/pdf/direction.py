"""Puts a line's characters in the order in which they lie, from left to right.

That is how a PDF holds Arabic and Hebrew, and what viewers undo. These are the rules of Unicode's
bidirectional algorithm for a line without embeddings. The libraries for it are under the LGPL.
"""

import re
from itertools import groupby
from unicodedata import bidirectional

_KINDS = {"L": "L", "R": "R", "AL": "R", "EN": "1", "AN": "1", "NSM": "'", "ET": "%"}
_KINDS |= {"CS": ",", "ES": ","}
_NUMBER = re.compile(r"%*1+(?:,1+)*%*")
_MARKED = re.compile(r"([^'])'+")
_LEFT_TO_RIGHT = re.compile(r"L(?:[^R]*[L1])?")
_RIGHT_TO_LEFT = re.compile(r"R(?:[^L]*[R1])?")


def leaning(text: str) -> int:
    """How many more of its letters run from the right than from the left. Viewers go by that."""
    kinds = _kinds(text)
    return kinds.count("R") - kinds.count("L")


def visual_order(line: str) -> list[int]:
    """The characters' indices, from the leftmost."""
    order = list(range(len(line)))
    if line.isascii() or "R" not in (kinds := _kinds(line)):
        return order
    kinds = _NUMBER.sub(lambda number: "1" * len(number[0]), kinds)
    is_rtl = leaning(line) > 0
    levels = [int(is_rtl)] * len(line)
    for run in (_LEFT_TO_RIGHT if is_rtl else _RIGHT_TO_LEFT).finditer(kinds):
        levels[run.start() : run.end()] = [1 + is_rtl] * len(run[0])
    levels = [2 if level and kinds[at] == "1" else level for at, level in enumerate(levels)]
    for level in (2, 1):
        runs = groupby(order, [own >= level for own in levels].__getitem__)
        order = [index for is_in, run in runs for index in list(run)[:: -1 if is_in else 1]]
    return order


def _kinds(line: str) -> str:
    """A letter for each character. A vowel mark is of the kind that it stands on."""
    kinds = "".join([_KINDS.get(bidirectional(character), " ") for character in line])
    return _MARKED.sub(lambda marked: marked[1] * len(marked[0]), kinds)
