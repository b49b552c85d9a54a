"""editorial.toml: its keys, the pages that they name, its lock, and edits that keep comments."""

from editorial.claims import TEXT, Claim, claims_of
from editorial.documents import Direction, Document, Outdated, Page
from editorial.draft import MODEL_LABEL, Draft
from editorial.errors import EditorialError
from editorial.finder import History
from editorial.findings import Findings, Rescan
from editorial.folders import Instructions, instructions, resolve
from editorial.following import follow
from editorial.guarding import check_settings, heirs, new_sections, refuse_slips
from editorial.lock import Lock, Row, section
from editorial.missing import check_missing
from editorial.pages import Match, Scan
from editorial.saving import Edit
from editorial.settings import Build, Editorial, Site, load
from editorial.snippets import pin_line, quoted, starter, table_header

__all__ = [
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
    "Findings",
    "History",
    "Instructions",
    "Lock",
    "Match",
    "Outdated",
    "Page",
    "Rescan",
    "Row",
    "Scan",
    "Site",
    "check_missing",
    "check_settings",
    "claims_of",
    "follow",
    "heirs",
    "instructions",
    "load",
    "new_sections",
    "pin_line",
    "quoted",
    "refuse_slips",
    "resolve",
    "section",
    "starter",
    "table_header",
]
