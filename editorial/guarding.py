"""Stops a build whose editorial.toml is astray, or whose entries have slipped to other pictures."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from editorial.errors import EditorialError, refusal
from editorial.findings import Findings
from editorial.lock import ACCEPT, Lock, Row, section
from editorial.pages import fold
from editorial.settings import Editorial

_MEANT_AS_THE_FILE = re.compile(r"editorial\.toml(\.toml|\.te?xt|\.rtf|\.docx?)?")
_LIKE_THE_FILE = re.compile(r"\.?editorials?\b.*\.(to?ml|tmol)\b.*|editorial\.(txt|ya?ml|ini)")


def check_settings(editorial: Editorial, lock: Lock, among_scans: Iterable[Path]) -> None:
    """A file that is misnamed, misplaced, emptied or lost would withhold nothing."""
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
    if editorial.is_empty and (withheld := lock.withholding()):
        cause = "is empty" if path.name in names else "is missing"
        more = f" and {len(withheld) - 1:,} more" if withheld[1:] else ""
        raise EditorialError(
            f'{path} {cause}, but {lock.path.name} says that it withheld pages of "{withheld[0]}"'
            f"{more}. Nothing was changed. Restore the file. If nothing is to be withheld any "
            "more, say so with a file that has at least the line [site]."
        )


def heirs(lock: Lock, documents: Collection[str], new: Mapping[str, str]) -> dict[str, str]:
    """For each document whose folder was renamed, its name in the lock.

    `new` gives the document of each content hash, for the documents that the lock lacks.
    """
    vanished = (name for name in lock.sections if name not in documents)
    return {new[r.digest]: name for name in vanished for r in lock.rows(name) if r.digest in new}


def refuse_slips(lock: Lock, changed: Sequence[Findings]) -> None:
    slips = [slip for found in changed for slip in found.slips]
    if slips:
        raise refusal(
            f"{lock.path}: entries or markers now land on other scans.",
            [slip.story for slip in sorted(slips, key=lambda slip: not slip.withholds)],
            f"Correct their names or numbers. If they are right as they stand, run {ACCEPT}.",
        )


def new_sections(
    lock: Lock,
    documents: Collection[str],
    changed: Sequence[Findings],
    missing: Mapping[str, list[Row]],
) -> dict[str, str]:
    """The rows of each document that has changed or gone, or has lost a withheld picture."""
    sections = dict.fromkeys((name for name in lock.sections if name not in documents), "")
    sections |= {found.document.id: section(found.rows()) for found in changed}
    for name, rows in missing.items():
        if name not in sections:
            sections[name] = section(row for row in lock.rows(name) if row.state != "gone")
        sections[name] += section(dict.fromkeys(rows))
    return sections
