"""The whole site, as bundles that are rendered only when their key is new."""

from collections.abc import Iterator
from pathlib import Path

from site_build.bundle import Bundle
from site_build.catalogue import Catalogue, Texts
from site_build.iiif import iiif_bundles
from site_build.pages import page_bundles
from site_build.search import search_bundles
from site_build.theme import Theme


def bundles(catalogue: Catalogue, texts: Texts, templates: Path | None) -> Iterator[Bundle]:
    """Every file of the site but the images, the tiles' JPEGs and `catalogue.json`.

    `templates` is the project's folder of overrides, which need not exist.
    """
    theme = Theme(templates, catalogue.language)
    indexes = search_bundles(catalogue, texts)
    # GitHub Pages would otherwise run Jekyll, which drops names that start with an underscore.
    yield Bundle(".nojekyll", "empty", lambda: {".nojekyll": b""})
    yield from theme.asset_bundles()
    yield from indexes
    yield from page_bundles(catalogue, texts, theme, [index.name for index in indexes])
    if catalogue.base_url:
        yield from iiif_bundles(catalogue, texts, theme.words)
