"""A covered word stays out even if its PDF says that it lies somewhere else."""

import random

import pytest
from PIL import Image, ImageDraw, ImageFont

from tests.ingest.archives import TEXT, configure
from tests.ingest.pdfs import jpeg_object, sheet, write_pdf
from tests.ingest.texts.recognising import build, text_files

FONT = ImageFont.load_default(26)
PLACES = {
    "a line higher": lambda x, y: (x, y + 22),
    "to the side": lambda x, y: (x + 45, y),
    "smaller": lambda x, y: (0.8 * x, 0.8 * y),
    "a little taller": lambda x, y: (x, 560 - 1.05 * (560 - y)),
    "before a half turn": lambda x, y: (410 - x, 600 - y),
    "before a quarter turn": lambda x, y: (0.7 * y, 1.3 * x),
    "in a heap": lambda x, y: (40, 540),
}
COVERS = ("box", "white box", "redaction", "black paint", "white paint")


def typed(seed):
    """Lines of words, each with its left, baseline and width in points."""
    draw = random.Random(seed)
    for row in range(22):
        words, left, line = draw.choices(TEXT.split(), k=12), 40, []
        words[4] = "Kowalski" if row == 19 else words[4]
        for word in words:
            if left + (width := FONT.getlength(word) / 2) < 410:
                line.append((word, left, 540 - 22 * row, width))
            left += width + 5
        yield line


def text_of(word, x, y, width):
    """Set in Times, whose letters are seldom wider than 0.46 em."""
    return f"BT /Type 13 Tf {100 * width / (6 * len(word))} Tz {x} {y} Td ({word} ) Tj ET "


def redacted(lines, layer, cover):
    image = Image.new("L", (900, 1200), 255)
    pen = ImageDraw.Draw(image)
    for word, x, y, _ in (each for line in lines for each in line):
        pen.text((2 * x, 1200 - 2 * y), word, 20, FONT, anchor="ls")
    _, x, y, width = lines[19][4]
    if "paint" in cover:
        painted = 2 * x - 2, 1174 - 2 * y, 2 * (x + width) + 2, 1208 - 2 * y
        pen.rectangle(painted, 255 * ("white" in cover))
    box = f"{int('white' in cover)} g {x - 1} {y - 4} {width + 2} 17 re f" * ("box" in cover)
    mark = f"/Annots [<< /Subtype /Redact /Rect [{x - 1} {y - 4} {x + width + 1} {y + 13}] >>]"
    content = f"q 450 0 0 600 0 0 cm /Scan Do Q 3 Tr {layer} {box}"
    return sheet(jpeg_object(image), content=content, entries=mark * (cover == "redaction"))


def by_word(lines, place=lambda x, y: (x, y)):
    return "".join(text_of(word, *place(x, y), w) for line in lines for word, x, y, w in line)


def published(project, sheets):
    write_pdf(project / "raw/file.pdf", sheets)
    configure(project, "[documents.file]\nturn = 0")
    return build(project)


@pytest.mark.parametrize("place", PLACES)
def test_a_misplaced_layer_is_held_back_where_a_word_may_be_covered(tmp_path, place):
    pages = [(list(typed(seed)), cover) for seed, cover in enumerate(COVERS)]
    sheets = [redacted(lines, by_word(lines, PLACES[place]), cover) for lines, cover in pages]
    texts, (note,) = published(tmp_path, sheets)
    assert not texts
    assert "does not lie on the writing of 5 pages" in note and "may hold words" in note


def test_a_layer_that_lies_on_the_writing_loses_only_the_covered_word(tmp_path):
    pages = [(list(typed(seed)), cover) for seed, cover in enumerate(COVERS)]
    texts, _ = published(tmp_path, [redacted(own, by_word(own), cover) for own, cover in pages])
    for (lines, _), text in zip(pages, texts.values(), strict=True):
        assert text.split() == [w for line in lines for w, *_ in line if w != "Kowalski"]


@pytest.mark.parametrize("cover", ["box", "redaction", "black paint"])
def test_a_layer_that_knows_only_its_lines_loses_the_whole_covered_line(tmp_path, cover):
    lines = list(typed(0))
    spans = (
        (" ".join(w for w, *_ in own), 40, own[0][2], 0.8 * sum(own[-1][1::2])) for own in lines
    )
    layer = "".join(text_of(*span) for span in spans)
    (text,) = published(tmp_path, [redacted(lines, layer, cover)])[0].values()
    assert "Kowalski" not in text
    assert len(text.split()) > 0.7 * sum(map(len, lines))


def test_a_paragraph_that_has_slipped_near_a_cover_is_left_out(tmp_path):
    lines = list(typed(0))
    layer = by_word(lines, lambda x, y: (x, y + 22 * (y < 200)))
    texts, _ = published(tmp_path, [redacted(lines, layer, cover) for cover in COVERS[:4]])
    assert len(texts) == 4
    assert not any("Kowalski" in text for text in texts.values())


def test_type_that_a_picture_covers_stays_out(tmp_path):
    grain = Image.frombytes("L", (300, 400), random.Random(0).randbytes(300 * 400))
    content = by_word(typed(0)) + "450 0 0 600 0 0 cm /Scan Do"
    assert not published(tmp_path, [sheet(jpeg_object(grain), content=content)])[0]


def test_a_misplaced_layer_over_nothing_covered_is_shown_without_boxes(tmp_path):
    lines = list(typed(0))
    layer = by_word([line[:3] for line in lines[:12]], lambda x, y: (x, y - 22))
    texts, notes = published(tmp_path, [redacted(lines, layer, "")])
    assert len(texts["file.pdf#1"].split()) == 36
    assert not text_files(tmp_path)[0][1]["lines"]
    assert any("without boxes" in note for note in notes)
