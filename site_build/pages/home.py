"""What the home page shows: a card for each document, by folder."""

from collections.abc import Sequence

from site_build import addresses, metadata
from site_build.catalogue import About, Document
from site_build.dates import earliest_day
from site_build.pages.describing import Context, described, folder_of, site_of, thumbnail


def home(about: About, counted: Sequence[tuple[Document, int]]) -> Context:
    """`counted` has each outline's document, with its number of pages."""
    folders: dict[str, list[Context]] = {}
    cards = [_card(*each) for each in counted]
    for (document, _), card in zip(counted, cards, strict=True):
        folders.setdefault(folder_of(document), []).append(card)
    return site_of(about) | {
        "description": about.description,
        # Documents at the top come first, where they need no heading.
        "folders": sorted(folders.items(), key=lambda folder: bool(folder[0])),
        "collection": addresses.COLLECTION,
        "facets": [name for name in metadata.FACETS if _differ(cards, name)],
        "sortable": _differ(cards, metadata.DATE),
    }


def _card(document: Document, count: int) -> Context:
    fields = document.metadata
    sorting: Context = {name: metadata.several(fields.get(name, "")) for name in metadata.FACETS}
    if day := earliest_day(fields.get(metadata.DATE, "")):
        sorting[metadata.DATE] = day[0] * 10_000 + day[1] * 100 + day[2]
    return described(document) | {
        "count": count,
        "cover": thumbnail(document.pages[0]),
        "identifying": metadata.identifying(fields, metadata.SUBJECT, metadata.PLACE),
        "sorting": {name: value for name, value in sorting.items() if value},
    }


def _differ(cards: Sequence[Context], name: str) -> bool:
    """A control that could change nothing is left out."""
    return any(card["sorting"].get(name) != cards[0]["sorting"].get(name) for card in cards)
