"""`sitemap.xml`, which tells search engines of every page."""

import html
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from urllib.parse import quote

import xxhash

from site_build import addresses
from site_build.bundle import Bundle, digest
from site_build.catalogue import Document
from site_build.outline import Outline
from site_build.page_text import Texts

PAGES_IN_A_FILE = 5000
"""On average. The protocol allows 50,000, but a new page has its whole file made again."""

Load = Callable[[str], tuple[Document, Texts]]


def sitemap_bundles(base_url: str, outlines: Sequence[Outline], load: Load) -> Iterator[Bundle]:
    """All lie at the top, since a sitemap may list only what lies beneath it."""
    recipe = digest(Path(__file__).read_bytes(), base_url)
    count = 1 << (sum(outline.count for outline in outlines) // PAGES_IN_A_FILE).bit_length()
    shares: dict[int, list[Outline]] = defaultdict(list, {0: []})
    for outline in outlines:
        shares[xxhash.xxh3_64_intdigest(outline.document.id.encode()) % count].append(outline)

    def listed(number: int) -> Iterator[str]:
        if number == 0:
            yield addresses.HOME
        for outline in shares[number]:
            yield from addresses.html_paths(load(outline.document.id)[0])

    def render(path: str, number: int) -> dict[str, bytes]:
        return _xml(path, "urlset", "url", base_url, listed(number))

    paths = {n: f"sitemap-{n + 1}.xml" if count > 1 else addresses.SITEMAP for n in sorted(shares)}
    for number, path in paths.items():
        key = digest(recipe, path, [outline.paths for outline in shares[number]])
        yield Bundle(path, key, partial(render, path, number))
    if count > 1:
        index = addresses.SITEMAP, "sitemapindex", "sitemap", base_url, list(paths.values())
        yield Bundle(addresses.SITEMAP, digest(recipe, index), partial(_xml, *index))


def _xml(path: str, whole: str, each: str, base_url: str, paths: Iterable[str]) -> dict[str, bytes]:
    base = quote(base_url, safe="%/:@!$&'()*+,;=[]")
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?><!-- archive-ingest sitemap -->',
        f'<{whole} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">',
        *(f"<{each}><loc>{html.escape(addresses.absolute(base, p))}</loc></{each}>" for p in paths),
        f"</{whole}>\n",
    ]
    return {path: "\n".join(lines).encode()}
