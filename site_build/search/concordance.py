"""Every word of some passages, with each place at which it stands.

A place is a count of words from the start. An entry's key is one of:

    schooner     the word as it stands
    schooner+2   a word that is read out of others, with the number of places that it takes up
    hc/12/3/     a whole shelfmark, at the start of the passage that it belongs to
"""

import re
import struct
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from operator import sub

from site_build.search.folding import SEAM, STOP, fold
from site_build.search.passages import Passage

MOST_PIECES = 6
"""Of one word. The entries grow with the square of this."""

# Arabic joins "and", "so", "in", "like", "to" and "the" to the next word. Three letters must
# remain, as in a root, or every short word would be found inside others.
_ARABIC_PREFIXES = [
    (re.compile(f"{prefix}(?=...)"), kept)
    for prefix, kept in [
        ("[وف]", ""),
        ("[وف]?[بكل]", ""),
        ("[وف]?[بك]?ال", ""),
        ("[وف]?لل", ""),
        ("[وف]?لل", "ال"),
    ]
]

Shelf = list[bytes]
"""Six sections that each compress best alone: a line of keys in order, a line of how many places
each has, and then the steps from one place to the next. Those are 32-bit numbers, with all the
lowest bytes first and the highest last."""


class Concordance:
    def __init__(self) -> None:
        self._places: dict[str, list[int]] = defaultdict(list)
        self._end = 0

    def add(self, passage: Passage) -> int:
        """Returns how many places it takes, with an empty one that no phrase can cross."""
        places, start = self._places, self._end
        folded = fold(passage.text)
        words = folded.split()
        if SEAM in folded:
            words = self._in_pieces(words)
        for place, word in enumerate(words, start):
            places[word].append(place)
        if mark := fold(passage.shelfmark).replace(SEAM, " ").replace(STOP, " ").split():
            places["/".join(mark) + "/"].append(start)
        self._end += len(words) + 1
        return len(words) + 1

    def shelves(self, size: int) -> Iterator[tuple[str, Shelf]]:
        """Each compresses to about `size` bytes, and comes with the least key that is its."""
        entries = self._places | self._without_prefixes()
        least, filled = "", 0
        keys: list[str] = []
        # JavaScript compares strings by their UTF-16.
        for key in sorted(entries, key=lambda key: key.encode("utf-16-be")):
            weight = len(key) // 2 + 1 + 2 * len(entries[key])
            if keys and filled + weight > size:
                yield least, _shelf(keys, entries)
                # A name that would come just after "the" must not have to fetch it.
                least = keys[-1] + " " if filled > size else key
                keys, filled = [], 0
            keys.append(key)
            filled += weight
        yield least, _shelf(keys, entries)

    def _in_pieces(self, words: list[str]) -> list[str]:
        apart: list[str] = []
        for word in words:
            if SEAM not in word:
                apart.append(word)
                continue
            pieces = word.replace(SEAM, " ").split()
            for first in range(len(pieces) - 1):
                for count in range(2, min(MOST_PIECES, len(pieces) - first) + 1):
                    key = f"{''.join(pieces[first : first + count])}{SEAM}{count}"
                    self._places[key].append(self._end + len(apart) + first)
            apart += pieces
        return apart

    def _without_prefixes(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = defaultdict(list)
        for word, places in self._places.items():
            if word[0] in "وفبكلا" and word.isalpha():
                matches = ((prefix.match(word), kept) for prefix, kept in _ARABIC_PREFIXES)
                for stem in {kept + word[match.end() :] for match, kept in matches if match}:
                    found[f"{stem}{SEAM}1"] += places
        return {key: sorted(places) for key, places in found.items()}


def _shelf(keys: Sequence[str], entries: Mapping[str, list[int]]) -> Shelf:
    lists = [entries[key] for key in keys]
    before = chain.from_iterable([0, *places[:-1]] for places in lists)
    steps = list(map(sub, chain.from_iterable(lists), before))
    packed = struct.pack(f"<{len(steps)}I", *steps)
    lines = " ".join(keys), " ".join(map(str, map(len, lists)))
    return [*(f"{line}\n".encode() for line in lines), *(packed[byte::4] for byte in range(4))]
