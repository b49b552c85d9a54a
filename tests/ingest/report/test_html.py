import html
import re
import tomllib
from dataclasses import replace

import pytest
from PIL import Image

from ingest.report.html import lists, sheets
from ingest.report.html.leaves import Leaf
from ingest.report.model import Absent, DocumentReport, Failure, Note, PageReport, Report, Summary
from orientation.reading import TURNS, Patch, Reading
from orientation.settling import Vote

NASTY = '<img src=x onerror="alert(1)"> #1 & 100%'


def page(number, document="brief", **changes):
    name = changes.pop("name", f"{number:04}.jpg")
    images = {size: f"images/{name}-{size}.jpg" for size in ("large", "medium", "thumb")}
    reading = Reading(0, 0.9, "sure")
    source = f"{document}/{name}"
    plain = PageReport(document, number, source, name, 0, "page", False, "", images, "1", reading)
    return replace(plain, **changes)


def report_of(*pages, over=False, **others):
    vote = Vote("", {0: 3}, 0)
    names = dict.fromkeys(page.document for page in pages)
    documents = tuple(
        DocumentReport(name, "", 0, vote.counts, (vote,), over, over) for name in names
    )
    return Report(documents, pages, **others)


def bundles(report, images):
    return [*lists(report, images), *sheets(report, images)]


def files(report):
    return {
        name: data.decode()
        for bundle in bundles(report, "../site/")
        for name, data in bundle.render().items()
    }


def to_paste(text):
    return [html.unescape(line) for line in re.findall(r'class="paste"[^>]*>([^<]*)<', text)]


def test_the_lists_come_in_the_order_of_their_urgency():
    report = report_of(
        page(1, turn=90, basis="pin"),
        page(2, turn=180, dissents=True),
        page(3, cut_doubt="writing crosses the middle"),
        page(4, unsure=True, reason="there is little writing"),
        over=True,
        failures=(Failure("brief/0006.jpg", "the file is cut short"),),
        dropped=(page(5, images={}, preview="dropped/5.jpg"),),
        notes=(Note("brief/notes.xls", "not used"),),
        withheld=("diary",),
    )
    index = files(report)["index.html"]
    assert " ".join(re.findall(r'<section id="(\w+)"', index)) == (
        "over unsure cuts turned failures disputed dropped notes withheld documents"
    )
    assert "There is little writing." in index
    assert {'keep = ["0005.jpg"]', '"0003.jpg" = false', "turn = 180"} < set(to_paste(index))


def test_names_stay_text_and_their_pin_lines_are_valid_toml():
    report = report_of(
        page(1, NASTY, name=NASTY, unsure=True, reason=NASTY),
        over=True,
        failures=(Failure(NASTY, NASTY),),
        withheld=(NASTY,),
    )
    written = files(report)
    assert not any("<img src=x" in text for text in written.values())
    *_, last_pin, header = to_paste(written["index.html"])
    assert tomllib.loads(f"{header}\n{last_pin}") == {"documents": {NASTY: {"pins": {NASTY: 270}}}}


def test_turning_a_document_over_offers_pins_for_the_pages_that_lie_otherwise():
    report = report_of(page(1, turn=180), page(2), page(3, turn=90), over=True)
    assert '"0002.jpg" = 0\n"0003.jpg" = 90' in to_paste(files(report)["index.html"])
    assert "a question below needs your answer" in files(report)["index.html"]


def test_a_long_report_is_cut_into_linked_pages_that_miss_nothing():
    written = files(report_of(*(page(n, unsure=n % 5 == 0) for n in range(1, 451))))
    everything = "".join(written.values())
    assert max(text.count("<img") for text in written.values()) <= 200
    assert everything.count('<article class="card">') == 90
    assert everything.count('<figure id="page-') == 450
    assert set(re.findall(r'href="([\w-]+\.html)', everything)) == {
        name for name in written if name.endswith(".html")
    }


def test_a_pin_changes_the_index_and_one_sheet_and_the_summary_changes_nothing():
    def keys(report):
        return {(bundle.name, bundle.key) for bundle in bundles(report, "../site/")}

    before = report_of(*map(page, range(1, 451)))
    assert keys(replace(before, summary=Summary(pages_read=9))) == keys(before)
    after = replace(before, pages=(page(1, basis="pin"), *before.pages[1:]))
    assert len(keys(after) - keys(before)) == 2


def test_a_contact_sheet_has_its_failed_scans_and_lines_that_add_to_a_pages_turn():
    report = report_of(page(1, turn=90, basis="pin"), page(3))
    absent = (Absent(2, "0002.jpg", "the file is cut short"),)
    written = files(replace(report, documents=(replace(report.documents[0], absent=absent),)))
    [sheet] = (text for name, text in written.items() if name.startswith("sheet"))
    assert re.findall(r'<figure id="page-(\d)', sheet) == ["1", "2", "3"]
    assert "The file is cut short." in sheet
    assert to_paste(sheet)[1:5] == [f'"0001.jpg" = {turn}' for turn in (90, 180, 270, 0)]
    assert "delete that line first" in written["index.html"].partition('id="disputed"')[2]


def test_patches_turn_with_the_page():
    reading = Reading(90, 0.5, "weak", patches=(Patch(0, 100, 200, 300, 90),))
    assert Leaf((page(1, turn=90, reading=reading),)).patches == [Patch(600, 0, 300, 200, 0)]


@pytest.mark.parametrize("turn", [0, 90])
def test_from_disk_each_pin_line_stands_under_the_picture_that_it_gives(browser, tmp_path, turn):
    unsure = page(1, name="a #1%20.jpg", turn=turn, unsure=True)
    scan = Image.new("L", (600, 600), "white")
    scan.paste(0, (0, 0, 600, 200))
    written = files(report_of(unsure))
    (tmp_path / "site/images").mkdir(parents=True)
    (tmp_path / "report/assets").mkdir(parents=True)
    for path in unsure.images.values():
        scan.rotate(-turn).save(tmp_path / "site" / path)
    for name, text in written.items():
        (tmp_path / "report" / name).write_text(text, encoding="utf-8")

    tab = browser.new_page()
    tab.goto((tmp_path / "report/index.html").as_uri(), wait_until="networkidle")
    dark_side = {0: (50, 15), 90: (85, 50), 180: (50, 85), 270: (15, 50)}
    for pin, figure in zip(TURNS, tab.locator(".turns figure").all(), strict=True):
        assert figure.locator(".paste").inner_text().endswith(f"= {pin}")
        figure.locator(".frame").screenshot(path=tmp_path / "shot.png")
        with Image.open(tmp_path / "shot.png") as shot:
            seen = shot.convert("L").resize((100, 100))
        assert [side for side in TURNS if seen.getpixel(dark_side[side]) < 99] == [pin]
