"""Web addresses in a field, and the licence that one of them may name."""

import re

_ADDRESS = re.compile(r"(https?://[^\s<>\"]*[^\s<>\".,;:!?)\]])")
_SCHEME = r"(?:https?://)?(?:www\.)?"
# What a browser shows is a page about the licence: a deed in some language, or the legal code.
_COMMONS = re.compile(
    rf"{_SCHEME}creativecommons\.org/((?:licenses|publicdomain)/[\w+-]+/\d\.\d(?:/[a-z]+)??)"
    r"(?:/(?:(?:deed|legalcode)[\w.-]*/?)?)?(?:[?#]\S*)?",
    re.ASCII,
)
_STATEMENT = re.compile(
    rf"{_SCHEME}rightsstatements\.org/(?:page|vocab|data)/([\w-]+/\d\.\d)/?(?:[?#]\S*)?", re.ASCII
)


def licence(rights: str) -> str:
    """The identifier that IIIF wants, if `rights` is a known licence's address and no more."""
    if commons := _COMMONS.fullmatch(rights.strip()):
        return f"http://creativecommons.org/{commons[1]}/"
    if statement := _STATEMENT.fullmatch(rights.strip()):
        return f"http://rightsstatements.org/vocab/{statement[1]}/"
    return ""


def between_addresses(text: str) -> list[str]:
    """Text and web addresses by turns, beginning with text."""
    return _ADDRESS.split(text)
