"""What an export folder remembers: which files are ours, and what each page's file has shown.

A recogniser's file outlives the picture that it describes, as when a page is turned and exported
again. Sizes cannot tell, since a half turn keeps them, and file times do not survive git. So
exports count rounds. Each that changes the folder first notes the hashes of the texts lying in
it, and a text belongs to the frame that its page had in the round in which it was first found.
"""

import posixpath
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from ingest.affine import Affine
from ingest.errors import IngestError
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


@dataclass(frozen=True, slots=True)
class Showing:
    frame: Frame
    since: int
    """The round from which the page's file showed it."""
    digest: str
    """Of that file."""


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

    def seen_by(
        self, name: str, text: str, digest: str, size: tuple[int, int] | None = None
    ) -> Frame | None:
        """What the recogniser saw of the page `name`, when it wrote the file at the path `text`.

        `digest` is that file's `text_digest`, and `size` that of the picture, if the file says.
        None means that the text is older than anything on record, and may be of any picture.
        """
        last = self._found(text, digest)
        frames = [each.frame for each in self.pages.get(name, ()) if each.since <= last]
        # A text may arrive late, as from a service that was sent the export before the last.
        fitting = [frame for frame in frames if frame.size == size]
        return (fitting or frames)[-1] if frames else None

    def begin_round(self, texts: Mapping[str, str]) -> None:
        """Before any page's file changes. `texts` has the hash of each that lies here, by path."""
        noted = defaultdict[str, dict[str, int]](dict)
        for path, digest in texts.items():
            noted[digest][path] = self._found(path, digest)
        self.texts, self.round = dict(noted), self.round + 1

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
        folders = defaultdict(list)
        for folder, file in (posixpath.split(p) for paths in self.texts.values() for p in paths):
            while "." in file:
                folders[file := file.rpartition(".")[0]].append(f"{folder}/")
        for name in self.pages.keys() - named:
            folder, stem = posixpath.split(name)
            if not any(each.startswith(folder and f"{folder}/") for each in folders[stem]):
                del self.pages[name]

    def __bytes__(self) -> bytes:
        """In a fixed order and on many lines, since it may be kept in git with the texts."""
        return msgspec.json.format(msgspec.json.encode(self, order="deterministic"), indent=1)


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
