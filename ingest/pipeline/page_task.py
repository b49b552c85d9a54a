"""The one task that builds, review and the cluster give a worker: decode once, read, derive."""

from dataclasses import astuple, dataclass, replace
from pathlib import Path

import msgspec

from ingest.derivatives.rendition import Recipe, Rendition, Shaping
from ingest.derivatives.tags import staged_name
from ingest.errors import ScanError, cannot_write
from ingest.files import Signature, signature, write_atomically
from ingest.scans.facts import ScanPage
from orientation.likeness import likeness_of
from orientation.reading import Patch, Profile, Reading, Turn


@dataclass(frozen=True, slots=True)
class PageTask:
    page: ScanPage
    signature: Signature | None
    """The scan's, from before it was hashed."""
    read: bool
    profile: Profile
    model: Path | None
    turn: Turn | None
    """None takes the page's likeliest turn."""
    shaping: Shaping
    recipe: Recipe
    held: frozenset[str]
    """The tags of this page's derivatives that exist already."""
    staging: Path


@dataclass(frozen=True, slots=True)
class Evidence:
    reading: Reading
    """Without its patches."""
    tag: str
    """How someone already righted the page; empty if nobody did."""
    patches: msgspec.Raw
    """Left as JSON: they would be most of a large build's memory, and few pages show theirs."""

    @classmethod
    def of(cls, reading: Reading, tag: str) -> "Evidence":
        rows = msgspec.json.encode([astuple(patch) for patch in reading.patches])
        return cls(replace(reading, patches=()), tag, msgspec.Raw(rows))

    def in_full(self) -> Reading:
        patches = tuple(Patch(*row) for row in msgspec.json.decode(self.patches))
        return replace(self.reading, patches=patches)


@dataclass(frozen=True, slots=True)
class PageResult:
    evidence: Evidence | None
    turn: Turn
    rendition: Rendition
    staged: list[str]
    likeness: str


def run(task: PageTask) -> PageResult:
    from ingest.derivatives.making import make
    from ingest.scans.decoding import decode, read
    from ingest.scans.resampling import grey_of

    picture = decode(task.page, task.recipe.decode_side)
    likeness = likeness_of(grey_of(picture.pixels)) if task.read else ""
    evidence, turn, staged = None, task.turn, []
    if task.read or turn is None:
        evidence = Evidence.of(
            read(picture, task.profile, task.shaping.writing, task.model), picture.tag
        )
        turn = evidence.reading.turn if turn is None else turn

    def stage(tag: str, data: bytes) -> None:
        _check_unchanged(task)
        try:
            write_atomically(task.staging / staged_name(tag), data)
        except OSError as error:
            raise cannot_write(error, task.staging) from None
        staged.append(tag)

    rendition = make(task.page, picture, turn, task.shaping, task.recipe, task.held, stage)
    _check_unchanged(task)
    return PageResult(evidence, turn, rendition, staged, likeness)


def _check_unchanged(task: PageTask) -> None:
    """New pixels must never be filed under the old content's hash."""
    now = signature(task.page.path)
    # Another machine may number the same file's inode differently.
    if not (now and task.signature and now[:3] == task.signature[:3]):
        raise ScanError("the file changed while it was being read; the next build will pick it up")
