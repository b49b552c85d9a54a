"""editorial.toml: its keys, the pages that they name, its lock, and edits that keep comments."""

from editorial.astray import check_settings
from editorial.claims import TEXT, Claim, claims_of
from editorial.documents import Direction, Document, Outdated, Page
from editorial.draft import MODEL_LABEL, Draft
from editorial.errors import EditorialError
from editorial.finder import History, Rescan
from editorial.folders import Instructions, instructions, resolve
from editorial.guard import Guard
from editorial.lock import Lock
from editorial.pages import Match, Scan
from editorial.saving import Edit
from editorial.settings import FLIPS, Build, Editorial, Site, load
from editorial.snippets import pin_line, quoted, starter, table_header

__all__ = [
    "FLIPS",
    "MODEL_LABEL",
    "TEXT",
    "Build",
    "Claim",
    "Direction",
    "Document",
    "Draft",
    "Edit",
    "Editorial",
    "EditorialError",
    "Guard",
    "History",
    "Instructions",
    "Lock",
    "Match",
    "Outdated",
    "Page",
    "Rescan",
    "Scan",
    "Site",
    "check_settings",
    "claims_of",
    "instructions",
    "load",
    "pin_line",
    "quoted",
    "resolve",
    "starter",
    "table_header",
]
