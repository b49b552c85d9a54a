"""editorial.toml: its keys, the pages that they name, its lock, and edits that keep comments."""

from editorial.documents import Document, Page
from editorial.draft import MODEL_LABEL, Draft
from editorial.errors import EditorialError
from editorial.folders import resolve
from editorial.lock import check_lock
from editorial.pages import Match, Scan
from editorial.saving import Edit
from editorial.settings import Build, Editorial, Site, load
from editorial.snippets import pin_line, quoted, starter, table_header

__all__ = [
    "MODEL_LABEL",
    "Build",
    "Document",
    "Draft",
    "Edit",
    "Editorial",
    "EditorialError",
    "Match",
    "Page",
    "Scan",
    "Site",
    "check_lock",
    "load",
    "pin_line",
    "quoted",
    "resolve",
    "starter",
    "table_header",
]
