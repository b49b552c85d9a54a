"""Writes what a recogniser would, and looks at the texts that a build published."""

import json
import re
from pathlib import Path
from xml.sax.saxutils import quoteattr

import ingest
from tests.ingest.archives import catalogued


def write(project, path, text):
    (path := Path(project, path)).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def alto(size, lines, image=""):
    """Each line is a list of words, and each word its text and its box."""

    def place(*boxes):
        left, top = (min(box[side] for box in boxes) for side in (0, 1))
        right, bottom = (max(box[side] for box in boxes) for side in (2, 3))
        return f'HPOS="{left}" VPOS="{top}" WIDTH="{right - left}" HEIGHT="{bottom - top}"'

    body = "".join(
        f"<TextLine {place(*(box for _, box in line))}>"
        + "".join(f"<String CONTENT={quoteattr(text)} {place(box)}/>" for text, box in line)
        + "</TextLine>"
        for line in lines
    )
    return (
        f"<alto><Description><sourceImageInformation><fileName>{image}</fileName>"
        f'</sourceImageInformation></Description><Layout><Page WIDTH="{size[0]}" '
        f'HEIGHT="{size[1]}"><TextBlock>{body}</TextBlock></Page></Layout></alto>'
    )


def page_xml(text, image="", size=(60, 80)):
    return (
        f'<PcGts><Page imageFilename="{image}" imageWidth="{size[0]}" imageHeight="{size[1]}">'
        '<TextRegion><TextLine><Coords points="6,8 54,8 54,16 6,16"/>'
        f"<TextEquiv><Unicode>{text}</Unicode></TextEquiv></TextLine></TextRegion></Page></PcGts>"
    )


def text_files(project):
    """Each page of the catalogue that has a text, with that."""
    pages = (page for page in catalogued(project) if page.get("text"))
    return [(page, json.loads(Path(project, "site", page["text"]).read_bytes())) for page in pages]


def words_in(html):
    return " ".join(re.sub("<[^>]*>", "", re.sub("<br>|</p>", " ", html)).split())


def build(project, **options):
    """Each page's words by its source and half, and the report's notes and failures."""
    report = ingest.build(project, jobs=1, **options)
    texts = {
        f"{page['source']} {page['half'] or ''}".strip(): words_in(text["html"])
        for page, text in text_files(project)
    }
    notes = [f"{note.source}: {note.note}" for note in report.notes]
    return texts, notes + [f"{each.source}: {each.error}" for each in report.failures]
