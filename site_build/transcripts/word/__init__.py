"""A Word file as a tree of HTML elements, as it reads with every tracked change accepted."""

import io
import re
import zipfile
import zlib
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring, tostring
from xml.parsers.expat import ExpatError

import mammoth

from site_build.transcripts.records import TranscriptError
from site_build.transcripts.word.lists import mark_numbers, number_items
from site_build.transcripts.word.styles import Styles, slim_styles
from site_build.transcripts.word.text import prepare_text

_STYLE_MAP = """
u => u
small-caps => small-caps
p[style-name='Title'] => h1:fresh
p[style-name='Quote'] => blockquote > p:fresh
br[type='column'] => br
"""
# mammoth meets a part or attribute that is not there with whatever Python raises.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ParseError, ExpatError)
_MISSING = (KeyError, ValueError, AttributeError, TypeError, OSError)


def word_tree(path: Path, largest_mb: int) -> Element:
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                prepared = _prepared(archive, largest_mb)
            converted = mammoth.convert_to_html(
                prepared,
                style_map=_STYLE_MAP,
                include_embedded_style_map=False,
                convert_image=lambda image: [],
            )
            tree = fromstring(f"<div>{converted.value}</div>")
            number_items(tree)
            return tree
        except _DAMAGE + _MISSING as error:
            raise TranscriptError(
                "it is damaged, has a password, or is not a Word document. "
                "Open it in Word and save it as .docx, without a password."
            ) from error


def _prepared(archive: zipfile.ZipFile, largest_mb: int) -> io.BytesIO:
    """A copy without pictures, in which mammoth finds all that Word shows and nothing else."""
    entries = [entry for entry in archive.infolist() if entry.filename.endswith((".xml", ".rels"))]
    if sum(entry.file_size for entry in entries) > largest_mb * 1e6:
        raise TranscriptError(f"it holds over {largest_mb} MB of text. Divide the document.")
    parts = {entry.filename: archive.read(entry) for entry in entries}

    styles: Styles = {}
    numbering = fromstring(parts.get("word/numbering.xml", "<none/>"))
    # Word for the web numbers its parts, as in word/document2.xml.
    for name in filter(re.compile(r"word/styles\d*\.xml").fullmatch, parts):
        root = fromstring(parts[name])
        styles = slim_styles(root)
        parts[name] = tostring(root, "utf-8")
    for name in parts:
        if name.startswith(("word/document", "word/footnotes", "word/endnotes")):
            root = fromstring(parts[name])
            prepare_text(root, styles)
            mark_numbers(root, numbering, styles)
            parts[name] = tostring(root, "utf-8")

    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as target:
        for name, content in parts.items():
            target.writestr(name, content)
    return copy
