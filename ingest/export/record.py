"""What an export folder remembers: which files are ours, and what each page's file has shown.

A recogniser's file outlives the picture that it describes, as when a page is turned and exported
again. Sizes cannot tell, since a half turn keeps them, and file times do not survive git. So
exports count rounds. Each that changes the folder first notes the hashes of the texts lying in
it, and a text belongs to the frame that its page had in the round in which it was first found.
Or to an earlier one: a service may take days to answer, while the pages are exported again.
"""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from editorial.pages import fold
from ingest.affine import Affine
from ingest.discover.tool_folders import text_rank
from ingest.errors import IngestError
from ingest.files import fingerprint
from ingest.texts.files import stems
from site_build.catalogue import Half

RECORD = "ingest-export.json"
"""Not a hidden file, because uploads and copies tend to leave those out."""
FORMAT = 1


@dataclass(frozen=True, slots=True)
class Frame:
    """An exported picture. Go by `scan` and `index`: another scan may have its `source` by now."""

    source: str
    """Its page's source when it was exported."""
    scan: str
    """The content hash of the scan's file."""
    index: int
    """From 0, within that file."""
    half: Half | None
    size: tuple[int, int]
    """Width and height, in pixels."""
    transform: Affine
    """From its pixels to the scan's stored pixels."""
    likeness: str = ""
    """Of the whole scan, as editorial.lock has it, to recognise one that was saved again."""

    @property
    def picture(self) -> str:
        """The same however the scan is treated, and whatever its file is called."""
        return fingerprint(self.likeness or (self.scan, self.index))


@dataclass(frozen=True, slots=True)
class Showing:
    frame: Frame
    since: int
    """The round from which the page's file showed it."""
    digest: str
    """Of that file."""
    is_awaited: bool = True
    """No text has come for its picture, so one may be on its way."""


@dataclass(frozen=True, slots=True)
class File:
    document: str
    key: str
    """Of all that shapes it."""
    digest: str
    pages: tuple[tuple[str, str], ...]
    """The source and the scan's hash of each page in it."""


@dataclass(slots=True)
class Record:
    """Paths are relative to the folder, with forward slashes. A name is a path without a suffix."""

    format: int = FORMAT
    round: int = 0
    files: dict[str, File] = field(default_factory=dict)
    """Those that we wrote, by path."""
    pages: dict[str, list[Showing]] = field(default_factory=dict)
    """By name, the oldest first. A name stays after its file has gone, while its text lies here."""
    texts: dict[str, dict[str, int]] = field(default_factory=dict)
    """By the hash and then the path of a file that others left, the round that first found it."""
    withdrawn: dict[str, list[str]] = field(default_factory=dict)
    """By the hash of a name that has left `pages`, its pictures that were still awaited."""

    def candidates(
        self, name: str, text: str, digest: str, size: tuple[int, int] | None = None
    ) -> list[Showing]:
        """What may have been the page `name` to the recogniser that wrote the file at `text`.

        `digest` is that file's `text_digest`, and `size` that of the picture, if the file says.
        The last is the likeliest. There is none if the text is older than anything on record.
        """
        last = self._found(text, digest)
        earlier = [each for each in self.pages.get(name, ()) if each.since <= last]
        return [each for each in earlier if each.frame.size == size] or earlier

    def awaited(self, name: str, showings: Iterable[Showing]) -> set[str]:
        """The pictures whose text may still arrive under that name."""
        pictures = {each.frame.picture for each in showings if each.is_awaited}
        return pictures.union(self.withdrawn.get(fingerprint(name), ()))

    def begin_round(self, texts: Mapping[str, str]) -> None:
        """Before any page's file changes. `texts` has the hash of each that lies here, by path."""
        noted = defaultdict[str, dict[str, int]](dict)
        for path, digest in texts.items():
            noted[digest][path] = self._found(path, digest)
        self.texts, self.round = dict(noted), self.round + 1
        newest = self._newest_text()
        for name, showings in self.pages.items():
            if newest(name) >= showings[-1].since:
                self._close(name, {showings[-1].frame.picture})

    def start_afresh(self, paths: Iterable[str]) -> None:
        """Whoever deletes an exported page and its text awaits no other text of it."""
        newest = self._newest_text()
        for name in (posixpath.splitext(path)[0] for path in paths):
            if name in self.pages and newest(name) < 0:
                self._close(name, self.awaited(name, self.pages[name]))
                self.withdrawn.pop(fingerprint(name), None)

    def _close(self, name: str, pictures: set[str]) -> None:
        self.pages[name] = [
            replace(each, is_awaited=False) if each.frame.picture in pictures else each
            for each in self.pages[name]
        ]

    def _newest_text(self) -> Callable[[str], int]:
        """For a page's name, the last round that found a text of it, or -1."""
        rounds = defaultdict(list)
        for path, found in (each for paths in self.texts.values() for each in paths.items()):
            for name in pages_named_by(path):
                rounds[name].append(found)
        return lambda name: max(rounds.get(fold(name), ()), default=-1)

    def _found(self, path: str, digest: str) -> int:
        """A text is still the same after it was moved into a subfolder, or out of one."""
        known, (folder, name) = self.texts.get(digest, {}), posixpath.split(path)
        if path in known:
            return known[path]
        for old, found in known.items():
            old_folder, old_name = posixpath.split(old)
            if old_name == name and (
                posixpath.dirname(folder) == old_folder or posixpath.dirname(old_folder) == folder
            ):
                return found
        return self.round

    def show(self, name: str, frame: Frame, digest: str) -> None:
        """The same bytes are the same picture, even if the scan's file was given new metadata."""
        showings, since = self.pages.setdefault(name, []), self.round
        if showings and (showings[-1].frame == frame or showings[-1].digest == digest):
            since = showings.pop().since
        showings.append(Showing(frame, since, digest))

    def forget_gone(self) -> None:
        """A withheld page leaves no name behind, unless a text in its folder has that anyway."""
        named = {posixpath.splitext(path)[0] for path in self.files}
        newest = self._newest_text()
        for name in self.pages.keys() - named:
            if newest(name) < 0 and (pictures := self.awaited(name, self.pages.pop(name))):
                self.withdrawn[fingerprint(name)] = sorted(pictures)

    def __bytes__(self) -> bytes:
        """In a fixed order and on many lines, since it may be kept in git with the texts."""
        return msgspec.json.format(msgspec.json.encode(self, order="deterministic"), indent=1)


def pages_named_by(text: str) -> Iterator[str]:
    """The folded names of the pages that it may lie beside, or that its `page/` or `alto/` may."""
    folder = posixpath.dirname(text)
    for parent in (folder, posixpath.dirname(folder)) if text_rank(folder) else (folder,):
        yield from (posixpath.join(fold(parent), stem) for stem in stems(text))


def read_record(folder: Path) -> Record | None:
    """None if nothing was ever exported to the folder."""

    class Numbered(msgspec.Struct):
        format: int

    path = folder / RECORD
    try:
        data = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
        if msgspec.json.decode(data, type=Numbered).format > FORMAT:
            raise IngestError(f"{path}: a later release wrote this. Upgrade archive-ingest.")
        return msgspec.json.decode(data, type=Record)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError) as error:
        raise IngestError(
            f"{path}: the record of this export cannot be read ({error}). "
            "Restore it, or export to an empty folder and recognise the pages again."
        ) from None
