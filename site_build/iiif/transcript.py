"""A transcript in the few tags that viewers show. Mirador drops all others and keeps their text."""

import re

_TAG = re.compile(r"<(/?)(?!br>)(\w+)([^>]*)>")
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')
_SPAN = re.compile(r'<(?P<closes>/?)span(?:[^>]* data-line="(?P<line>\d+)")?[^>]*>')
_INLINE = {
    "em": ("<i>", "</i>"),
    "strong": ("<b>", "</b>"),
    "s": ("⟦", "⟧"),  # The Leiden Conventions' sign for what the writer struck out.
    "a": ("[", "]"),
    "sub": ("<sub>", "</sub>"),
    "sup": ("<sup>", "</sup>"),
}
_LINES = {"p", "h3", "li", "tr", "blockquote"}
_ROMAN = list(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        ("m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"),
        strict=True,
    )
)


def for_viewers(markup: str) -> str:
    """Each paragraph, heading, item and row becomes a paragraph. `markup` is what we wrote."""
    paragraphs: list[str] = []
    line, lead, direction = "", "", ""
    counts: list[int | None] = []  # For each open list, its last number, or None for bullets.
    doubts: list[str] = []  # What follows each open <u>. Viewers show no underlining.
    rows = end = 0
    for tag in _TAG.finditer(markup):
        line += markup[end : tag.start()]
        end, closes, name = tag.end(), bool(tag[1]), tag[2]
        attributes = dict(_ATTRIBUTE.findall(tag[3]))
        direction = ' dir="auto"' if "dir" in attributes else direction
        if name in _INLINE:
            line += _INLINE[name][closes]
            continue
        if name == "u" and closes:
            line += doubts.pop()
        elif name == "u":
            doubts.append("[?]" if attributes.get("class") == "unclear" else "")
        if name == "tr":
            rows += -1 if closes else 1
        if name in ("td", "th") and closes:
            line = line.rstrip() + " | "
        elif name in _LINES and rows > (name == "tr" and not closes):
            line += " " * closes
        elif name in _LINES and line.strip():
            line = line.removesuffix(" | ") if name == "tr" else line
            shown = f"<b>{line}</b>" if name == "h3" and closes else line
            paragraphs.append(f"<p{direction}>{lead}{shown}</p>")
            line = lead = ""

        if name in ("ol", "ul"):
            counts = counts[:-1] if closes else [*counts, 0 if name == "ol" else None]
        elif name == "li" and not closes and counts:
            bullet = "• "
            if counts[-1] is not None:
                counts[-1] = number = int(attributes.get("value", counts[-1] + 1))
                bullet = f"{_numeral(number, attributes.get('type', ''))}. "
            line, lead = (line + bullet, lead) if rows else (line, bullet)
    line += markup[end:]
    return "".join(paragraphs) + (line.strip() and f"<p{direction}>{line}</p>")


def lines_for_viewers(markup: str) -> dict[int, str]:
    """What stands in each `<span data-line>`, by its number."""
    found: dict[int, str] = {}
    spans: list[re.Match[str]] = []
    for tag in _SPAN.finditer(markup):
        if not tag["closes"]:
            spans.append(tag)
        elif number := (opening := spans.pop())["line"]:
            inner = for_viewers(markup[opening.end() : tag.start()])
            found[int(number)] = found.get(int(number), "") + inner[len("<p>") : -len("</p>")]
    return found


def _numeral(number: int, kind: str) -> str:
    if not (kind and 0 < number < 4000):
        return str(number)
    letters = ""
    if kind in "iI":
        for value, signs in _ROMAN:
            times, number = divmod(number, value)
            letters += signs * times
    while number:
        number, letter = divmod(number - 1, 26)
        letters = chr(ord("a") + letter) + letters
    return letters.upper() if kind.isupper() else letters
