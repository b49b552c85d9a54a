"""A PDF shows each picture as it was given, and other programs read its text in order."""

import io
import math
import random
import re
import tracemalloc
import zlib

import numpy as np
import pypdfium2 as pdfium
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from site_build.page_text import Line, PageText, Word
from site_build.pdf import PdfPage, write_pdf
from site_build.pdf.direction import visual_order
from site_build.pdf.images import Bitonal
from tests.site_build.pdf_reading import by_pdfium, by_poppler, check, placed_words

LATIN = [
    "The harbour court met again on the first Monday of the month and",
    "heard that (the pilots) had kept a light \\ burning & <b>all</b> night",
    "Gothic 𐌰𐌱𐌲 and 𠀀𠀁 lie beyond the first plane of Unicode",
    "नमस्ते दुनिया कैसे हो",
    "港の裁判所は再び開かれた",
]
ARABIC = ["اجتمعت محكمة الميناء مرة أخرى في يوم الاثنين الأول", "وصل المركب إلى الميناء ثم غادر."]
HEBREW = ["בית הדין של הנמל התכנס שוב ביום שני", "הספינה הגיעה אל הנמל בבוקר"]


def picture(mode="RGB", kind="JPEG", size=(100, 140)):
    noise = np.random.default_rng(1).integers(0, 256, size[::-1], np.uint8)
    Image.fromarray(noise).convert(mode).save(file := io.BytesIO(), kind)
    return file.getvalue()


def placed(rows, *, words=True, tilt=0.0):
    def line(number, row):
        def quad(start, end):
            if row in ARABIC + HEBREW:
                start, end = 66 - end, 66 - start
            left, right = 0.1 + 0.012 * start, 0.1 + 0.012 * end
            y, z = (0.1 + number / 40 + x * math.radians(tilt) / 1.4 for x in (left, right))
            return left, y, right, z, right, z + 0.016, left, y + 0.016

        own = [Word(word[0], quad(*word.span())) for word in re.finditer(r"\S+", row)]
        return Line(row, quad(0, len(row)), tuple(own) if words else ())

    spans = (
        f'<span data-line="{n}"><span>{escaped(row)}</span></span>' for n, row in enumerate(rows)
    )
    return PageText("<br>".join(spans), tuple(line(*each) for each in enumerate(rows)))


def escaped(row):
    return row.replace("&", "&amp;").replace("<", "&lt;")


def written(folder, pages, **about):
    with (folder / "it.pdf").open("wb") as file:
        write_pdf(file, pages, **{"title": "Letters"} | about)
    return folder / "it.pdf"


PLACINGS = {
    "by word": placed,
    "by line": lambda rows: placed(rows, words=False),
    "rising": lambda rows: placed(rows, tilt=-1.5),
    "falling": lambda rows: placed(rows, words=False, tilt=1.5),
    "nowhere": lambda rows: PageText(f"<p>{'<br>'.join(map(escaped, rows))}</p>"),
}


@pytest.mark.parametrize("placing", PLACINGS)
@pytest.mark.parametrize("reading", ["ltr", "rtl"])
@pytest.mark.parametrize("rows", [LATIN, ARABIC, HEBREW], ids=["latin", "arabic", "hebrew"])
def test_words_come_out_in_order(rows, reading, placing, tmp_path):
    path = written(tmp_path, [PdfPage(picture(), text=PLACINGS[placing](rows))], reading=reading)
    assert by_pdfium(path) == rows
    assert by_poppler(path) == rows
    check(path)


@pytest.mark.parametrize(
    ("line", "lying"),
    [
        ("אבג 1871 דה.", ".הד 1871 גבא"),
        ("אבגדה 3.5% ab cd וז", "זו ab cd 3.5% הדגבא"),
        ("he wrote אב 12 גד, so", "he wrote דג 12 בא, so"),
    ],
)
def test_numbers_and_quotations_keep_their_own_direction(line, lying):
    assert "".join(line[at] for at in visual_order(line)) == lying


