"""Where a project keeps its files."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Project:
    """A project's folders, as absolute paths."""

    root: Path
    raw: Path
    out: Path

    @classmethod
    def at(cls, root: Path, raw: Path | None = None, out: Path | None = None) -> "Project":
        root = root.resolve()
        return cls(root, (raw or root / "raw").resolve(), (out or root / "site").resolve())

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
    def templates(self) -> Path:
        return self.root / "templates"

    @property
    def model(self) -> Path:
        """The folder that `ingest train` saves into."""
        return self.root / "model"
