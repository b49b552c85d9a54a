"""Stops a build whose editorial.toml or handlist is misnamed, misplaced, emptied or lost."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from editorial.claims import kind_of, withheld_by_row
from editorial.errors import EditorialError, refusal
from editorial.findings import Findings
from editorial.folders import instructions
from editorial.items import match_items
from editorial.loading import stray_handlists
from editorial.lock import Lock
from editorial.names import Names
from editorial.pages import fold
from editorial.settings import Editorial

_MEANT_AS_THE_FILE = re.compile(r"editorial\.toml(\.toml|\.te?xt|\.rtf|\.docx?)?")
_LIKE_THE_FILE = re.compile(r"\.?editorials?\b.*\.(to?ml|tmol)\b.*|editorial\.(txt|ya?ml|ini)")


def check_settings(
    editorial: Editorial,
    lock: Lock,
    documents: Collection[str],
    among_scans: Sequence[Path],
    withheld: Sequence[str] = (),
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
    _check_handlist(editorial, lock, documents, among_scans)
    withheld = () if editorial.handlist else withheld
    if editorial.is_empty and (withheld := lock.withholding(by_handlist=False) or withheld):
        cause = "is empty" if path.name in names else "is missing"
        more = f" and {len(withheld) - 1:,} more" if withheld[1:] else ""
        raise EditorialError(
            f'{path} {cause}, but it used to withhold pages of "{withheld[0]}"{more}. Nothing was '
            "changed. Restore the file. If nothing is to be withheld any more, say so with a file "
            "that has at least the line [site]."
        )


def _check_handlist(
    editorial: Editorial, lock: Lock, documents: Collection[str], among_scans: Sequence[Path]
) -> None:
    handlist, folder = editorial.handlist, editorial.source.path.parent
    for stray in stray_handlists(editorial, among_scans):
        raise EditorialError(
            f"{stray} would be ignored, because the handlist is read from metadata.csv or "
            f"metadata.xlsx in {folder}. Nothing was changed. Save it there or, if it is not the "
            "handlist, write metadata = false under [site]."
        )
    held = [name for name in lock.withholding(by_handlist=True) if name in documents]
    if not held or editorial.site.metadata is False or (handlist and handlist.can_withhold):
        return
    said = instructions(editorial, documents)
    for name in (name for name in held if not said[name].withholding):
        cause = f"there is no metadata.csv or metadata.xlsx in {folder}"
        if handlist:
            cause = f'{handlist.path} now has no column headed "publish"'
        raise EditorialError(
            f'The handlist used to withhold pages of "{name}", but {cause}. Nothing was '
            "changed. Restore that or, to release the pages, write yes under publish."
        )


def check_releases(
    editorial: Editorial, documents: Collection[str], changed: Sequence[Findings]
) -> None:
    """Rows drop out of a spreadsheet easily, as when it is filtered, so only a row can release."""
    if not (editorial.handlist and any(found.released for found in changed)):
        return
    listed = set(map(withheld_by_row, match_items(editorial.handlist, Names(documents)).settings))
    stories: dict[str, None] = {}
    for found in changed:
        parts = {number for part in found.document.parts for number in part.numbers}
        for row, number in found.released:
            label = row.labels[0]
            if not (number in parts if kind_of(label) == "exclude" else label in listed):
                stories[f'"{found.document.id}": `{label}`'] = None
    if stories:
        raise refusal(
            f"{editorial.handlist.path} no longer has the rows that withheld these pages.",
            list(stories),
            "Restore the rows or, to release the pages, keep each row and write yes under publish.",
        )