@pytest.mark.parametrize("tilt", [0, 1.5, -6])
def test_words_lie_in_their_boxes(tilt, tmp_path):
    text = placed(LATIN[:1], tilt=tilt)
    [found] = placed_words(written(tmp_path, [PdfPage(picture(), text=text)]))
    assert len(found) == len(text.lines[0].words)
    for (word, box), given_word in zip(
        sorted(found, key=lambda each: each[1]), text.lines[0].words, strict=True
    ):
        quad = given_word.quad
        assert word == given_word.text
        assert box[::2] == pytest.approx([quad[0], quad[2]], abs=0.001)
        assert np.mean(box[1::2]) == pytest.approx(np.mean(quad[1::2]), abs=0.008)


def test_columns_of_chinese_and_text_outside_the_lines_are_kept(tmp_path):
    column = Line("港の裁判所は再び", (0.8, 0.1, 0.84, 0.1, 0.84, 0.4, 0.8, 0.4))
    markup = '<span data-line="0">港の裁判所は再び</span><p>A note of the editor</p>'
    path = written(tmp_path, [PdfPage(picture(), text=PageText(markup, (column,)))])
    assert by_pdfium(path) == [column.text, "A note of the editor"]
    assert dict(placed_words(path)[0])[column.text] == pytest.approx(
        [0.8, 0.1, 0.84, 0.4], abs=0.002
    )


def test_a_long_transcript_fits_on_its_page(tmp_path):
    words = random.Random(1).choices(LATIN[0].split(), k=5000)
    path = written(tmp_path, [PdfPage(picture(), text=PageText(" ".join(words)))])
    assert " ".join(by_poppler(path)).split() == words


@pytest.mark.parametrize(("mode", "kind"), [("RGB", "JPEG"), ("L", "JPEG"), ("1", "PNG")])
def test_the_picture_is_stored_as_it_came_and_the_text_is_invisible(mode, kind, tmp_path):
    image = picture(mode, kind)
    stored = image if kind == "JPEG" else zlib.compress(Image.open(io.BytesIO(image)).tobytes())
    given = image if kind == "JPEG" else Bitonal((100, 140), stored)
    path = written(tmp_path, [PdfPage(given, text=placed(LATIN), dpi=72)])
    assert stored in path.read_bytes()
    with pdfium.PdfDocument(path) as document:
        shown = document[0].render().to_pil().convert("L")
    expected = Image.open(io.BytesIO(image)).convert("L")
    assert np.abs(np.subtract(shown, expected, dtype=int)).max() <= 1


def test_title_labels_and_direction(tmp_path):
    labels, title = ["1r", "", "غلاف (a)\\"], "Brieven) /Author (𐌰"
    pages = [PdfPage(picture(), label) for label in labels]
    path = written(tmp_path, pages, title=title, language="ar", reading="rtl")
    with pdfium.PdfDocument(path) as document:
        assert document.get_metadata_value("Title") == title
        assert list(map(document.get_page_label, range(3))) == ["1r", "2", labels[2]]
    assert b"/R2L" in (first := path.read_bytes())
    assert written(tmp_path, pages, title=title, language="ar", reading="rtl").read_bytes() == first


quads = st.tuples(*[st.floats(-1, 2)] * 8)
texts = st.text(st.characters(), max_size=12)
lines = st.builds(
    Line, texts, quads, st.lists(st.builds(Word, texts, quads), max_size=3).map(tuple)
)


@settings(max_examples=40)
@given(st.lists(lines, max_size=4), texts)
def test_any_text_and_boxes_give_a_sound_file(tmp_path_factory, lines, markup):
    page = PdfPage(picture(), markup, PageText(markup, tuple(lines)))
    check(written(tmp_path_factory.mktemp("pdf"), [page], title=markup))


def test_memory_does_not_hold_the_pages(tmp_path):
    image = picture(size=(400, 400))
    tracemalloc.start()
    path = written(tmp_path, (PdfPage(image + bytes(n)) for n in range(300)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < path.stat().st_size / 20


def test_widely_spaced_words_stay_on_their_line(tmp_path):
    rows = ["We  crouched  down  and  lay  still", "Miss  Watson  was  setting  in  the  door"]
    path = written(tmp_path, [PdfPage(picture(), text=placed(rows))])
    assert by_poppler(path) == [" ".join(row.split()) for row in rows]
