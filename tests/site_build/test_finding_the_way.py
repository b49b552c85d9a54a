"""Long volumes, the home page's lists, citations and former addresses, in a browser."""

import pytest
from playwright.sync_api import expect

from site_build.catalogue import Part
from tests.site_build.sample import PHONE, catalogue, document, page, publish

LAYOUT = """{% extends "default/layout.html" %}
{% block header %}<a href="{{ root }}index.html">{{ logo }}</a>{% endblock %}
{% block footer %}<footer>{{ logo }}</footer>{% endblock %}""".replace(
    "{{ logo }}", '<img src="{{ root }}images/large.jpg" width="1400" alt="Record Office">'
)


@pytest.fixture(scope="module", autouse=True)
def site(host, tmp_path_factory):
    def folio(number):
        return f"{(number - 3) // 2}{'vr'[number % 2]}" if number > 4 else ""

    pages = [page(n, label=folio(n), former_slugs=(f"old{n}",) * (n == 7)) for n in range(1, 231)]
    parts = (Part("Letter to Ann", (7, 8), {"date": "1790", "description": "On the wreck."}),)
    rights = "https://rightsstatements.org/page/InC/1.0/?language=en"
    documents = [
        document("reel", pages, shelfmark="HC 9", parts=parts, former_slugs=("r",), rights=rights),
        document("box/a", 1, date="1871–1872", creator="Pybus; O'Neil", collection="Harbour Court"),
        document("box/b", 1, date="3 Feb 1790", creator="O'Neil", place="Hull"),
        document("box/c", 1, date="c. 1790", place="Hull"),
    ]
    templates = tmp_path_factory.mktemp("templates")
    (templates / "layout.html").write_text(LAYOUT)
    publish(host.folder, catalogue(*documents), {("reel", 7): "<p>wreck</p>"}, templates)
    publish(host.folder / "ar", catalogue(document("deed"), language="ar"))


def go_to(tab, typed):
    tab.get_by_role("textbox", name="Go to page").fill(typed)
    tab.keyboard.press("Enter")


def test_the_field_goes_to_a_label_or_a_number_and_says_when_there_is_none(visit):
    tab = visit("documents/reel/index.html")
    go_to(tab, "100 V")
    expect(tab.locator(".pager")).to_contain_text("Page 100v (204 of 230)")
    go_to(tab, "3")
    expect(tab.locator(".pager")).to_contain_text("Scan 3 of 230")
    go_to(tab, "<900>")
    expect(tab.locator("#status")).to_have_text("There is no page “<900>”.")


def test_the_title_leads_back_to_the_page_on_its_contact_sheet(visit):
    tab = visit("documents/reel/0180.html")
    tab.click("h1 a")
    expect(tab.get_by_role("link", name="Page 88v")).to_be_in_viewport()
    expect(tab.locator(".leaves li")).to_have_count(100)
    tab.get_by_role("link", name="99r–113v").last.click()
    expect(tab.locator(".leaves li")).to_have_count(30)


def test_the_home_page_is_sorted_and_narrowed_and_stays_so_after_back(visit):
    tab = visit("index.html")
    titles = tab.locator("h3:visible")
    expect(tab.locator("h2:visible")).to_have_text(["Documents", "Harbour Court"])
    tab.get_by_label("Order").select_option(label="By date")
    expect(titles).to_have_text(["Box/C", "Box/B", "Box/A", "Reel"])
    tab.get_by_label("Creator").select_option("O'Neil")
    expect(titles).to_have_text(["Box/B", "Box/A"])
    titles.last.click()
    expect(tab.locator(".collection")).to_have_text("Harbour Court")
    tab.evaluate("history.back()")
    expect(titles).to_have_text(["Box/B", "Box/A"])
    tab.get_by_label("Place").select_option("Hull")
    tab.get_by_label("Order").select_option(label="As filed")
    expect(titles).to_have_text(["Box/B"])
    expect(tab.locator("h2:visible")).to_have_text(["Harbour Court"])


def test_a_citation_is_copied_with_the_address_that_the_browser_knows(visit, host):
    tab = visit("documents/reel/0007.html#note")
    tab.evaluate("() => { window.setTimeout = () => 0 }")  # "Copied" would last only two seconds.
    tab.get_by_role("button", name="Copy").click()
    expect(tab.get_by_role("button", name="Copied")).to_be_visible()
    tab.get_by_role("searchbox").press("ControlOrMeta+v")
    cited = f"Harbour Court, Reel, Letter to Ann, HC 9, Page 2r. {host.url}documents/reel/0007.html"
    expect(tab.get_by_role("searchbox")).to_have_value(cited)


def test_a_former_address_forwards_without_javascript(visit):
    tab = visit("documents/r/old7.html", java_script_enabled=False)
    expect(tab.locator(".transcript")).to_have_text("wreck")
    assert tab.url.endswith("documents/reel/0007.html")


def test_on_an_arabic_site_a_left_to_right_document_keeps_its_arrows(visit):
    tab = visit("ar/documents/deed/0002.html")
    left = [tab.locator(f"[rel={rel}]").bounding_box()["x"] for rel in ("prev", "next")]
    assert left == sorted(left)
    tab.keyboard.press("ArrowRight")
    tab.wait_for_url("**/0003.html")


@pytest.mark.parametrize(
    "path",
    [
        "index.html?sort=date",
        "documents/reel/index.html",
        "documents/reel/index(3).html",
        "documents/reel/0007.html",
    ],
)
def test_with_a_wide_logo_a_page_fits_a_phone_and_is_accessible(visit, violations, path):
    tab = visit(path, color_scheme="dark", **PHONE)
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    assert violations(tab) == []
