"""What keeps the address of a published page whose scan has failed."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ingest.document.outcome import PageFailure
from ingest.errors import WouldMislead
from ingest.files import digest
from ingest.publish.folder import Folder
from ingest.publish.images import PLACEHOLDER
from ingest.publish.ownership import is_inside
from site_build import catalogue
from site_build.tiles import tile_plan

StandIn = tuple[catalogue.Page, list[tuple[str, str]]]
"""A page, and each of its images' path and comment."""


def stand_ins(
    site: Folder, last: Iterable[catalogue.Page], failure: PageFailure
) -> Iterator[StandIn]:
    """Its `last` good images, unless its file has changed: that may be a redacted copy."""
    page, scan = failure.page, failure.page.scan.digest
    for half in last:
        half = replace(half, number=page.number, tiles=half.tiles if page.recipe.tiles else None)
        paths = [image.path for image in half.images.values()]
        if tiles := half.tiles:
            paths += [f"{tiles.path}/{t.path}" for t in tile_plan(tiles.width, tiles.height)]
        if not all(map(is_inside, paths)):
            continue
        files = [(path, comment) for path in paths if (comment := site.label(path))]
        is_good = scan in ("", half.scan_hash) and not isinstance(failure.error, WouldMislead)
        is_whole = len(files) == len(paths)
        yield (half, files) if is_good and is_whole else _placeholder(half, scan, page.index)


def _placeholder(page: catalogue.Page, scan: str, index: int) -> StandIn:
    comment = f"archive-ingest scan={scan or 0} page={index + 1} turn=0 {PLACEHOLDER}"
    version, unmoved = digest(comment.encode())[:8], (1.0, 0.0, 0.0, 0.0, 1.0, 0.0)
    images = {
        size: catalogue.Image(each.path, 450, 600, version) for size, each in page.images.items()
    }
    page = replace(page, images=images, tiles=None, turn=0, skew=0.0, transform=unmoved)
    return replace(page, scan_hash=scan), [(image.path, comment) for image in images.values()]
