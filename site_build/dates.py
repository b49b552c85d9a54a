"""As much of a typed date as can be understood, to sort documents by."""

import re
import unicodedata

# How the months begin in English, French and German, without accents.
_MONTHS = "jan fe[bv] mae?r a[pv]r ma[iy] jui?n jui?l a(?:ug|out) sep o[ck]t nov de[cz]"
_NAMED = [
    re.compile(rf"(?:\b(\d\d?)[^\d\s]{{0,2}}(?:\s+of)?\s*)?\b{month}[a-z]*\W*(\d\d?(?!\d))?")
    for month in _MONTHS.split()
]
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)(?:[-/.](\d\d?))?(?!\d)")
_YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})")
_YEAR = re.compile(r"(?<!\d)(?:\d{4}|1\d\d[-?xu]|1\d[-?xu]{2}|\d{3})(?!\d)")
_CENTURY = re.compile(r"(\d\d?)(?:st|nd|rd|th|e|eme|\.)[\s-]*(?:c\b|cent|siecle|jh|jahrh)")

Day = tuple[int, int, int]
"""Year, month and day, with 0 for what is not known."""


def earliest_day(date: str) -> Day | None:
    """Of a range, its start."""
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", date.lower()))
    if not (found := _YEAR.search(text)):
        century = _CENTURY.search(text)
        return ((int(century[1]) - 1) * 100, 0, 0) if century else None
    year = int(re.sub(r"\D", "0", found[0]))
    if (iso := _YEAR_FIRST.match(text, found.start())) and int(iso[2]) <= 12:
        # "1701/2" is one year in two calendars.
        return (
            (year, int(iso[2]), int(iso[3] or 0)) if iso[3] or "/" not in iso[0] else (year, 0, 0)
        )
    if (figures := _YEAR_LAST.search(text)) and figures.start(4) == found.start():
        first, second = int(figures[1]), int(figures[3])
        if figures[2] == "." or first > 12 or first == second:
            return year, second, first
        # 3/2/1790 is in February or in March, by the country of whoever typed it.
        return (year, first, second) if second > 12 else (year, 0, 0)
    # In "1871 to March 1872" the month is the later year's.
    own = text[: found.end()] if _YEAR.search(text, found.end()) else text
    named = [(m.start(), n, m) for n, month in enumerate(_NAMED, 1) if (m := month.search(own))]
    if not named:
        return year, 0, 0
    _, month, match = min(named, key=lambda each: each[0])
    return year, month, int(match[1] or match[2] or 0)
