"""Finds derivatives by their comment, wherever they lie, and moves them to their addresses."""

import shutil
from collections import Counter, defaultdict
from pathlib import Path

from ingest.derivatives.addresses import is_derivative
from ingest.derivatives.comments import comment_in, is_mirrored, origin, staged_name, with_comment
from ingest.derivatives.rendition import Derivatives
from ingest.document.plan import Plan
from ingest.files import write_atomically
from ingest.publish.folder import Folder
from ingest.publish.ownership import is_inside
from ingest.run import Run
from orientation.reading import Turn

PLACEHOLDER = "placeholder"
"""Ends the comment of the picture that stands in for a page."""


class Images:
    """It looks only among the files of documents that have changed or gone."""

    def __init__(self, run: Run, plan: Plan) -> None:
        self._staging, outputs, unchanged = run.project.staging, run.outputs, plan.unchanged
        uses = Counter((page.scan.digest, page.index) for page in plan.pages())
        self._twins = {content for content, count in uses.items() if count > 1}
        self._latest = ""
        self._published: dict[str, tuple[Folder, str]] = {}
        self._by_page: defaultdict[tuple[str, int], list[str]] = defaultdict(list)
        for name in run.last_results.keys() - unchanged.keys():
            outputs.recall(name)
        for name, folder in outputs.folders.items() if plan.changed else ():
            taken = (result.files.paths[name] for result in unchanged.values())
            for path in filter(is_inside, filter(is_derivative, folder.owned.difference(*taken))):
                if comment := folder.label(path):
                    self._published[comment] = folder, path
                    self._by_page[origin(comment)[:2]].append(comment)
        self._damaged = set()
        for file in self._staging.glob("*.jpg"):  # The finished work of a build that was stopped.
            if (comment := comment_in(file.read_bytes())) and file.name == staged_name(comment):
                self._by_page[origin(comment)[:2]].append(comment)
            else:
                self._damaged.add(file)

    def open_staging(self) -> None:
        self._staging.mkdir(exist_ok=True)
        for file in self._damaged:
            file.unlink()

    def has(self, made: Derivatives) -> bool:
        return all(
            comment in self._published or self._staged(comment).exists()
            for each in made.renditions
            for comment in (*each.image_comments().values(), *each.tile_comments().values())
        )

    def of_page(self, scan: str, index: int) -> frozenset[str]:
        return frozenset(self._by_page.get((scan, index), ()))

    def turn_of(self, scan: str, index: int, mirror: bool) -> Turn | None:
        """A turn at which this page was made before, with the same mirroring."""
        comments = self._by_page.get((scan, index), ())
        return next((origin(each)[2] for each in comments if is_mirrored(each) == mirror), None)

    def publish(self, folder: Folder, path: str, comment: str) -> None:
        if (old := folder.label(path)) == comment:
            folder.keep(path)
            return
        if comment.endswith(PLACEHOLDER):
            picture = Path(__file__).with_name("placeholder.jpg").read_bytes()
            write_atomically(self._staged(comment), with_comment(picture, comment))
        elif not self._staged(comment).exists():
            home, at = self._published[comment]
            write_atomically(self._staged(comment), (home.path / at).read_bytes())
        # A renumbered scan further on may want the very image that is about to be replaced.
        if old and self._published.get(old) == (folder, path):
            try:
                self._staged(old).hardlink_to(folder.path / path)
            except OSError:  # Another drive, or one without links.
                write_atomically(self._staged(old), (folder.path / path).read_bytes())
        folder.place(path, self._staged(comment), comment)
        # Remembering every image would take most of a first build's memory.
        self._published.pop(self._latest, None)
        self._published[comment] = folder, path
        self._latest = "" if origin(comment)[:2] in self._twins else comment

    def clear_staging(self) -> None:
        shutil.rmtree(self._staging, ignore_errors=True)

    def _staged(self, comment: str) -> Path:
        return self._staging / staged_name(comment)
