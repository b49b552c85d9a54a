"""Stops a build whose editorial.toml is misnamed, misplaced, emptied or lost."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from editorial.errors import EditorialError
from editorial.lock import Lock
from editorial.pages import fold
from editorial.settings import Editorial

_MEANT_AS_THE_FILE = re.compile(r"editorial\.toml(\.toml|\.te?xt|\.rtf|\.docx?)?")
_LIKE_THE_FILE = re.compile(r"\.?editorials?\b.*\.(to?ml|tmol)\b.*|editorial\.(txt|ya?ml|ini)")


def check_settings(
    editorial: Editorial, lock: Lock, among_scans: Iterable[Path], withheld: Sequence[str] = ()
) -> None:
    """Such a file would withhold nothing. `withheld` is what the last build held back."""
    path = editorial.source.path
    names = sorted(other.name for other in path.parent.iterdir())
    mistakable = _MEANT_AS_THE_FILE if path.name in names else _LIKE_THE_FILE
    astray = [path.parent / name for name in names if name != path.name]
    astray = [other for other in astray if mistakable.fullmatch(fold(other.name).strip())]
    astray += [other for other in among_scans if _MEANT_AS_THE_FILE.fullmatch(fold(other.name))]
    if astray:
        raise EditorialError(
            f"{astray[0]} would be ignored, because settings are read only from {path}. "
            "Nothing was changed. Give the file that name and place, or take it away."
        )
    if editorial.is_empty and (withheld := lock.withholding() or withheld):
        cause = "is empty" if path.name in names else "is missing"
        more = f" and {len(withheld) - 1:,} more" if withheld[1:] else ""
        raise EditorialError(
            f'{path} {cause}, but it used to withhold pages of "{withheld[0]}"{more}. Nothing was '
            "changed. Restore the file. If nothing is to be withheld any more, say so with a file "
            "that has at least the line [site]."
        )
