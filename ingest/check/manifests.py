"""Reads lists of checksums as the tools of Windows, macOS and Linux write them."""

import csv
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

ALGORITHMS = {32: "md5", 40: "sha1", 56: "sha224", 64: "sha256", 96: "sha384", 128: "sha512"}
"""By the number of digits that they give."""
LARGEST_MB = 200

BAG_DECLARATION = "bagit.txt"
BAG_MANIFEST = re.compile(r"(tag)?manifest-\w+\.txt", re.IGNORECASE)
SURELY_A_LIST = re.compile(r".*\.(md5|sha-?\d+)(sums?)?|(md5|sha\d+)sums?(\.txt)?", re.IGNORECASE)
PERHAPS_A_LIST = re.compile(
    r"[^/]*(md5|sha-?\d+|checksum|hash|manifest|fixity|sums)[^./]*(\.(txt|csv|tsv|lst|log))?",
    re.IGNORECASE,
)
PLAIN_TEXT = {"", ".txt", ".csv", ".tsv", ".lst", ".log", ".sha", ".sum", ".chk", ".digest"}
"""Whatever such a file is called, it is a list if it begins with checksums of delivered files."""

_HASH = "(?P<hash>{})".format("|".join(f"[0-9a-f]{{{n}}}" for n in reversed(ALGORITHMS)))
_NAME = r"(?:md5|sha2?-?\d+)"
_HAS_A_HASH = re.compile(r"[0-9a-f]{32}", re.IGNORECASE)
_LINES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\\?{_NAME} ?\((?P<path>.+)\) ?= ?{_HASH}",  # BSD, macOS and OpenSSL
        rf"(?:\\|{_NAME} +)?{_HASH}(?:[ \t]+\*?\"?(?P<path>.+?)\"?)?",  # GNU and BagIt
        rf'"?(?P<path>.+?)"?[ \t]+{_HASH}',
    )
]
_CERTUTIL = re.compile(
    rf"^{_NAME}[ -]hash \w+ (?:file )?(.+):\r?\n((?:[0-9a-f]{{2}} ?)+)\r?$",
    re.IGNORECASE | re.MULTILINE,
)
_ESCAPES = {"\\\\": "\\", "\\n": "\n", "\\r": "\r", "%0a": "\n", "%0d": "\r", "%25": "%"}


@dataclass(frozen=True, slots=True)
class Checksum:
    path: str
    """As it is written, but with forward slashes. Empty beside a scan, which needs no name."""
    algorithm: str
    value: str


def is_for_checking(name: str) -> bool:
    """Whether a file's name alone shows it to be a list of checksums, or a bag's declaration."""
    return name == BAG_DECLARATION or any(
        pattern.fullmatch(name) for pattern in (BAG_MANIFEST, SURELY_A_LIST)
    )


def checksums_in(data: bytes, *, is_bag: bool) -> Iterator[Checksum]:
    """A name in a legacy encoding comes out with U+FFFD in it."""
    text = data.decode(json.detect_encoding(data), "replace")
    text = _CERTUTIL.sub(lambda found: f"{found[2].replace(' ', '')} {found[1]}", text)
    for line in map(str.strip, filter(_HAS_A_HASH.search, re.split(r"[\r\n]", text))):
        if line.startswith(("#", ";")) or len(line) >= 5000:
            continue
        matches = (pattern.fullmatch(line) for pattern in _LINES)
        if not (found := _row_of_a_table(line) or next(filter(None, matches), None)):
            continue
        path = found["path"] or ""
        if is_bag or line.startswith("\\"):
            escaped = r"(?i)%0a|%0d|%25" if is_bag else r"\\[\\nr]"
            path = re.sub(escaped, lambda escape: _ESCAPES[escape[0].lower()], path)
        if not line.startswith("\\"):
            path = path.replace("\\", "/")
        yield Checksum(
            "" if path == "-" else path, ALGORITHMS[len(found["hash"])], found["hash"].lower()
        )


def _row_of_a_table(line: str) -> dict[str, str] | None:
    """As from PowerShell, hashdeep or a spreadsheet, whose columns come in any order."""
    for delimiter in (each for each in "\t;," if each in line):
        cells = [
            c.strip() for c in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        ]
        hashes = [cell for cell in cells if re.fullmatch(_HASH, cell, re.IGNORECASE)]
        paths = [cell.lstrip("*") for cell in cells if re.search(r"\.[^\W\d]\w*$", cell)]
        paths = paths or [cell for cell in cells if cell and cell not in hashes and not cells[3:]]
        if hashes and paths:
            return {"hash": hashes[0], "path": max(paths, key=len)}
    return None
