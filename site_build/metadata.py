"""Where a document's metadata shows. A field that is not named here is one of its details."""

from collections.abc import Mapping

DESCRIPTION, LANGUAGE, RIGHTS = "description", "language", "rights"
DATE, SHELFMARK = "date", "shelfmark"
"""These have a meaning of their own, in HTML, in search or in IIIF."""


def details(metadata: Mapping[str, str], *leaving_out: str) -> dict[str, str]:
    """The fields that are filled in, and are shown as a name with a short value."""
    names = (name for name in metadata if name not in (DESCRIPTION, *leaving_out))
    return {name: metadata[name] for name in names if metadata[name]}


def identifying(metadata: Mapping[str, str]) -> list[str]:
    """The values that tell one document from another, such as its date."""
    return list(details(metadata, LANGUAGE, RIGHTS).values())
