"""The numbers that Word shows before a list's items.

mammoth counts from 1 after every interruption, such as a page marker. Each number is carried
through it as the name of a bookmark.
"""

from xml.etree.ElementTree import Element

from site_build.transcripts.word.elements import namespace, value
from site_build.transcripts.word.styles import PLAIN, Styles

_BOOKMARK = "item:"
_TYPES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


def mark_numbers(root: Element, numbering: Element, styles: Styles) -> None:
    w = namespace(root)
    lists = {each.get(f"{w}numId"): each for each in numbering.iterfind(f"{w}num")}
    levels = {
        (scheme.get(f"{w}abstractNumId"), level.get(f"{w}ilvl")): level
        for scheme in numbering.iterfind(f"{w}abstractNum")
        for level in scheme.iterfind(f"{w}lvl")
    }
    restarts = {
        (list_id, override.get(f"{w}ilvl")): value(override, f"{w}startOverride")
        for list_id, each in lists.items()
        for override in each.iterfind(f"{w}lvlOverride")
    }
    # Lists of one scheme share their count, by level.
    counts: dict[str, dict[str, int]] = {}
    for paragraph in root.findall(f".//{w}p") if lists else ():
        style = styles.get(value(paragraph, f"{w}pPr/{w}pStyle"), PLAIN)
        list_id = value(paragraph, f"{w}pPr/{w}numPr/{w}numId") or style.list_id
        if list_id not in lists or paragraph.find(f"{w}pPr/{w}rPr/{w}del") is not None:
            continue
        scheme = value(lists[list_id], f"{w}abstractNumId")
        depth = value(paragraph, f"{w}pPr/{w}numPr/{w}ilvl") or "0"
        level, count = levels.get((scheme, depth), Element("")), counts.get(scheme, {})
        restart = restarts.pop((list_id, depth), "")
        first = int(restart or value(level, f"{w}start") or 1)
        number = first if restart or depth not in count else count[depth] + 1
        counts[scheme] = {above: count[above] for above in count if above < depth} | {depth: number}
        label = f"{_BOOKMARK}{number}:{_TYPES.get(value(level, f'{w}numFmt'), '')}"
        paragraph.append(Element(f"{w}bookmarkStart", {f"{w}name": label}))


def number_items(tree: Element) -> None:
    for item in tree.iterfind(".//ol/li"):
        for bookmark in item.iterfind("a[@id]"):
            if bookmark.attrib["id"].startswith(_BOOKMARK):
                _, item.attrib["value"], item.attrib["type"] = bookmark.attrib["id"].split(":")
