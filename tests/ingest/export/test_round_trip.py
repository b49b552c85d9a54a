"""From scans through an export and Tesseract to a site and its PDFs."""

import json
import os
import shutil
import subprocess

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image, ImageDraw, ImageFont

import ingest
from tests.ingest.archives import TEXT, catalogued, configure, needing, save
from tests.ingest.export.exports import exported, files
from tests.ingest.test_shaping import spread, tilted
from tests.site_build.pdf_reading import by_pdfium, by_poppler, check, placed_words

ONE_THREAD = os.environ | {"OMP_THREAD_LIMIT": "1"}
PITCH, HEIGHT = 90, 44
"""Of the lines, in the pixels of a scan."""
SEAL = (200, 0, 0)
KEYWORDS = {
    "sideways/1": "lighthouse",
    "crooked/1": "shipwright",
    "book/1-left": "anchorage",
    "book/1-right": "quarantine",
}
SETTINGS = """
    site.pdf = true
    build.texts = "ocr"
    documents.crooked.deskew = true
    documents.book = {split = true, deskew = true}
"""
ARABIC = [
    "اجتمعت المحكمة في المدينة يوم الاثنين",
    "وصل المركب إلى الميناء في الصباح",
    "وكتب القاضي رسالة إلى الوزير",
]


def needs(language):
    if not shutil.which("tesseract"):
        pytest.skip("no tesseract on PATH")
    known = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True).stdout
    if language not in known.split():
        pytest.skip(f"Tesseract lacks the language {language}")


def recognise(project, kind="hocr", language="eng"):
    for path in (project / "ocr" / p for p in files(project) if p.endswith(".tif")):
        command = ["tesseract", path, path.with_suffix(""), "-l", language, "--psm", "6", kind]
        subprocess.run(command, check=True, capture_output=True, env=ONE_THREAD)


def leaf(keyword):
    """The keyword alone is in red, so that its ink can be found on any picture of the page."""
    image, font = Image.new("RGB", (1300, 1700), (240, 236, 224)), ImageFont.load_default(HEIGHT)
    pen, words = ImageDraw.Draw(image), TEXT.split() * 3
    place = len(keyword) + 3 * (ord(keyword[0]) % 20)
    words.insert(place, keyword)
    left, top = 120, 150
    for word in words[:110]:
        if left + font.getlength(word) > 1180:
            left, top = 120, top + PITCH
        pen.text((left, top), word, SEAL if word == keyword else (20, 20, 20), font)
        left += font.getlength(f"{word} ")
    return image


def assert_on_the_red_ink(box, picture):
    """`box` is in fractions. Each of its edges is within half a line's height of the ink's."""
    red, green, _ = np.moveaxis(np.asarray(picture.convert("RGB"), int), 2, 0)
    ys, xs = np.nonzero(red - green > 70)
    ink = xs.min(), ys.min(), xs.max() + 1, ys.max() + 1
    found = np.multiply(box, picture.size * 2)
    assert found == pytest.approx(ink, abs=(ink[3] - ink[1]) / 2)


def assert_on_the_site(project):
    pages = catalogued(project)
    assert len(pages) == len(KEYWORDS)
    for page in pages:
        name = page["source"].partition(".")[0] + (f"-{page['half']}" if page["half"] else "")
        text = json.loads((project / "site" / page["text"]).read_bytes())
        words = {word["text"]: word["quad"] for line in text["lines"] for word in line["words"]}
        assert words.keys() & KEYWORDS.values() == {KEYWORDS[name]}
        assert len(words.keys() & TEXT.split()) > 0.9 * len(set(TEXT.split()))
        xs, ys = words[KEYWORDS[name]][::2], words[KEYWORDS[name]][1::2]
        with Image.open(project / "site" / page["images"]["large"]["path"]) as large:
            assert_on_the_red_ink((min(xs), min(ys), max(xs), max(ys)), large)


