"""What stands at a page's address while its scan has changed and cannot be read."""

from dataclasses import replace
from pathlib import Path

from ingest.derivatives import tags
from ingest.files import digest
from site_build.catalogue import Page

_PICTURE, _WIDTH, _HEIGHT = Path(__file__).with_name("placeholder.jpg"), 450, 600


def placeholder(page: Page, scan: str, index: int) -> tuple[Page, dict[str, bytes]]:
    """The page, and its files by path. The new scan may be a redacted copy of the old."""
    tag = tags.page_tag(scan or "0", index, 0, "placeholder")
    data, version = tags.tagged(_PICTURE.read_bytes(), tag), digest(tag.encode())[:8]
    images = {
        size: replace(image, width=_WIDTH, height=_HEIGHT, version=version)
        for size, image in page.images.items()
    }
    unmoved = (1.0, 0.0, 0.0, 0.0, 1.0, 0.0)
    page = replace(page, images=images, tiles=None, turn=0, skew=0.0, transform=unmoved)
    return page, {image.path: data for image in images.values()}
