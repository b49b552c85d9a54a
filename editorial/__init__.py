"""editorial.toml: its keys, the pages that they name, its lock, and edits that keep comments."""

from editorial.astray import check_settings
from editorial.claims import TEXT, Claim, claims_of, own_text_claim
from editorial.documents import Direction, Document, Outdated, Page
from editorial.draft import MODEL_LABEL, Draft
from editorial.errors import EditorialError
from editorial.finder import History, Rescan
from editorial.folders import Instructions, instructions, resolve, resolve_delivery, unused_rows
from editorial.guard import Guard
from editorial.labels import LabelRun, labels_of
from editorial.loading import load
from editorial.lock import Lock
from editorial.pages import Match, Scan
from editorial.saving import Clash, Edit, accepting
from editorial.settings import FLIPS, Build, Editorial, Site
from editorial.sheets import Sheets, read_sheets
from editorial.snippets import pin_line, quoted, starter, table_header
from editorial.undoing import undoing

__all__ = [
    "FLIPS",
    "MODEL_LABEL",
    "TEXT",
    "Build",
    "Claim",
    "Clash",
    "Direction",
    "Document",
    "Draft",
    "Edit",
    "Editorial",
    "EditorialError",
    "Guard",
    "History",
    "Instructions",
    "LabelRun",
    "Lock",
    "Match",
    "Outdated",
    "Page",
    "Rescan",
    "Scan",
    "Sheets",
    "Site",
    "accepting",
    "check_settings",
    "claims_of",
    "instructions",
    "labels_of",
    "load",
    "own_text_claim",
    "pin_line",
    "quoted",
    "read_sheets",
    "resolve",
    "resolve_delivery",
    "starter",
    "table_header",
    "undoing",
    "unused_rows",
]
