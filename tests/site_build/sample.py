"""Small catalogues, and the sites made from them."""

import io
from dataclasses import replace

import PIL.Image

from editorial.settings import METADATA
from site_build.catalogue import About, Document, Image, Page, Tiles
from site_build.metadata import FACETS
from site_build.page_text import PageText, Text
from site_build.site import Site
from site_build.tiles import tile_plan

SIZES = {"large": (900, 1200), "medium": (450, 600), "thumb": (150, 200)}
FULL = (2101, 2803)
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}


def page(number, slug=None, version="a", tiled=False, **fields):
    slug = slug or f"{number:04}"
    images = {name: Image(f"images/{name}.jpg", *size, version) for name, size in SIZES.items()}
    tiles = Tiles("tiles/one", *FULL) if tiled else None
    return Page(number, f"{slug}.jpg", slug, 0, images, (1, 0, 0, 0, 1, 0), tiles=tiles, **fields)


def document(name, pages=3, **fields):
    if isinstance(pages, int):
        pages = [page(number) for number in range(1, pages + 1)]
    metadata = {field: fields.pop(field, "") for field in dict.fromkeys(METADATA + FACETS)}
    fields = {"title": name.title(), "pages": tuple(pages), "metadata": metadata, **fields}
    return Document(name, name, **fields)


def catalogue(*documents, **fields):
    return About(**{"title": "Harbour Court", **fields}), documents


def bundles(site, texts, templates):
    """`texts` are by document id and page number or slug. Each is HTML, or a PageText."""
    about, documents = site
    loaded, lines = {}, {}
    for each in documents:
        own = dict(_texts_of(each, texts))
        lines[each.id] = {slug: text.lines for slug, text in own.items()}
        paths = {slug: f"texts/{each.id}/{slug}.json" for slug in own}
        pages = tuple(replace(page, text=paths.get(page.slug)) for page in each.pages)
        loaded[each.id] = replace(each, pages=pages), {slug: Text.of(own[slug]) for slug in own}
    made = Site(about, templates)
    yield from made.shared_bundles([made.outline(*each) for each in loaded.values()], loaded.get)
    for name, each in loaded.items():
        yield from made.document_bundles(*each, lines[name].get)


def _texts_of(document, texts):
    for page in document.pages:
        if text := texts.get((document.id, page.slug)) or texts.get((document.id, page.number)):
            yield page.slug, PageText(text) if isinstance(text, str) else text


def render(site, texts=None, templates=None, search=False):
    """Every file by its path, without the search index unless asked."""
    files = {}
    for bundle in bundles(site, texts or {}, templates):
        if search or not bundle.name.endswith("/"):
            made = bundle.render()
            assert not files.keys() & made.keys()
            files |= made
    return files


def publish(folder, site, texts=None, templates=None):
    files = render(site, texts, templates, search=True)
    files |= {f"images/{name}.jpg": _jpeg(size) for name, size in SIZES.items()}
    files |= {f"tiles/one/{tile.path}": _jpeg(tile.size) for tile in tile_plan(*FULL)}
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)


def _jpeg(size):
    file = io.BytesIO()
    PIL.Image.new("L", size, 200).save(file, "JPEG")
    return file.getvalue()
