"""What a document's own pages show: its description, its contact sheets and its reading pages."""

import operator
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from site_build import addresses, metadata
from site_build.bundle import digest
from site_build.catalogue import About, Document, Page, Part
from site_build.naming import Name, page_names
from site_build.page_text import LinesOf, Text, Texts
from site_build.pages.describing import Context, citation, described, in_full, site_of, thumbnail
from site_build.theme import Words

AT_A_GLANCE = 10
"""Pages. A longer document gets a field that goes to a page."""

Shown = tuple[str, str, Context]
"""An address, its template and what that is given."""


class DocumentPages:
    def __init__(
        self, about: About, document: Document, texts: Texts, words: Words, pdf_size: int
    ) -> None:
        self._about, self._document, self._texts = about, document, texts
        self._pdf = (
            {"path": document.pdf, "size": _readable(pdf_size, words)} if document.pdf else None
        )
        pages = document.pages
        self._sheets = addresses.sheets(document)
        self._names = page_names(pages, words)
        self._leaves = list(map(self._leaf, pages, self._names))
        self._is_long = len(pages) > AT_A_GLANCE
        self._described = described(document) | in_full(document, about)
        self._described["has_go_to"] = self._is_long or any(page.label for page in pages)

    def all(self) -> Iterator[Shown]:
        site = site_of(self._about)
        for path, template, context in chain(self._contact_sheets(), self._reading_pages()):
            yield path, template, site | context
        for former, present in addresses.forwards(self._document).items():
            yield former, "moved.html", site | {"title": self._document.title, "to": present}

    def _leaf(self, page: Page, name: Name) -> Context:
        return {
            "path": addresses.page_path(self._document, page),
            "anchor": f"page-{page.slug}",
            "number": page.number,
            "label": page.label,
            "half": page.half,
            "name": str(name),
            "images": thumbnail(page),
            "transcribed": page.slug in self._texts,
        }

    def _contact_sheets(self) -> Iterator[Shown]:
        document, leaves = self._document, self._leaves
        spans = [{"path": path, "name": self._span(own)} for path, own in self._sheets.items()]
        shared = {
            "document": self._described,
            "count": document.count,
            "sheets": spans,
            "searchable": bool(document.parts) or any(leaf["transcribed"] for leaf in leaves),
        }
        for position, (path, own) in enumerate(self._sheets.items()):
            sheet = shared | {"leaves": leaves[own.start : own.stop]}
            if position:
                yield path, "sheet.html", sheet
            else:
                yield path, "document.html", sheet | self._opening()

    def _span(self, places: range) -> str:
        return "–".join(dict.fromkeys(self._names[places[end]].short for end in (0, -1)))

    def _opening(self) -> Context:
        document = self._document
        description = document.metadata[metadata.DESCRIPTION]
        places = defaultdict(list)
        for index, page in enumerate(document.pages):
            places[page.number].append(index)
        return {
            "document": self._described | {metadata.DESCRIPTION: description},
            "manifest": addresses.manifest_path(document),
            "pdf": self._pdf,
            "citation": citation(self._about, document),
            "pages": self._leaves,
            "parts": [self._entry(part, places[part.numbers[0]][0]) for part in document.parts],
            "destinations": [
                (leaf["number"], leaf["label"], leaf["path"].rpartition("/")[2])
                for leaf in self._leaves
            ],
        }

    def _entry(self, part: Part, start: int) -> Context:
        return {
            "title": part.title,
            "description": part.metadata.get(metadata.DESCRIPTION, ""),
            "identifying": metadata.identifying(part.metadata),
            "path": self._leaves[start]["path"],
            "start": self._names[start].whole,
        }

    def _part(self, part: Part) -> Context:
        return metadata.details(part.metadata) | {"title": part.title} | in_full(part, self._about)

    def _reading_pages(self) -> Iterator[Shown]:
        document, about = self._document, self._about
        parts = document.parts_by_number()
        neighbours = ["", *(leaf["path"] for leaf in self._leaves), ""]
        for sheet, own in self._sheets.items():
            for index in own:
                page, leaf, name = document.pages[index], self._leaves[index], self._names[index]
                within = parts.get(page.number, [])
                fields = {field: getattr(page, field) for field in Page.__dataclass_fields__}
                only_part = within[0] if len(within) == 1 else None
                text = self._texts.get(page.slug, Text(""))
                context = {
                    "document": self._described,
                    "page": fields | {"name": str(name), "title": name.whole, "side": name.half},
                    "text": text.html,
                    "lines_version": text.lines and digest(text)[:8],
                    "last_number": document.pages[-1].number,
                    "previous": neighbours[index],
                    "next": neighbours[index + 2],
                    "contents": f"{sheet}#{leaf['anchor']}" if self._is_long and index else sheet,
                    "parts": list(map(self._part, within)),
                    "citation": citation(about, document, only_part, str(name)),
                }
                yield leaf["path"], "page.html", context


def _readable(size: int, words: Words) -> str:
    """In whole numbers, which every language writes alike."""
    unit, each = ("megabytes", 10**6) if size >= 10**6 else ("kilobytes", 10**3)
    return words[unit].replace("{count}", str(max(1, round(size / each))))


def with_outlines(lines_of: LinesOf, context: Context) -> Context:
    """Adds each line's corners in pixels of the large image. `lines_version` stands for them."""
    if not context.get("lines_version"):
        return context
    page = context["page"]
    sides = (page["images"]["large"].width, page["images"]["large"].height) * 4
    corners = (map(operator.mul, line.quad, sides) for line in lines_of(page["slug"]))
    return context | {"outlines": [" ".join(str(round(at)) for at in own) for own in corners]}
