"""The styles of PAGE XML: its own `TextStyle`, and the tags that Transkribus keeps in `custom`."""

import re
from collections.abc import Mapping
from xml.etree.ElementTree import Element

from site_build.transcripts.recognised.layout import Mark
from site_build.transcripts.recognised.outlines import number

BLACKENED = "blackening"
"""Transkribus's tag for words that must not be published."""

_STYLES = {
    "bold": "strong",
    "italic": "em",
    "smallCaps": "small-caps",
    "strikethrough": "s",
    "subscript": "sub",
    "superscript": "sup",
    "underlined": "u",
}
_TAGS = {
    **dict.fromkeys(("del", "deleted", "deletion"), "s"),
    **{tag: tag for tag in ("gap", "supplied", "unclear", BLACKENED)},
}
_TAG = re.compile(r"(?<![\w-])([\w-]+)\s*\{([^{}]*)\}")


def marks_of(element: Element, text: str, *, ranges: bool = True) -> list[Mark]:
    """Without `ranges`, only the styles of the element as a whole."""
    marks = []
    for name, body in _TAG.findall(element.get("custom", "")):
        pairs = (each.partition(":") for each in body.split(";"))
        said = {key.strip(): value.strip() for key, _, value in pairs}
        tags = _switched_on(said) if name == "textStyle" else [_TAGS.get(name.lower(), "")]
        if "offset" not in said:
            marks += [(0, len(text), tag) for tag in tags if tag]
        elif ranges:
            start = max(0, int(number(said["offset"])))
            end = start + max(0, int(number(said.get("length"))))
            marks += [(_letters(text, start), _letters(text, end), tag) for tag in tags if tag]
    if (style := element.find("TextStyle")) is not None:
        marks += [(0, len(text), tag) for tag in _switched_on(style.attrib)]
    return marks


def _switched_on(said: Mapping[str, str]) -> list[str]:
    return [tag for name, tag in _STYLES.items() if said.get(name) in ("true", "1")]


def _letters(text: str, units: int) -> int:
    """Transkribus counts as Java does, where a character beyond U+FFFF is two."""
    return len(text.encode("utf-16-le")[: 2 * units].decode("utf-16-le", "ignore"))
