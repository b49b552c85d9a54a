"""Tells a scan's file name from an editor's note, such as [sic.] or [illeg.word]."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

_PAGE_IN_FILE = re.compile(r"#\d+$")
_DIGITS = re.compile(r"\d+")
# "0004.dat" or "IMG_4.jgp", but neither "3.vols" nor "Gen.3.xvi".
_NUMBERED_FILE = re.compile(r"(?:.*\s)?(?![1-9]\d*\.)(?=[^\s.]*\d)[^\s.]+\.[a-z][a-z\d]{2,3}")


@dataclass(frozen=True, slots=True)
class ScanNames:
    """What a name may look like. A scan that has gone counts too, or its text would run on."""

    suffixes: frozenset[str] = frozenset()
    patterns: frozenset[str] = frozenset()

    @classmethod
    def like(cls, names: Iterable[str], suffixes: Iterable[str]) -> "ScanNames":
        """From the scans' own `names`, and the lower-case `suffixes` that any scan may have."""
        return cls(frozenset(suffixes), frozenset(map(_pattern, names)))

    @property
    def key(self) -> str:
        """Equal wherever a transcript would be divided in the same way."""
        return repr((sorted(self.suffixes), sorted(self.patterns)))

    def has_one_like(self, text: str) -> bool:
        """A scan has this name, or one that differs only in its numbers."""
        return _pattern(_PAGE_IN_FILE.sub("", text)) in self.patterns

    def __contains__(self, text: str) -> bool:
        name = _PAGE_IN_FILE.sub("", text).lower()
        stem, dot, ending = name.rpartition(".")
        if stem and (name != text.lower() or dot + ending in self.suffixes):
            return True
        return self.has_one_like(text) or bool(_NUMBERED_FILE.fullmatch(name))


def _pattern(name: str) -> str:
    name = unicodedata.normalize("NFD", name.strip()).casefold()
    if name.isdecimal():  # A scan called "0004" must not make a marker of the year [1780].
        return "0" * len(name) if name.startswith("0") else name
    return _DIGITS.sub("0", name)
