"""The unit in which the site is handed over, so that only what changed is rendered."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import BinaryIO

import msgspec
import xxhash

Stream = Callable[[BinaryIO], None]
"""Writes a file that is too large to be held in memory."""

_ENCODER = msgspec.msgpack.Encoder()


class SiteError(Exception):
    """The site cannot be rendered. The message names the file, the cause and the remedy."""


@dataclass(frozen=True, slots=True)
class Bundle:
    """Files that are made together: one HTML page, or the whole search index."""

    name: str
    """Unique, and the same from build to build."""
    key: str
    """A digest of everything that shapes the files. While it stays, `render` is not called."""
    render: Callable[[], Mapping[str, bytes | Stream]]
    """The files by their path in the output folder. The same key always gives the same bytes."""


def digest(*inputs: object) -> str:
    """A key for any values that msgspec can encode."""
    return xxhash.xxh3_64_hexdigest(_ENCODER.encode(inputs))
