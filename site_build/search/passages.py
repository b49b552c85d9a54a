"""What can be found: a document's description, each of its parts, and each transcribed page."""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from site_build import addresses, metadata
from site_build.catalogue import Document
from site_build.naming import page_names
from site_build.page_text import Texts, without_repeats
from site_build.search.folding import STOP
from site_build.theme import Words

RUN = 50
"""Pages that stay in one part of the index, since an edit tends to touch neighbours."""
DESCRIPTIONS = 0
"""The run of a document's own description and its parts'. Its pages' runs count from 1."""
WITHIN_WORDS = ("em", "strong", "u", "span")
"""The tags that do not end a word. The browser counts words by this list too."""

_SILENT = re.compile(rf"<(?:a [^>]*>[^<]*</a|/?(?:{'|'.join(WITHIN_WORDS)})\b[^>]*)>")
_SEAMED = re.compile(r"</?(?:s|su[bp])>")
_TAG = re.compile(r"<[^>]*>")
# Only between letters, so that "1871-" and "1872" stay two numbers. German may repeat the sign
# on the next line.
_BROKEN_WORD = re.compile(
    r"[-‐‑=⸗¬\u00ad](?<=[^\s\d].)(?:[ \t]*\n\s*[-=⸗„]?|(?<=[=⸗¬]))(?=[^\s\d])"
)


@dataclass(frozen=True, slots=True)
class Passage:
    path: str
    names: tuple[str, ...]
    """What a result is called: its document's title, and then its part's and its page's."""
    markup: str = ""
    """A page's transcript. The browser takes the excerpt from the reading page."""
    description: tuple[str, ...] = ()
    """A title and its fields. The index keeps them for the excerpt."""
    shelfmark: str = ""

    @property
    def text(self) -> str:
        """With a bracket, which folds to a seam, wherever a word may go on."""
        if self.description:
            return f" {STOP} ".join(self.description)
        seamed = _SEAMED.sub("[", _SILENT.sub("", self.markup)).replace("</td>", "|")
        return _BROKEN_WORD.sub("[", html.unescape(_TAG.sub("\n", seamed)))


def runs_of(document: Document, texts: Texts, words: Words) -> Mapping[int, list[Passage]]:
    pages = document.pages
    names = page_names(pages, words)
    first = {page.number: index for index, page in reversed(list(enumerate(pages)))}
    runs: dict[int, list[Passage]] = defaultdict(list)
    own = addresses.document_path(document), (document.title,)
    runs[DESCRIPTIONS].append(_described(*own, document.metadata, document.fields))
    for part in document.parts:
        path = addresses.page_path(document, pages[first[part.numbers[0]]])
        titles = document.title, part.title
        runs[DESCRIPTIONS].append(_described(path, titles, part.metadata, part.fields))
    parts = document.parts_by_number()
    once = without_repeats(pages, texts)
    shared = {page.number for page in pages if page.slug in texts and page.slug not in once}
    for page, name in zip(pages, names, strict=True):
        if text := once.get(page.slug):
            within = [part.title for part in parts.get(page.number, ())]
            called = document.title, *within, name.whole if page.number in shared else str(name)
            path = addresses.page_path(document, page)
            runs[1 + (page.number - 1) // RUN].append(Passage(path, called, text.html))
    return runs


def _described(
    path: str, names: tuple[str, ...], known: Mapping[str, str], further: Mapping[str, str]
) -> Passage:
    described = known.get(metadata.DESCRIPTION, "")
    values = names[-1], *metadata.identifying(known), *further.values(), described
    description = tuple(unicodedata.normalize("NFC", value) for value in values if value)
    shelfmark = unicodedata.normalize("NFC", known.get(metadata.SHELFMARK, ""))
    return Passage(path, names, description=description, shelfmark=shelfmark)
