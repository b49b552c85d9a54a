"""Where each header and key stands in a TOML text, which `tomllib` does not tell."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

Keys = tuple[str, ...]
"""The keys that lead from the top of the file to a value."""

_TOKEN = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\])*"'''
    r"""|'''.*?'{3,5}|'[^']*'|#[^\r\n]*|[][{}=\n]|\Z""",
    re.DOTALL,
)


@dataclass(frozen=True, slots=True)
class Statement:
    """A table header, a key with its value, or a line that holds at most a comment."""

    text: str
    """As typed, with its line end. The texts of a file's statements add up to the file."""
    line: int
    table: Keys
    """The table that it stands in, or opens."""
    key: Keys = ()
    is_header: bool = False
    comment: str = ""
    """The comment that ends it, with its "#"."""
    value_at: int = 0
    """Where in the text the value begins, just after the "="."""

    @property
    def keys(self) -> Keys:
        return self.table + self.key


def statements(text: str) -> Iterator[Statement]:
    """Split a text that is known to be valid TOML."""
    table: Keys = ()
    start, line, depth, name, comment = 0, 1, 0, "", ""
    for token in _TOKEN.finditer(text):
        mark = token[0]
        depth += (mark in ("[", "{")) - (mark in ("]", "}"))
        if depth:
            continue
        if mark == "=":
            name = text[start : token.start()]
        elif mark.startswith("#"):
            comment = mark
        elif mark in ("\n", "") and token.end() > start:
            typed = text[start : token.end()]
            is_header = typed.lstrip().startswith("[")
            table = _keys_of(typed) if is_header else table
            key = _keys_of(f"{name}= 0") if name else ()
            yield Statement(typed, line, table, key, is_header, comment, len(name) + 1)
            start, line, name, comment = token.end(), line + typed.count("\n"), "", ""


def comments(toml: str) -> list[str]:
    return [token for token in _TOKEN.findall(toml) if token.startswith("#")]


def holder(found: list[Statement], keys: Keys) -> Statement | None:
    """The first statement that defines `keys`, something below them, or an inline table above."""
    for statement in found:
        defines = statement.keys[: len(keys)] == keys
        if defines or (statement.key and keys[: len(statement.keys)] == statement.keys):
            return statement
    return None


@cache  # An edit splits the same text several times.
def _keys_of(toml: str) -> Keys:
    keys, level = [], tomllib.loads(toml)
    while isinstance(level, dict) and level:
        [(key, level)] = level.items()
        keys.append(key)
    return tuple(keys)
