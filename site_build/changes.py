"""What entered, changed in or left the site between two builds."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from site_build.history import Published, Shown

Verb = Literal["added", "replaced", "moved", "removed"]


@dataclass(frozen=True, slots=True)
class Change:
    """Pages of one document that entered, changed in or left the site."""

    document: str
    change: Verb
    sources: tuple[str, ...]
    moved_from: tuple[str, ...] = ()
    """For pages that moved, the source that each had before."""
    whole: bool = False
    """The document itself is new to the site, or has left it."""


def changes_between(old: Shown, new: Shown) -> Iterator[Change]:
    """One for each document and kind of change."""
    before, after = old.pages, new.pages
    gone = {source: page for source, page in before.items() if not _same(page, after.get(source))}
    leavers = defaultdict(list)
    for source, page in reversed(gone.items()):
        leavers[page.digest, page.index].append(source)
    arrived = {
        source: page for source, page in after.items() if not _same(before.get(source), page)
    }
    origins = {
        source: left.pop()
        for source, page in arrived.items()
        if page.digest and (left := leavers[page.digest, page.index])
    }
    for source in origins.values():
        del gone[source]

    groups: defaultdict[tuple[str, Verb], list[str]] = defaultdict(list)
    for source, page in arrived.items():
        verb: Verb = "moved" if source in origins else "added"
        if verb == "added" and source in gone:
            del gone[source]
            verb = "replaced"
        groups[page.document, verb].append(source)
    for source, page in gone.items():
        groups[page.document, "removed"].append(source)

    had, has = (Counter(page.document for page in pages.values()) for pages in (before, after))
    for (document, verb), sources in sorted(groups.items()):
        came_from = tuple(origins[source] for source in sources if verb == "moved")
        is_whole = not has[document] if verb == "removed" else not had[document]
        yield Change(document, verb, tuple(sources), came_from, is_whole)


def _same(old: Published | None, new: Published | None) -> bool:
    if not (old and new):
        return False
    return old.document == new.document and old.digest in ("", new.digest)
