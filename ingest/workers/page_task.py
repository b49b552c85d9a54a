"""The one task that any command gives a worker for a page: decode it once, then take one step."""

from __future__ import annotations

import pkgutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import orientation
from ingest.decode.header import READING_SIDE, ScanPage
from ingest.errors import MayPass
from ingest.files import Signature, signature
from ingest.workers.job import Job
from orientation.reading import Profile, Reading, Writing

if TYPE_CHECKING:
    from ingest.discover.scan import Scan
    from orientation.resampling import Pixels


@dataclass(frozen=True, slots=True)
class Reader:
    """All that shapes a reading, bar the page."""

    profile: Profile
    writing: Writing
    model: Path | None
    model_id: str


@dataclass(frozen=True, slots=True)
class View:
    """How a page is decoded and read."""

    side: int = READING_SIDE
    mirror: bool = False
    crop: bool = False
    """It is a part of the page that is to reach `side`."""
    split: bool = False
    """It is two halves side by side."""

    @property
    def is_of_parts(self) -> bool:
        return self.crop or self.split

    def __str__(self) -> str:
        room = "+" * self.crop + "/2" * self.split
        return f"decode_side={self.side}{room}{' mirror=true' * self.mirror}"


@dataclass(frozen=True, slots=True)
class PageJobs:
    """Makes the jobs for pages that lie under one folder and are read in one way."""

    folder: Path
    reader: Reader
    timeout: float

    def job(
        self,
        scan: Scan,
        index: int,
        step: str,
        argument: object = None,
        view: View | None = None,
    ) -> Job:
        """`step` is "module:function", and is called with a `DecodedPage` and the argument."""
        page = self.page(scan, index)
        task = (page, scan.signature, view or View(), self.reader), step, argument
        return self.decoding(page, f"{__name__}:run", task)

    def page(self, scan: Scan, index: int) -> ScanPage:
        assert scan.header, "only a scan whose header was read is decoded"
        return ScanPage(self.folder / scan.source, scan.header, index)

    def decoding(self, page: ScanPage, function: str, argument: object) -> Job:
        """It gets more time for each 50 megapixels, and takes about 8 bytes a pixel."""
        size = page.header.megapixels
        return Job(function, argument, self.timeout * max(1, size / 50), int(size * 8e6))


class DecodedPage:
    """On a worker."""

    def __init__(self, page: ScanPage, seen: Signature | None, view: View, reader: Reader) -> None:
        from ingest.decode.decoding import decode
        from ingest.derivatives.room import side_with_room

        self.page, self.reader, self.view, self._seen = page, reader, view, seen
        side: int | None = view.side
        if view.is_of_parts:
            side = side_with_room(page, view.side, crop=view.crop, split=view.split)
        self.picture = decode(page, side)

    @cached_property
    def luma(self) -> Pixels:
        """The picture in grey."""
        from orientation.resampling import grey_of

        return grey_of(self.picture.pixels)

    @cached_property
    def shown(self) -> Pixels:
        """Grey, as a viewer shows it, and no larger than it is read."""
        from ingest.derivatives.room import thinned
        from orientation.resampling import shrunk

        return (thinned if self.view.is_of_parts else shrunk)(self.luma, READING_SIDE)

    @cached_property
    def grey(self) -> Pixels:
        """As it is read: after any mirroring. The detector takes a negative as it comes."""
        from orientation.turning import mirrored

        return mirrored(self.shown) if self.view.mirror else self.shown

    @cached_property
    def reading(self) -> Reading:
        return self.read(self.grey)

    def read(self, grey: Pixels) -> Reading:
        how = self.reader
        return orientation.detect(grey, profile=how.profile, writing=how.writing, model=how.model)

    def check_unchanged(self) -> None:
        check_unchanged(self.page.path, self._seen)


def check_unchanged(path: Path, seen: Signature | None) -> None:
    """New pixels must never be filed under the old content's hash."""
    now = signature(path)
    # Another machine may number the same file's inode differently.
    if not (now and seen and now[:3] == seen[:3]):
        raise MayPass("the file changed while it was being read; the next build will pick it up")


def run(task: tuple[tuple[ScanPage, Signature | None, View, Reader], str, object]) -> object:
    decoded = DecodedPage(*task[0])
    result = pkgutil.resolve_name(task[1])(decoded, task[2])
    decoded.check_unchanged()
    return result
