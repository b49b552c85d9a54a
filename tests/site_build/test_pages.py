import gzip
import posixpath
import re
import subprocess
import sys
import tomllib
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from site_build.bundle import SiteError
from site_build.catalogue import Image
from site_build.theme import BUILT_IN
from tests.site_build.sample import bundles, catalogue, document, page, render

BRIEF, LEDGER = document("brief"), document("box/ledger")
SITE = catalogue(BRIEF, LEDGER, base_url="https://example.org/papers")
TEXTS = {("brief", 1): "<p>anchor</p>", ("brief", 2): "<p>barrel</p>"}


def redone(site=SITE, texts=TEXTS, templates=None):
    """The bundles whose key differs from the plain site's, with any part of the index as one."""
    before = {bundle.name: bundle.key for bundle in bundles(SITE, TEXTS, None)}
    changed = [
        each for each in bundles(site, texts, templates) if before.get(each.name) != each.key
    ]
    return {"index" if each.name.endswith("/") else each.name for each in changed}


def test_an_edited_transcript_redoes_its_page_its_manifest_and_the_index():
    assert redone(texts=TEXTS | {("brief", 2): "<p>cask</p>"}) == {
        "documents/brief/0002.html",
        "texts/brief/0002.json",
        "iiif/brief/manifest.json",
        "index",
    }


def test_a_new_turn_redoes_the_files_that_show_the_image_and_not_the_index():
    turned = replace(BRIEF, pages=(page(1), page(2, version="b"), page(3)))
    assert redone((SITE[0], (turned, LEDGER))) == {
        "documents/brief/0002.html",
        "documents/brief/index.html",
        "iiif/brief/manifest.json",
    }


def test_a_new_description_redoes_no_reading_page():
    described = replace(BRIEF, metadata=BRIEF.metadata | {"description": "For the defence"})
    assert redone((SITE[0], (described, LEDGER))) == {
        "documents/brief/index.html",
        "iiif/brief/manifest.json",
        "index",
    }


WORDS = st.sampled_from(["", "de"])
DOCUMENTS = st.builds(
    document,
    st.just("brief"),
    st.lists(st.sampled_from("ab"), min_size=1, max_size=2).map(
        lambda versions: [page(n, version=v) for n, v in enumerate(versions, start=1)]
    ),
    **dict.fromkeys(["title", "description", "date", "shelfmark", "language", "rights"], WORDS),
    reading=st.sampled_from(["ltr", "rtl"]),
)
SITES = st.builds(
    catalogue,
    DOCUMENTS,
    **dict.fromkeys(["title", "description", "language"], WORDS),
    base_url=st.sampled_from(["https://example.org/a", "https://example.org/b"]),
)
SEEN = {}


@settings(max_examples=25)
@given(SITES, WORDS)
def test_one_key_never_stands_for_two_contents(site, text):
    for bundle in bundles(site, {("brief", 1): text}, None):
        if not bundle.name.endswith("/"):
            files = bundle.render()
            assert SEEN.setdefault((bundle.name, bundle.key), files) == files


