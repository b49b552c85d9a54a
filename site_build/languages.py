"""What the site needs to know of a language."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})*", re.IGNORECASE)
_RIGHT_TO_LEFT = {"ar", "arc", "ckb", "dv", "fa", "he", "ota", "ps", "sd", "syr", "ug", "ur", "yi"}
_MARKS = {"L": "\u200e", "R": "\u200f", "AL": "\u200f"}
_EDITORS_NOTE = re.compile(r"\[[^\]]*\]|\([^)]*\)")


def language_tag(language: str) -> str:
    """The BCP 47 tag, or "" where the editors wrote words, such as "Latin and Dutch"."""
    tag = language.strip().replace("_", "-")
    return tag if _TAG.fullmatch(tag) else ""


def primary_language(language: str) -> str:
    """The tag without its region or script: "pt" for "pt-BR". English where there is no tag."""
    return language_tag(language).partition("-")[0].lower() or "en"


def direction(language: str) -> str:
    return "rtl" if primary_language(language) in _RIGHT_TO_LEFT else "ltr"


def direction_marks(lines: Sequence[str]) -> list[str]:
    """For each line of a paragraph, the invisible mark that it must begin with, if any.

    A browser takes a line's direction from its first letter, which in "[fol. 1v]" is the editor's.
    """
    if not any(map(_EDITORS_NOTE.search, lines)):
        return [""] * len(lines)
    own = [_first_direction(_EDITORS_NOTE.sub("", line)) for line in lines]
    usual = next(filter(None, own), "")
    wanted = (mark or usual for mark in own)
    return [
        "" if _first_direction(line) in ("", mark) else mark
        for line, mark in zip(lines, wanted, strict=True)
    ]


def _first_direction(text: str) -> str:
    return next(filter(None, map(_MARKS.get, map(unicodedata.bidirectional, text))), "")


@cache
def language_name(language: str, site_language: str) -> str:
    """On an English site, "German" for "de" or "ger". What is no known tag stays as it is."""
    if not (tag := language_tag(language)):
        return language
    from babel import Locale, core, localedata

    own = primary_language(site_language)
    locale = Locale(own if localedata.exists(own) else "en")
    code, *others = tag.split("-")
    code = code.lower()
    name = locale.languages.get(code) or locale.languages.get(
        core.get_global("language_aliases").get(code)
    )
    if not name:
        return language
    places = [
        locale.scripts.get(each.title()) or locale.territories.get(each.upper(), each)
        for each in others
    ]
    return f"{name} ({', '.join(places)})" if places else str(name)
