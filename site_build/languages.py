"""What the site needs to know of a language."""

import re

_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})*", re.IGNORECASE)
_RIGHT_TO_LEFT = {"ar", "arc", "ckb", "dv", "fa", "he", "ota", "ps", "sd", "syr", "ug", "ur", "yi"}


def language_tag(language: str) -> str:
    """The BCP 47 tag, or "" where the editors wrote words, such as "Latin and Dutch"."""
    tag = language.strip().replace("_", "-")
    return tag if _TAG.fullmatch(tag) else ""


def primary_language(language: str) -> str:
    """The tag without its region or script: "pt" for "pt-BR". English where there is no tag."""
    return language_tag(language).partition("-")[0].lower() or "en"


def direction(language: str) -> str:
    return "rtl" if primary_language(language) in _RIGHT_TO_LEFT else "ltr"
