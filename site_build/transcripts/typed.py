"""Plain text and Markdown as a tree of HTML elements."""

import re
from xml.etree.ElementTree import Element, SubElement, fromstring

from site_build.transcripts.lines import PAGE_BREAK
from site_build.transcripts.records import TranscriptError

_LINE_END = re.compile("\r\n|[\r\v\x85\u2028\u2029]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0c\x0e-\x1f\ufeff\ufffe\uffff]")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_PANDOC_BREAK = re.compile(r"^\\(?:newpage|pagebreak)[ \t]*$", re.MULTILINE)


def plain_tree(content: bytes) -> Element:
    root = Element("div")
    for paragraph in re.split(r"\n(?:[ \t]*\n)+", _decoded(content)):
        first, *others = (line.rstrip() for line in paragraph.split("\n"))
        element = SubElement(root, "p")
        element.text = first
        for line in others:
            SubElement(element, "br").tail = line
    return root


def markdown_tree(content: bytes) -> Element:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin

    parser = MarkdownIt("commonmark", {"html": False, "breaks": True})
    # In a transcript, indented lines are not code, and "[page 3]: blank" defines no link.
    parser.enable(["table", "strikethrough"]).disable(["code", "fence", "reference"])
    parser.use(footnote_plugin)
    # The notes as a bare list, which is how mammoth writes them.
    parser.add_render_rule("footnote_block_open", lambda *_: "<ol>")
    parser.add_render_rule("footnote_block_close", lambda *_: "</ol>")
    parser.add_render_rule("footnote_anchor", lambda *_: "")
    # "[illegible](two-words)" is not a link either, and keeps its brackets.
    parser.validateLink = lambda url: bool(re.match("https?:|mailto:", url))  # type: ignore[method-assign]

    text = _PANDOC_BREAK.sub(PAGE_BREAK, _COMMENT.sub("", _decoded(content)))
    markup = parser.render(text.replace(PAGE_BREAK, f"\n\n{PAGE_BREAK}\n\n"))
    # A character reference such as "&#12;" can still produce what XML forbids.
    return fromstring(f"<div>{_NOT_IN_XML.sub('', markup)}</div>")


def _decoded(content: bytes) -> str:
    remedy = "Save it again with the encoding UTF-8."
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise TranscriptError(f"line {line} is not UTF-8 text. {remedy}") from error
    if "\0" in text.rstrip("\0"):
        raise TranscriptError(f"it holds zero bytes, as UTF-16 or a damaged file does. {remedy}")
    return _NOT_IN_XML.sub("", _LINE_END.sub("\n", text).replace("\f", PAGE_BREAK))