def assert_in_the_pdfs(paths):
    seen = []
    for path in paths:
        check(path)
        with pdfium.PdfDocument(path) as document:
            for page, words in zip(document, placed_words(path), strict=True):
                [(word, box)] = [each for each in words if each[0] in KEYWORDS.values()]
                assert_on_the_red_ink(box, page.render(1500 / page.get_height()).to_pil())
                seen.append(word)
        assert by_poppler(path) == by_pdfium(path)
        assert "the pilots had kept a light burning" in " ".join(by_poppler(path))
    assert sorted(seen) == sorted(KEYWORDS.values())


@pytest.fixture(scope="module", params=["hocr", "alto"])
def recognised(request, tmp_path_factory):
    needs("eng")
    project = tmp_path_factory.mktemp("round-trip")
    sideways, crooked, left, right = map(leaf, KEYWORDS.values())
    save(project, "sideways/1.jpg", needing(90, sideways), dpi=(300, 300), quality=90)
    save(project, "crooked/1.png", needing(180, tilted(crooked, 3)), dpi=(300, 300))
    both = spread(tilted(left, -2), tilted(right, 1.5))
    save(project, "book/1.tif", needing(270, both), dpi=(300, 300))
    configure(project, SETTINGS)
    assert not exported(project).failures
    assert files(project) == sorted(f"{name}.tif" for name in KEYWORDS)
    recognise(project, request.param)
    report = ingest.build(project, jobs=1)
    assert not report.failures
    assert not report.notes
    assert sorted(round(abs(page.skew) * 2) / 2 for page in report.pages) == [0, 1.5, 2, 3]
    return project


def test_words_lie_on_their_ink_on_the_site_and_in_both_kinds_of_pdf(recognised):
    assert_on_the_site(recognised)
    markup = "".join(path.read_text("utf-8") for path in recognised.glob("site/**/*.html"))
    assert all(keyword in markup for keyword in KEYWORDS.values())
    assert_in_the_pdfs(recognised.glob("site/**/*.pdf"))
    assert not exported(recognised, "pdf", to="pdf").failures
    assert_in_the_pdfs(recognised.glob("pdf/*.pdf"))


def test_words_stay_on_their_ink_when_pages_are_changed_and_exported_again(recognised, tmp_path):
    project = shutil.copytree(recognised, tmp_path / "copy", copy_function=shutil.copyfile)
    turned_over = 'documents.sideways.pins = {"1.jpg" = 270}'
    cropped = 'documents.crooked.crops = {"1.png" = [0.05, 0.04, 1, 0.8]}'
    configure(project, "\n".join([SETTINGS, turned_over, cropped]))
    assert exported(project).written == ["crooked/1.tif", "sideways/1.tif"]
    ingest.build(project, jobs=1)
    assert_on_the_site(project)


def test_arabic_comes_out_of_the_pdfs_in_order(tmp_path):
    needs("ara")
    try:
        font = ImageFont.truetype("DejaVuSans.ttf", 60)
    except OSError:
        pytest.skip("the font DejaVu Sans is not installed")
    if font.layout_engine != ImageFont.Layout.RAQM:
        pytest.skip("Pillow cannot join Arabic letters without libraqm")
    image = Image.new("L", (1500, 700), 255)
    for row, line in enumerate(ARABIC):
        ImageDraw.Draw(image).text((1380, 150 + 140 * row), line, 0, font, "ra")
    save(tmp_path, "kitab/1.png", needing(90, image), dpi=(300, 300))
    own = 'documents.kitab = {language = "ar", reading = "rtl", pins = {1 = 90}}'
    configure(tmp_path, f'site.pdf = true\nbuild.texts = "ocr"\n{own}')
    exported(tmp_path)
    recognise(tmp_path, language="ara")
    ingest.build(tmp_path, jobs=1)
    exported(tmp_path, "pdf", to="pdf")
    [published] = tmp_path.glob("site/**/*.pdf")
    for path in (tmp_path / "pdf/kitab.pdf", published):
        check(path)
        assert by_poppler(path) == by_pdfium(path) == ARABIC
