"""One file of a document."""

from dataclasses import dataclass

import editorial
from ingest.decode.header import Header
from ingest.errors import ScanError
from ingest.files import Signature


@dataclass(frozen=True, slots=True, kw_only=True)
class Scan(editorial.Scan):
    source: str
    """Its path under `raw/`."""
    signature: Signature | None
    """From before it was hashed."""
    header: Header | None
    error: ScanError | None = None
    """Why it has `failed`, and so has no header."""

    @classmethod
    def of(
        cls, source: str, seen: Signature | None, header: Header, aliases: tuple[str, ...] = ()
    ) -> "Scan":
        name = source.rpartition("/")[2]
        known = (name, header.pages, header.digest, False, aliases, header.is_pdf)
        return cls(*known, source=source, signature=seen, header=header)

    def page_source(self, index: int) -> str:
        return self.source.removesuffix(self.name) + self.page_name(index)
