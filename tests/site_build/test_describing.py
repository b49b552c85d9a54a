"""Fields, labels, parts and addresses as they stand in the site's files."""

import re
from dataclasses import replace
from xml.etree.ElementTree import fromstring

import pytest

from site_build import sitemap
from site_build.catalogue import Part
from site_build.dates import earliest_day
from site_build.languages import language_name
from site_build.recognising import ours_among
from tests.site_build.sample import catalogue, document, page, publish, render

BASE = "https://example.org/a&b/"


def text_of(html):
    return " ".join(re.sub("<.*?>", "", html.decode(), flags=re.DOTALL).split())


@pytest.mark.parametrize(
    ("typed", "day"),
    [
        ("c. 1790", (1790, 0, 0)),
        ("1790-02-03", (1790, 2, 3)),
        ("3 Feb 1790", (1790, 2, 3)),
        ("February 3, 1790", (1790, 2, 3)),
        ("21st of June 1790", (1790, 6, 21)),
        ("1er août 1790", (1790, 8, 1)),
        ("14 juillet 1790", (1790, 7, 14)),
        ("3. März 1790", (1790, 3, 3)),
        ("1790 Feb 3", (1790, 2, 3)),
        ("3.2.1790", (1790, 2, 3)),
        ("2/13/1790", (1790, 2, 13)),
        ("3/2/1790", (1790, 0, 0)),
        ("1701/2", (1701, 0, 0)),
        ("1871-72", (1871, 0, 0)),
        ("1871–March 1872", (1871, 0, 0)),
        ("[179-?]", (1790, 0, 0)),
        ("late 18th century", (1700, 0, 0)),
        ("١٢٩٠", (1290, 0, 0)),
        ("undated", None),
    ],
)
def test_a_date_sorts_by_what_can_be_understood(typed, day):
    assert earliest_day(typed) == day


@pytest.mark.parametrize(
    ("typed", "site", "name"),
    [
        ("la", "", "Latin"),
        ("ger", "fr", "allemand"),
        ("pt-BR", "tlh", "Portuguese (Brazil)"),
        ("Latin and Dutch", "de", "Latin and Dutch"),
        ("qqq", "", "qqq"),
    ],
)
def test_a_language_is_shown_by_its_name(typed, site, name):
    assert language_name(typed, site) == name


def test_a_document_shows_its_fields_with_a_web_address_as_a_link():
    rights = 'See https://example.org/?a=1&b="x". javascript:alert(1)'
    brief = document("brief", language="de; la", rights=rights, fields={"<Mark>": "posthorn"})
    html = render(catalogue(brief))["documents/brief/index.html"]
    assert "LanguageGerman; Latin" in text_of(html)
    assert "&lt;Mark&gt;posthorn" in text_of(html)
    assert re.findall(b'<dd>.*href="(.*?)"', html) == [b"https://example.org/?a=1&amp;b="]


def test_a_split_document_counts_its_pages_as_it_numbers_them():
    halves = [page(n, f"{n}.{half}", half=half) for n in (2, 3, 4) for half in ("left", "right")]
    files = render(catalogue(document("book", [page(1), *halves])))
    assert "4 pages" in text_of(files["index.html"])
    assert "4 pages" in text_of(files["documents/book/index.html"])
    assert "Page 4 of 4, right" in text_of(files["documents/book/4.right.html"])


def test_zotero_is_told_of_the_part_that_a_page_belongs_to():
    letter = Part("To Ann", (2,), {"creator": "Pybus, J.; Lee, A.", "date": "1790", "place": ""})
    pages = [page(1), page(2, label="fol. 1v")]
    reel = document("reel", pages, shelfmark="HC 9", date="1780-1800", parts=(letter,))
    html = render(catalogue(reel, base_url=BASE))["documents/reel/0002.html"]
    assert re.findall(r'name="((?:DC|z)\.\w+)" content="(.*)"', html.decode()) == [
        ("z.itemType", "manuscript"),
        ("DC.title", "To Ann"),
        ("DC.creator", "Pybus, J."),
        ("DC.creator", "Lee, A."),
        ("DC.date", "1790"),
        ("z.archive", "Harbour Court"),
        ("z.archiveLocation", "Reel, HC 9, fol. 1v"),
    ]
    assert "fol. 1v. https://example.org/a&amp;b/documents/reel/0002.html" in text_of(html)


def test_every_former_address_forwards_and_none_replaces_a_present_one():
    pages = [page(1, "a", former_slugs=("b", "c")), page(101, "b")]
    files = render(catalogue(document("new", pages, former_slugs=("old",))))
    forwards = {
        path.removeprefix("documents/"): match[1].decode()
        for path, html in files.items()
        if (match := re.search(rb'"0; url=../../documents/(.*)\.html"', html))
    }
    assert forwards == {
        "new/c.html": "new/a",
        "old/a.html": "new/a",
        "old/b.html": "new/b",
        "old/c.html": "new/a",
        "old/index.html": "new/index",
        "old/index(2).html": "new/index(2)",
    }


@pytest.mark.parametrize("in_a_file", [5000, 4])
def test_the_sitemap_lists_each_present_page_once(monkeypatch, in_a_file):
    monkeypatch.setattr(sitemap, "PAGES_IN_A_FILE", in_a_file)
    documents = [document(name, former_slugs=(f"{name}0",)) for name in "abcd"]
    files = render(catalogue(*documents, base_url=BASE))

    def listed(path):
        root = fromstring(files[path])
        paths = [each.text.removeprefix(BASE) for each in root.iterfind(".//{*}loc")]
        return paths if root.tag.endswith("urlset") else [p for each in paths for p in listed(each)]

    present = [path for path in files if re.match("index|documents/./", path)]
    assert sorted(listed("sitemap.xml")) == sorted(present)
    assert ("sitemap-1.xml" in files) == (in_a_file == 4)
    assert "sitemap.xml" not in render(catalogue(*documents))


def test_every_file_of_ours_is_recognised_without_the_list(tmp_path):
    reel = document("reel", 101, date="1790", former_slugs=("old",))
    site = catalogue(reel, replace(document("deed"), title="Deed " * 2000), base_url=BASE)
    publish(tmp_path, site, {("reel", 1): "<p>anchor</p>"})
    ours = render(site, {("reel", 1): "<p>anchor</p>"}, search=True).keys() - {".nojekyll"}
    earlier = {"search/0/pagefind.js", "search/0/fragment/en_1.pf_fragment"}
    (tmp_path / "sitemap-9.xml").write_text("<urlset/>")
    theirs = {"sitemap-9.xml", "search/theirs.gz"}
    assert ours_among(tmp_path, [*ours, *earlier, *theirs]) == ours | earlier


def test_the_head_block_of_a_projects_layout_reaches_every_page(tmp_path):
    layout = '{% extends "default/layout.html" %}{% block head %}<meta name="ours">{% endblock %}'
    (tmp_path / "layout.html").write_text(layout)
    files = render(catalogue(document("reel", 101)), templates=tmp_path)
    assert all(b'"ours"' in html for path, html in files.items() if path.endswith(".html"))
    assert b"reading.css" in files["documents/reel/0001.html"]
