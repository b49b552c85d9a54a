"""Search in a browser, on the spellings and situations that historians meet."""

import pytest
from playwright.sync_api import expect

from site_build.catalogue import Part
from tests.site_build.sample import PHONE, catalogue, document, publish
from tests.site_build.searching import found, results

FILLER = "<p>" + "received of the master for harbour dues " * 25 + "</p>"
SPELLINGS = [
    # As transcribed, as typed, and as the excerpt marks it.
    ("devant l’église", "eglise", "église"),
    ("près de l’abbaye", "l'abbaye", "l’abbaye"),
    ("the ship—Perseverance", "perseverance", "Perseverance"),
    ("in 1871–1872", "1872", "1872"),
    ("Łódź", "lodz", "Łódź"),
    ("Tromsø", "TROMSO", "Tromsø"),
    ("Cæsar", "caesar", "Cæsar"),
    ("Waſſer", "wasser", "Waſſer"),
    ("ﬁsh", "fish", "ﬁsh"),
    ("Strasse", "Straße", "Strasse"),
    ("نزل بدمشق", "دمشق", "بدمشق"),
    ("بغـــداد", "بغداد", "بغـــداد"),
    ("سنة ١٢٩٠", "1290", "١٢٩٠"),
    ("ไปกรุงเทพมหานคร", "เทพ", "เทพ"),
    ("東京都に<br>住む", "に住", "に 住"),
    ("Kauf=<br>=mann Jost", '"kaufmann jost"', "Kauf= =mann Jost"),
    ("the schoo-<br>ner", "schooner", "schoo- ner"),
    ("Anglo-<br>Saxon", "saxon", "Saxon"),
    ("M<sup>r</sup> Arm[strong]", "“Mr Armstrong”", "Mr Arm[strong"),
    ("<s>Monday</s>Tuesday", "tuesday", "Tuesday"),
    (
        'rum<sup><a href="#note-1">1</a></sup> and <em>su</em>gar',
        "‘rum and sugar’",
        "rum and sugar",
    ),
    ("<table><tr><td>tar</td><td>pitch</td></tr></table>", "pitch", "pitch"),
    ("trap &lt;img src=x onerror=alert(1)&gt;", '"trap img"', "trap <img"),
]
TEXTS = (
    {("spelt", number): f"<p>{each[0]}</p>" for number, each in enumerate(SPELLINGS, start=1)}
    | {("ledger", number): FILLER + f"<p>entry{number}x</p>" for number in range(1, 161)}
    | {
        ("brief", 1): f"<p>a red herring, 京の東</p>{FILLER * 4}<p>the red <em>anchor</em></p>",
        ("brief", 2): "<p>anchor red, Theodore. 東。京 1871-<br>1900</p>",
        ("brief", 3): "<p>anchors and anchorage, see HC 1/2</p>",
    }
)


@pytest.fixture(scope="module", autouse=True)
def site(host):
    letter = Part("Letter to Ann", (2, 3), {"creator": "Pybus"}, {"Watermark": "posthorn"})
    documents = [
        document("annex", 1, shelfmark="HC 1/2/3"),
        document("brief", title="Brief <b>", shelfmark="HC 1/2", parts=(letter,)),
        document("ledger", 160),
        document("spelt", len(SPELLINGS)),
    ]
    publish(host.folder, catalogue(*documents), TEXTS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("site_build.search.SHELF", 1)  # A file for each word, as if it were large.
        texts = {("ledger", 1): " ".join(f"en{n}" for n in range(45)) + " entry entries"}
        publish(host.folder / "large", catalogue(document("ledger", 1)), texts)


def test_a_word_is_found_and_marked_however_it_was_spelt(visit):
    tab = visit("search/index.html")
    for number, (_, typed, marked) in enumerate(SPELLINGS, start=1):
        (only,) = results(tab, typed)
        assert only["name"] == f"Spelt · Page {number}"
        assert [" ".join(mark.split()) for mark in only["marks"]] == [marked]


def test_nothing_is_found_that_is_not_there(visit):
    tab = visit("search/index.html")
    for query in ["Theo", "Theodores", "17", "18711900", "京東", '"herring red"', "?", "entry1"]:
        assert found(tab, query) == []
    assert found(tab, "東京") == ["Spelt · Page 15"]
    assert found(tab, "“red anchor” herring") == ["Brief <b> · Page 1"]
    assert found(tab, "“red anchor” theodore") == []


def test_an_exact_shelfmark_comes_first_and_parts_are_found(visit):
    tab = visit("search/index.html")
    assert found(tab, "hc 1/2") == ["Brief <b>", "Annex", "Brief <b> · Letter to Ann · Page 3"]
    (part,) = results(tab, "pybus posthorn")
    assert (part["name"], part["path"]) == ("Brief <b> · Letter to Ann", "brief/0002.html")


def test_looser_matches_are_offered_apart(visit, violations):
    tab = visit("search/index.html?q=anchor")
    expect(tab.locator("#similar a")).to_have_text(["anchors (1)", "anchorage (1)"])
    expect(tab.locator("#status")).to_have_text("Results: 2")
    assert violations(tab) == []
    assert found(tab, "Thoedore") == []
    tab.get_by_role("link", name="theodore (1)").click()
    expect(tab.locator("#results mark")).to_have_text("Theodore")


def test_on_a_large_site_similar_words_wait_for_a_click(visit, violations):
    tab = visit("large/search/index.html?q=entry")
    button = tab.get_by_role("button", name="Look for similar words")
    expect(button).to_be_visible()
    assert violations(tab) == []
    button.click()
    expect(tab.locator("#similar a")).to_have_text(["entries (1)"])


def test_a_reader_searches_one_document_and_then_all(visit):
    tab = visit("documents/brief/index.html")
    tab.get_by_role("searchbox", name="Search this document").fill("dues")
    tab.keyboard.press("Enter")
    expect(tab.locator("#status")).to_have_text("Results: 1")
    tab.get_by_label("Only in Brief <b>").uncheck()
    expect(tab.locator("#status")).to_have_text("Results: 161")


def test_a_phrase_opens_where_it_stands_whole(visit):
    tab = visit('search/index.html?q="red anchor"', **PHONE)
    tab.click("#results a")
    marks = tab.locator(".transcript mark")
    expect(marks).to_have_text(["red", "anchor"])
    expect(marks.first).to_be_in_viewport()


def test_back_returns_to_the_result_that_was_followed(visit, host):
    assert len(list(host.folder.glob("search/*/part.gz"))) > 1
    tab = visit("search/index.html?q=master")
    tab.click("#more")
    link = tab.get_by_role("link", name="Ledger · Page 35")
    link.click()
    tab.wait_for_url("**/0035.html*")
    tab.evaluate("history.back()")
    expect(link).to_be_in_viewport()
    expect(tab.locator("#results li")).to_have_count(40)


def test_a_failed_download_is_not_taken_for_nothing_found(visit):
    tab = visit("search/index.html")
    tab.evaluate("() => { window.working = fetch.bind(window) }")
    for lost, answer in [
        ("part.gz", "Promise.reject(new TypeError())"),
        (".w", "new Response('', {status: 503})"),
        (".w", "new Response('<!doctype html>\\n<p>\\nLog in')"),
    ]:
        tab.evaluate(
            f"() => {{ fetch = (u) => `${{u}}`.includes('{lost}') ? {answer} : working(u) }}"
        )
        assert found(tab, "theodore") == []
        expect(tab.locator("#status")).to_contain_text("could not be loaded")
    tab.evaluate("() => { fetch = working }")
    assert len(found(tab, "theodore")) == 1
