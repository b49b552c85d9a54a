"""The unit in which the site is handed over, so that only what changed is rendered."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Bundle:
    """Files that are made together: one HTML page, or the whole search index."""

    name: str
    """Unique, and the same from build to build."""
    key: str
    """A digest of everything that shapes the files. While it stays, `render` is not called."""
    render: Callable[[], Mapping[str, bytes]]
    """The files by their path in the output folder. The same key always gives the same bytes."""
