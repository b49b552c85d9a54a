"""What the catalogue leads to, with our HTML and without it."""

import json
import re

import pytest

import ingest
from tests.ingest.archives import blank, catalogued, configure, contents, dates, rewritten, save

BASE = "https://example.org/scans/"


@pytest.fixture
def project(tmp_path):
    for number, word in enumerate(["alpha", "bravo", ""], 1):
        scan = save(tmp_path, f"brief/{number}.jpg", blank((60, 80 + number)))
        if word:
            scan.with_suffix(".txt").write_text(f"{word} & co", "utf-8")
    return tmp_path


def build(project, site="", brief=""):
    configure(project, f"[site]\n{site}\n[documents.brief]\n{brief}")
    return ingest.build(project, jobs=1)


@pytest.mark.parametrize("site", ["html = true", "html = false"])
def test_the_catalogue_leads_to_each_text_and_an_edit_rewrites_only_its_own(project, site):
    build(project, site)
    paths = [page["text"] for page in catalogued(project)]
    assert paths == ["texts/brief/1.json", "texts/brief/2.json", None]
    text = json.loads((project / "site" / paths[1]).read_bytes())
    assert (text["html"], text["lines"]) == ('<p dir="auto">bravo &amp; co</p>', [])

    before = dates(project / "site")
    (project / "raw/brief/2.txt").write_text("charlie")
    assert build(project, site).summary.pages_encoded == 0
    changed = rewritten(project / "site", before) - {"ingest-files.txt", "documents/brief/2.html"}
    assert {path for path in changed if not path.startswith("search/")} == {paths[1]}


def test_without_html_every_address_in_iiif_leads_to_a_file(project):
    build(project, f'html = false\ntiles = true\nbase_url = "{BASE}"')
    files = contents(project / "site")
    assert {path.partition("/")[0] for path in files if "/" in path} == {
        *("images", "tiles", "texts", "iiif")
    }
    written = b"".join(data for path, data in files.items() if path.startswith("iiif/")).decode()
    named = set(re.findall(rf'"{BASE}([^"?]*)', written))
    services = {page["tiles"]["path"] for page in catalogued(project)}
    assert "bravo" in written and services < named
    assert {path for path in named - services if "manifest.json/" not in path} <= files.keys()
    for path in services:
        assert json.loads(files[f"{path}/info.json"])["id"] == BASE + path


def test_tiles_are_described_without_a_base_url_too(project):
    build(project, "html = false\ntiles = true")
    tiles = catalogued(project)[0]["tiles"]
    info = json.loads((project / "site" / tiles["path"] / "info.json").read_bytes())
    assert (info["id"], info["width"], info["height"]) == (tiles["path"], 60, 81)


@pytest.mark.parametrize("withheld", ['exclude = ["2.jpg"]', "publish = false"])
def test_withheld_text_leaves_even_when_our_records_are_lost(project, withheld):
    site = f'html = false\nbase_url = "{BASE}"'
    build(project, site)
    (project / "site/ingest-files.txt").unlink()
    (project / ".ingest/cache.sqlite").unlink()
    (project / "site/texts/theirs.json").write_text("{}")
    build(project, site, withheld)
    files = contents(project / "site")
    assert [path for path, data in files.items() if b"bravo" in data] == []
    assert "texts/theirs.json" in files
