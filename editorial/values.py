"""Reads each kind of value in the forms that editors type. Each raises `Mistake` otherwise."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from typing import Literal, cast
from urllib.parse import urlsplit

from editorial.errors import Mistake, did_you_mean

Turn = Literal[0, 90, 180, 270]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in fractions of the upright page."""

PLAIN_NAME = r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9][a-z0-9_-]{0,59}"
DASHES = "-‐‑‒–—―−"
_PLAIN_NUMBER = str.maketrans(dict.fromkeys(DASHES, "-") | {",": "."})
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}


def shown(value: object) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a table"
    if isinstance(value, tuple):
        return str(list(value))
    return f'"{value}"' if isinstance(value, str) else str(value).lower()


def text(value: object) -> str:
    """Also a bare year or shelf number, and a TOML date."""
    if isinstance(value, date):
        return value.isoformat()
    if not isinstance(value, str | int) or isinstance(value, bool):
        raise Mistake(f'{shown(value)} is not text. Put the text in "quotes".')
    return str(value).strip()


def texts(value: object) -> tuple[str, ...]:
    return tuple(map(text, value if isinstance(value, list) else [value]))


def slug(value: object) -> str:
    """Safe in a URL and as a folder's name, on any system."""
    if not re.fullmatch(PLAIN_NAME, word := text(value)):
        raise Mistake(
            f"{shown(value)} cannot be an address. Use up to 60 small letters, digits and dashes, "
            'as in "reel-12".'
        )
    return word


def is_flag(value: object) -> bool:
    return str(value).strip().lower() in _FLAGS


def flag(value: object) -> bool:
    if not is_flag(value):
        raise Mistake(f"{shown(value)} is neither true nor false. Write one of the two.")
    return _FLAGS[str(value).strip().lower()]


def choice(*words: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        word = text(value).lower()
        if word not in words:
            choices = " or ".join(map(shown, words))
            raise Mistake(f"{shown(value)} is not {choices}. {did_you_mean(word, words, '')}")
        return word

    return read


def whole(least: int, most: int) -> Callable[[object], int]:
    def read(value: object) -> int:
        number = _number(value)
        if not (least <= number <= most and number.is_integer()):
            raise Mistake(f"{shown(value)} does not fit. Write a whole number, {least} to {most}.")
        return int(number)

    return read


def seconds(value: object) -> float:
    if not 0 < (number := _number(value)) <= 86_400:
        raise Mistake(f"{shown(value)} is not a time limit. Write seconds, up to 86400.")
    return number


def turn(value: object) -> Turn:
    degrees = _number(value, "°º")
    if degrees % 90 != 0 or abs(degrees) > 360:
        raise Mistake(
            f"{shown(value)} is not a turn. Write 0, 90, 180 or 270: the clockwise degrees that "
            "make the page upright. To straighten a crooked page, use deskew = true."
        )
    return cast(Turn, int(degrees) % 360)


def skew(value: object) -> float:
    if not abs(degrees := _number(value, "°º")) <= 45:
        raise Mistake(f"{shown(value)} is not a skew. Write degrees from -45 to 45.")
    return degrees


def cut(value: object) -> float | Literal[False]:
    if _FLAGS.get(str(value).lower()) is False:
        return False
    if not 0.05 <= (fraction := _fraction(value)) <= 0.95:
        raise Mistake(
            f"{shown(value)} is not a cut. Write the gutter's place from the left, 0.05 to 0.95 "
            "of the width, or false to leave the page whole."
        )
    return fraction


def crop(value: object) -> Box | Literal[False]:
    if _FLAGS.get(str(value).lower()) is False:
        return False
    if isinstance(value, list) and len(value) == 4:
        left, top, right, bottom = map(_fraction, value)
        if 0 <= left <= right - 0.01 < right <= 1 and 0 <= top <= bottom - 0.01 < bottom <= 1:
            return left, top, right, bottom
    raise Mistake(
        "this is not a crop. Write [left, top, right, bottom] in fractions of the upright page, "
        "such as [0.05, 0.1, 0.95, 0.9], or false to leave the frame whole."
    )


def name(value: object) -> str:
    """The name of a page, document or file."""
    # "texts\brief.docx" is valid TOML, with a backspace in it.
    if isinstance(value, str) and re.search(r"[\b\t\n\f\r]", value):
        raise Mistake(f"{value!r} has a backslash that TOML reads as an escape. Write / instead.")
    return text(value).replace("\\", "/")


def path_or_false(value: object) -> str | Literal[False] | None:
    return False if value is False else name(value) or None


def base_url(value: object) -> str:
    if not (address := text(value)):
        return ""
    with suppress(ValueError):
        parts = urlsplit(address)
        plain = not re.search(r'[\s?#<>"\\]', address) and "@" not in parts.netloc
        if parts.scheme in ("http", "https") and parts.hostname and plain:
            return parts.geturl().rstrip("/") + "/"
    raise Mistake(
        f"{shown(value)} is not the address of a site. Write it in full, with no spaces, "
        'password, ? or #: "https://example.org/harbour/".'
    )


def _fraction(value: object) -> float:
    return _number(value, "%") / (100 if "%" in str(value) else 1)


def _number(value: object, units: str = "") -> float:
    """NaN for what is not a number, which then fails every range check."""
    try:
        return float(str(value).strip().rstrip(units).translate(_PLAIN_NUMBER))
    except ValueError:
        return math.nan
