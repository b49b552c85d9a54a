"""The JPEG comment that says how a derivative was made. Standard library only.

The comment ends in a checksum of the file, so a derivative vouches for itself without the cache.
"""

import re
from typing import cast

from ingest.files import digest
from orientation.reading import Turn

_HEADER = 20
"""The start marker and the JFIF segment, which has to come first."""
_COMMENT = b"\xff\xfe"
_ORIGIN = re.compile(r"archive-ingest scan=(\w+) page=(\d+) turn=(0|90|180|270) ")


def origin(comment: str) -> tuple[str, int, Turn]:
    """The scan's content hash, the page's index in it, and its turn."""
    match = _ORIGIN.match(comment)
    assert match
    return match[1], int(match[2]) - 1, cast(Turn, int(match[3]))


def is_mirrored(comment: str) -> bool:
    return "mirror=true" in comment.split()


def staged_name(comment: str) -> str:
    return f"{digest(comment.encode())}.jpg"


def with_comment(jpeg: bytes, comment: str) -> bytes:
    segment = f"{comment} sum={digest(comment.encode() + jpeg)}".encode()
    length = (len(segment) + 2).to_bytes(2)
    return b"".join([jpeg[:_HEADER], _COMMENT, length, segment, memoryview(jpeg)[_HEADER:]])


def comment_in(data: bytes) -> str | None:
    """None unless this is a derivative of ours, whole and unchanged."""
    end = _HEADER + 2 + int.from_bytes(data[_HEADER + 2 : _HEADER + 4])
    comment = data[_HEADER + 4 : end].rpartition(b" sum=")[0].decode("ascii", "ignore")
    intact = _ORIGIN.match(comment) and with_comment(data[:_HEADER] + data[end:], comment) == data
    return comment if intact else None
