"""Keeps a document's texts in the store, so that only one page's lines are ever in memory."""

from collections.abc import Iterable
from dataclasses import dataclass

from ingest.files import fingerprint
from ingest.state.store import Store
from site_build.page_text import Line, PageText, Text, Texts


@dataclass(frozen=True, slots=True)
class ShelvedTexts:
    """The lines last until the next document's are shelved. The texts last, for the index."""

    store: Store
    texts: Texts
    name: str
    """Under which the store has the `texts`."""
    places: dict[str, str]
    """By slug, the name of each page's lines."""

    @classmethod
    def of(cls, store: Store, found: Iterable[tuple[str, PageText]]) -> "ShelvedTexts":
        texts, places = {}, dict[str, str]()
        for slug, text in found:
            texts[slug] = Text.of(text)
            if text.lines:
                places[slug] = str(len(places))
                store.put("lines", places[slug], text.lines)
        store.put("texts", name := fingerprint(texts), texts)
        return cls(store, texts, name, places)

    def lines_of(self, slug: str) -> tuple[Line, ...]:
        if slug not in self.places:
            return ()
        return self.store.need("lines", self.places[slug], tuple[Line, ...])


def shelved_texts(store: Store, name: str) -> Texts:
    return store.need("texts", name, dict[str, Text])
