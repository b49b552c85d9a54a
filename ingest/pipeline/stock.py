"""The derivatives that exist already, published or staged, by their tag."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from ingest.derivatives.addresses import is_derivative
from ingest.derivatives.tags import origin, staged_name, tag_of
from ingest.files import write_atomically
from ingest.pipeline.output import Output
from orientation.reading import Turn

Placement = tuple[Output, str, str]
"""An output folder, a path in it, and the tag of the derivative that belongs there."""


class Stock:
    def __init__(self, staging: Path, outputs: Iterable[Output]) -> None:
        self._staging = staging
        self._published: dict[str, tuple[Output, str]] = {}
        self._staged: set[str] = set()
        self._by_page: defaultdict[tuple[str, int], list[str]] = defaultdict(list)
        for output in outputs:
            for path in filter(is_derivative, output.owned):
                if tag := output.label(path):
                    self._published[tag] = output, path
                    self._by_page[origin(tag)[:2]].append(tag)
        for file in staging.glob("*.jpg"):  # The finished work of a build that was stopped.
            if (tag := tag_of(file.read_bytes())) and file.name == staged_name(tag):
                self.add_staged([tag])

    def __contains__(self, tag: str) -> bool:
        return tag in self._published or tag in self._staged

    def add_staged(self, tags: Iterable[str]) -> None:
        for tag in tags:
            self._staged.add(tag)
            self._by_page[origin(tag)[:2]].append(tag)

    def of_page(self, scan: str, index: int) -> frozenset[str]:
        return frozenset(self._by_page.get((scan, index), ()))

    def turn_of(self, scan: str, index: int) -> Turn | None:
        """A turn at which this page was made before."""
        tags = self._by_page.get((scan, index))
        return origin(tags[0])[2] if tags else None

    def publish(self, placements: Iterable[Placement]) -> None:
        due: list[Placement] = []
        for output, path, tag in placements:
            if output.label(path) == tag:
                output.keep(path)
            else:
                output.check_free(path)
                due.append((output, path, tag))
        self._stage_renamed(due)
        uses = Counter(tag for _, _, tag in due)
        for output, path, tag in due:
            uses[tag] -= 1
            output.place(path, self._staging / staged_name(tag), tag, move=not uses[tag])

    def clear_staging(self) -> None:
        shutil.rmtree(self._staging, ignore_errors=True)

    def _stage_renamed(self, due: Sequence[Placement]) -> None:
        """Copy a renamed scan's images out first: another's may be about to replace them."""
        for tag in {tag for _, _, tag in due} - self._staged:
            output, path = self._published[tag]
            write_atomically(self._staging / staged_name(tag), (output.folder / path).read_bytes())
