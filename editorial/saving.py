"""Writes editorial.toml whole or not at all, and never over someone else's change."""

import os
from dataclasses import dataclass
from pathlib import Path

from editorial import rewriting
from editorial.errors import EditorialError
from editorial.settings import check
from editorial.source import Source


class Clash(EditorialError):
    """What an edit was made against has changed since, so the edit was not made."""


@dataclass(frozen=True, slots=True)
class Edit:
    """The file's whole text before and after a change."""

    path: Path
    before: str
    after: str

    def apply(self) -> None:
        if self.after == self.before:
            return
        target = self.path.resolve()  # A link stays a link.
        temporary = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
        try:
            with temporary.open("xb") as file:
                file.write(self.after.encode())
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                target.open("ab").close()  # Renaming would not notice a read-only file.
                temporary.chmod(target.stat().st_mode)
            if Source.read(self.path).text != self.before:
                raise Clash(
                    f"{self.path} was changed by someone else meanwhile, so it was left alone. "
                    "Look at the file, then make your change again."
                )
            temporary.replace(target)
        except OSError as error:
            raise EditorialError(f"{self.path} cannot be written: {error.strerror}.") from None
        finally:
            temporary.unlink(missing_ok=True)


def accepting(path: Path, finding: str, code: str) -> Edit:
    """Adds a finding of `ingest check` to [accepted]."""
    source = check(Source.read(path)).source
    toml = rewriting.put(source.toml, ("accepted", finding), code)
    return Edit(path, source.text, source.text.removesuffix(source.toml) + toml)
