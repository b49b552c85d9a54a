"""Where a project keeps its files."""

from dataclasses import dataclass
from pathlib import Path

from ingest.errors import IngestError


@dataclass(frozen=True, slots=True)
class Project:
    """A project's folders, as absolute paths."""

    root: Path
    raw: Path
    out: Path
    export: Path | None = None
    """Where `ingest export` is writing."""

    @classmethod
    def at(cls, root: Path, raw: Path | None = None, out: Path | None = None) -> "Project":
        root = root.resolve()
        return cls(root, (raw or root / "raw").resolve(), (out or root / "site").resolve())

    def check(self) -> None:
        """Refuse a layout that would write among the scans, or publish what is private."""
        self.check_apart(self.raw)
        for private in (self.report.resolve(), self.state.resolve()):
            if _overlap(self.out, private):
                raise IngestError(
                    f"{self.out}: the output folder overlaps {private}, which is never published. "
                    "Name a folder of its own with --out."
                )

        own = self.out, self.report, self.state, self.model, self.templates
        for folder in (*own, self.root / "raw", self.root / "site"):
            self._check_export(folder.resolve())

    def _check_export(self, folder: Path) -> None:
        if self.export and _overlap(self.export, folder):
            raise IngestError(
                f"{self.export}: the export would overlap {folder}, which a build reads or "
                "writes. Nothing was changed. Name a folder of its own with --to."
            )

    def check_apart(self, scans: Path) -> None:
        self._check_export(scans)
        for written in (self.out, self.report.resolve(), self.state.resolve()):
            if _overlap(scans, written):
                raise IngestError(
                    f"{written}: the build writes here, but it overlaps the scans in {scans}. "
                    "Keep the scans in a folder of their own, apart from the output."
                )

    def relative(self, path: Path) -> str:
        """From the project's folder, if it lies in it."""
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()

    @property
    def editorial(self) -> Path:
        return self.root / "editorial.toml"

    @property
    def editorial_lock(self) -> Path:
        return self.root / "editorial.lock"

    @property
    def report(self) -> Path:
        return self.root / "report"

    @property
    def state(self) -> Path:
        return self.root / ".ingest"

    @property
    def cache(self) -> Path:
        return self.state / "cache.sqlite"

    @property
    def staging(self) -> Path:
        """Where derivatives wait until their page is settled."""
        return self.state / "staged"

    @property
    def templates(self) -> Path:
        return self.root / "templates"

    @property
    def model(self) -> Path:
        """The folder that `ingest train` saves into."""
        return self.root / "model"

    @property
    def refitted_model(self) -> Path | None:
        return self.model if self.model.is_dir() else None


def _overlap(one: Path, other: Path) -> bool:
    return _lies_in(one, other) or _lies_in(other, one)


def _lies_in(inner: Path, outer: Path) -> bool:
    """Asks the file system too, since it may be blind to case."""
    return inner.is_relative_to(outer) or (
        outer.exists()
        and any(folder.exists() and folder.samefile(outer) for folder in (inner, *inner.parents))
    )
