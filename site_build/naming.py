"""What a page is called, in the same words on the site, in search and in a citation."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from site_build.catalogue import Page

_NUMERAL = re.compile(r"\d.*|[ivxlcdm]+[rv]?|[a-z]\d*[rv]?", re.IGNORECASE)
"""Such as "12r", "xiv" or "A2v". A label such as "Front cover" or "fol. 3" is a name already."""


@dataclass(frozen=True, slots=True)
class Name:
    whole: str
    """Of the text, which the halves of a spread share."""
    half: str
    """The word for its side, where nothing else tells it from the other half."""
    short: str
    """Its label or its number alone. Among labels, a number stands in brackets."""

    @property
    def tab(self) -> str:
        """What a IIIF or PDF viewer shows in place of its number."""
        return f"{self.short}, {self.half}" if self.half else self.short

    def __str__(self) -> str:
        return f"{self.whole}, {self.half}" if self.half else self.whole


def page_names(pages: Sequence[Page], words: Mapping[str, str]) -> list[Name]:
    # Beside pages that are called by their labels, "Page 5" would be taken for a label.
    has_labels = any(page.label for page in pages)
    unlabelled = words["scan_number" if has_labels else "page"]
    sharing = Counter((page.number, page.label) for page in pages)
    names = []
    for page in pages:
        if not page.label:
            whole = unlabelled.replace("{number}", str(page.number))
        elif _NUMERAL.fullmatch(page.label):
            whole = words["page"].replace("{number}", page.label)
        else:
            whole = page.label
        has_own_label = page.label and sharing[page.number, page.label] == 1
        half = words[page.half] if page.half and not has_own_label else ""
        short = page.label or (f"[{page.number}]" if has_labels else str(page.number))
        names.append(Name(whole, half, short))
    return names
