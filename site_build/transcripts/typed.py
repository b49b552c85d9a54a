"""Plain text and Markdown as a tree of HTML elements."""

import re
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, SubElement, fromstring

import webencodings

from site_build.transcripts import markers
from site_build.transcripts.lines import NOTE_CALL, PAGE_BREAK
from site_build.transcripts.names import ScanNames
from site_build.transcripts.records import TranscriptError

if TYPE_CHECKING:
    from markdown_it.rules_core import StateCore
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

_LINE_END = re.compile("\r\n|[\r\v\x85\u2028\u2029]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0c\x0e-\x1f\ufeff\ufffe\uffff]")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_PANDOC_BREAK = re.compile(r"^\\(?:newpage|pagebreak)[ \t]*$", re.MULTILINE)
_CALL = re.compile(r"\[\^([^\]\[\s]+)\]")


def plain_tree(content: bytes) -> Element:
    root = Element("div")
    for paragraph in re.split(r"\n(?:[ \t]*\n)+", decoded(content)):
        first, *others = (line.rstrip() for line in paragraph.split("\n"))
        element = SubElement(root, "p")
        element.text = first
        for line in others:
            SubElement(element, "br").tail = line
    return root


def markdown_tree(content: bytes, names: ScanNames) -> Element:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin

    parser = MarkdownIt("commonmark", {"html": False, "breaks": True})
    # In a transcript, indented lines are not code, and "[page 3]: blank" defines no link.
    parser.enable(["table", "strikethrough"]).disable(["code", "fence", "reference"])
    parser.use(footnote_plugin)
    # The plugin would give a call any note in the file that has its label.
    parser.inline.ruler.at("footnote_ref", _call)
    parser.core.ruler.before("footnote_tail", "typed_notes", _leave_notes_in_place)
    # Inline notes as a bare list, which is how mammoth writes them.
    parser.add_render_rule("footnote_block_open", lambda *_: "<ol>")
    parser.add_render_rule("footnote_block_close", lambda *_: "</ol>")
    parser.add_render_rule("footnote_anchor", lambda *_: "")
    # "[illegible](two-words)" is not a link either, and keeps its brackets.
    parser.validateLink = lambda url: bool(re.match("https?:|mailto:", url))  # type: ignore[method-assign]

    text = _PANDOC_BREAK.sub(PAGE_BREAK, _COMMENT.sub("", decoded(content)))
    lines = text.replace(PAGE_BREAK, f"\n\n{PAGE_BREAK}\n\n").split("\n")
    state: dict[str, object] = {}
    text = "\n".join(_set_apart(line, names) for line in lines)
    tokens = parser.parse(text, state)
    _number_as_typed(tokens)
    markup = parser.renderer.render(tokens, parser.options, state)
    # A character reference such as "&#12;" can still produce what XML forbids.
    return fromstring(f"<div>{_NOT_IN_XML.sub('', markup)}</div>")


def _set_apart(line: str, names: ScanNames) -> str:
    """Markdown would run a marker, and its page, into the footnote or table on the line above."""
    marker = next(markers.bracketed(line, names), None)
    if marker and not line[: marker.start].strip(" \t*_\\"):
        return f"\n{line.lstrip()}" + "\n" * (not line[marker.end :].strip(" \t*_"))
    return f"\n{line}" if any(markers.bare(line)) else line


def _call(state: "StateInline", silent: bool) -> bool:
    if not (match := _CALL.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("call_open", "typed-call", 1).attrSet("label", match[1])
        state.push("text", "", 0).content = NOTE_CALL
        state.push("call_close", "typed-call", -1)
    state.pos = match.end()
    return True


def _leave_notes_in_place(state: "StateCore") -> None:
    for token in state.tokens:
        if token.type.startswith("footnote_reference"):
            token.type, token.tag, token.attrs = "note", "typed-note", dict(token.meta)


def _number_as_typed(tokens: "list[Token]") -> None:
    """Items 3 and 5 stay 3 and 5. A list typed as 1, 1, 1 still counts up."""
    last: dict[int, int] = {}
    for token in tokens:
        if token.type == "ordered_list_open":
            last[token.level + 1] = -1
        elif token.type == "list_item_open" and token.info:
            last[token.level] = max(int(token.info), last[token.level] + 1)
            token.attrSet("value", last[token.level])


def decoded(content: bytes) -> str:
    remedy = "Save it again with the encoding UTF-8."
    try:
        # A byte-order mark overrules the encoding that is named here.
        text, _ = webencodings.decode(content, "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(error.encoding).count("\n") + 1
        name = error.encoding.upper()
        raise TranscriptError(f"line {line} is not {name} text. {remedy}") from error
    if "\0" in text.rstrip("\0"):
        raise TranscriptError(
            f"it holds zero bytes, as a damaged file or unmarked UTF-16 does. {remedy}"
        )
    return _NOT_IN_XML.sub("", _LINE_END.sub("\n", text).replace("\f", PAGE_BREAK))
