"""What keeps the address of a published page whose scan has failed."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ingest.derivatives.comments import with_comment
from ingest.document.outcome import PageFailure
from ingest.errors import WouldMislead
from ingest.files import digest
from ingest.publish.folder import Folder
from ingest.publish.ownership import is_inside
from site_build import catalogue
from site_build.tiles import tile_plan

_PLACEHOLDER, _WIDTH, _HEIGHT = Path(__file__).with_name("placeholder.jpg"), 450, 600

StandIn = tuple[catalogue.Page, dict[str, bytes | None]]
"""A page, and its images by path. None is an image that stays as it is."""


class StandIns:
    def __init__(self, site: Folder, last: catalogue.Document | None) -> None:
        self._site, self._last = site, defaultdict(list)
        for page in last.pages if last else ():
            self._last[page.source].append(page)

    def of(self, failure: PageFailure) -> Iterator[StandIn]:
        """Its last good images, unless its file has changed: that may be a redacted copy."""
        page, site = failure.page, self._site
        for last in self._last[page.source]:
            last = replace(
                last, number=page.number, tiles=last.tiles if page.recipe.tiles else None
            )
            paths = [image.path for image in last.images.values()]
            if tiles := last.tiles:
                paths += [f"{tiles.path}/{t.path}" for t in tile_plan(tiles.width, tiles.height)]
            is_same = page.scan.digest in ("", last.scan_hash)
            is_whole = all(path in site.owned and site.label(path) for path in paths)
            if is_same and is_whole and not isinstance(failure.error, WouldMislead):
                yield last, dict.fromkeys(paths)
            elif all(map(is_inside, paths)):
                yield _placeholder(last, page.scan.digest, page.index)


def _placeholder(page: catalogue.Page, scan: str, index: int) -> StandIn:
    comment = f"archive-ingest scan={scan or 0} page={index + 1} turn=0 placeholder"
    data, version = with_comment(_PLACEHOLDER.read_bytes(), comment), digest(comment.encode())[:8]
    images = {
        size: replace(image, width=_WIDTH, height=_HEIGHT, version=version)
        for size, image in page.images.items()
    }
    unmoved = (1.0, 0.0, 0.0, 0.0, 1.0, 0.0)
    page = replace(page, images=images, tiles=None, turn=0, skew=0.0, transform=unmoved)
    return replace(page, scan_hash=scan), {image.path: data for image in images.values()}