def test_finding_that_nothing_changed_needs_no_template_engine():
    script = """
import sys
import site_build.transcripts
from site_build.catalogue import About
from site_build.site import Site
assert list(Site(About("Papers"), None).shared_bundles([], dict))
assert not {"jinja2", "mammoth", "markdown_it"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_every_link_is_relative_and_leads_to_a_file():
    files = render(catalogue(BRIEF, LEDGER), TEXTS)
    assert ".nojekyll" in files
    assert not any(path.startswith("iiif/") for path in files)
    for path in [path for path in files if path.endswith(".html")]:
        html = files[path].decode()
        assert '<meta name="generator" content="archive-ingest">' in html[:200]
        for link in re.findall(r'(?:href|src|action)="([^"?#]+)', html):
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), link))
            assert target in files or re.fullmatch(r"images/\w+\.jpg", target)


def test_awkward_names_never_share_an_address():
    parent = document("a", [page(1, "index"), page(2, "b")])
    nested = [document(name, 1) for name in ("a/b.html", "a/index.html", "a/manifest.json")]
    files = render(catalogue(parent, *nested, base_url="https://example.org/"))
    assert sum(path.startswith("documents/") for path in files) == 9
    assert not any(other.startswith(f"{path}/") for path in files for other in files)


def test_titles_stay_text():
    typed = '</script><b x="{{ 7*7 }}">'
    fields = dict.fromkeys(
        ["title", "description", "date", "shelfmark", "language", "rights"], typed
    )
    files = render(catalogue(document("brief", **fields), title=typed, language=typed), TEXTS)
    for path in [path for path in files if path.endswith(".html")]:
        assert b"<b " not in files[path]
        assert b"&lt;/script&gt;&lt;b x=&#34;{{ 7*7 }}" in files[path]


def test_a_scan_carries_its_sizes_dimensions_and_version():
    html = render(SITE)["documents/brief/0001.html"].decode()
    assert re.findall(r"(\w+)\.jpg\?v=a (\d+)w", html) == [
        ("thumb", "150"),
        ("medium", "450"),
        ("large", "900"),
    ]
    assert 'width="900" height="1200"' in html


def test_a_small_scan_names_its_one_width_once():
    images = {size: Image(f"{size}.jpg", 200, 129, "a") for size in ("large", "medium", "thumb")}
    files = render(catalogue(document("slip", [replace(page(1), images=images)])))
    assert files["documents/slip/0001.html"].count(b" 200w") == 1


def test_a_project_overrides_a_block_a_style_and_a_word(tmp_path):
    (tmp_path / "layout.html").write_text(
        '{% extends "default/layout.html" %}{% block footer %}Funded by us{% endblock %}'
    )
    (tmp_path / "words.toml").write_text('search = "Zoeken"', "utf-8-sig")
    (tmp_path / "assets").mkdir()
    (tmp_path / "assets/custom.css").write_text(":root { --accent: teal }")
    (tmp_path / "assets/.DS_Store").write_text("")
    files = render(SITE, TEXTS, tmp_path)
    for expected in (b"Funded by us", b"Zoeken", b"../../assets/custom.css?v="):
        assert expected in files["documents/brief/0001.html"]
    assert files["assets/custom.css"] == b":root { --accent: teal }"
    assert "assets/.DS_Store" not in files


def test_an_overridden_template_redoes_pages_only(tmp_path):
    assert redone(templates=tmp_path / "absent") == set()
    (tmp_path / "home.html").write_text("Welcome")
    changed = redone(templates=tmp_path)
    assert "index.html" in changed
    assert all(name.endswith(".html") for name in changed)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("home.html", b"\n{% if %}", r"home\.html, line 2"),
        ("home.html", b"\n\n{{ site.titel }}", r"home\.html, line 3: .*titel"),
        ("home.html", b'{% include "nav.html" %}', r"there is no template nav\.html"),
        ("home.html", b"caf\xe9", "utf-8"),
        ("words.toml", b'serch = "Zoeken"', "'serch'.*search"),
        ("words.toml", b"search = Zoeken", r"words\.toml: .*line 1"),
    ],
)
def test_a_broken_override_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SiteError, match=message):
        render(SITE, TEXTS, tmp_path)


def test_every_language_has_every_word():
    languages = tomllib.loads((BUILT_IN / "words.toml").read_text("utf-8"))
    for words in languages.values():
        assert words.keys() == languages["en"].keys()
    assert b"Seite 1" in render(catalogue(BRIEF, language="de-AT"))["documents/brief/0001.html"]


def test_the_search_index_is_the_same_every_time():
    texts = {("brief", n): f"<p>{'anchor barrel cask ' * n} word{n}</p>" for n in range(1, 121)}
    site = catalogue(document("brief", 120))
    first = render(site, texts, search=True)
    assert any(path.endswith(".w0.gz") for path in first)
    assert first == render(site, dict(reversed(texts.items())), search=True)


def test_a_site_without_a_word_to_index_is_still_built():
    site = catalogue(document("brief", title="?"))
    files = render(site, {("brief", 1): "<p>[…] &amp;</p>"}, search=True)
    shelves = [gzip.decompress(data) for path, data in files.items() if ".w0." in path]
    assert shelves == [b"\n\n"]
