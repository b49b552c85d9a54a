"""Where a document's metadata shows. A field that is not named here is one of its details."""

from collections.abc import Mapping

from site_build.languages import language_name

DESCRIPTION, LANGUAGE, RIGHTS = "description", "language", "rights"
DATE, SHELFMARK = "date", "shelfmark"
"""These have a meaning of their own, in HTML, in search or in IIIF."""
CREATOR, SUBJECT, PLACE = FACETS = "creator", "subject", "place"
"""These may hold several values, and the home page can be narrowed to one."""


def details(metadata: Mapping[str, str], *leaving_out: str) -> dict[str, str]:
    """The fields that are filled in, and are shown as a name with a short value."""
    names = (name for name in metadata if name not in (DESCRIPTION, *leaving_out))
    return {name: metadata[name] for name in names if metadata[name]}


def readable(metadata: Mapping[str, str], site_language: str) -> dict[str, str]:
    """The details as a reader is shown them, with a language by its name."""
    shown = details(metadata)
    if LANGUAGE in shown:
        names = (language_name(each, site_language) for each in several(shown[LANGUAGE]))
        shown[LANGUAGE] = "; ".join(names)
    return shown


def identifying(metadata: Mapping[str, str], *leaving_out: str) -> list[str]:
    """The values that tell one document from another, such as its date."""
    return list(details(metadata, LANGUAGE, RIGHTS, *leaving_out).values())


def several(value: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, value.split(";")))))
