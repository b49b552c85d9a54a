"""The demo, built with IIIF and tiles and served under a sub-path."""

import json
import shutil

import docx
import pytest
from playwright.sync_api import expect

import ingest
from tests.ingest.archives import DEMO, dates, rewritten


@pytest.fixture(scope="module", autouse=True)
def project(host, tmp_path_factory):
    project = tmp_path_factory.mktemp("demo")
    shutil.copytree(DEMO / "raw", project / "raw")
    shutil.copy(DEMO / "editorial.toml", project)
    edit_settings(project, "[site]\n", f'[site]\nbase_url = "{host.url}"\ntiles = true\n')
    assert not ingest.build(project, out=host.folder, jobs=1).failures
    return project


def edit_settings(project, old, new):
    path = project / "editorial.toml"
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def rebuilt(project, host):
    """The files that a build rewrites, with the search index as one."""
    before = dates(host.folder)
    ingest.build(project, out=host.folder, jobs=1)
    paths = rewritten(host.folder, before) - {"ingest-files.txt"}
    return {"index" if path.endswith(".gz") else path for path in paths}


def test_a_reader_opens_a_page_zooms_and_finds_a_word_of_the_word_transcript(visit, violations):
    tab = visit("")
    assert violations(tab) == []
    tab.get_by_role("link", name="Brief for the defence").click()
    tab.wait_for_url("**/brief/index.html")
    assert violations(tab) == []
    tab.get_by_role("link", name="Page 2").click()
    tab.wait_for_url("**/brief/0002.html")
    expect(tab.locator(".transcript")).to_contain_text("bowsprit")
    scan = tab.locator(".sheet img").first
    fitted = scan.bounding_box()
    assert fitted["height"] > fitted["width"]
    tab.get_by_role("button", name="Zoom in").click()
    assert scan.bounding_box()["width"] > 1.4 * fitted["width"]
    assert violations(tab) == []

    tab.get_by_role("searchbox").fill("demurrage")
    tab.keyboard.press("Enter")
    expect(tab.locator("#results a")).to_have_text(["Brief for the defence · Page 4"])
    assert violations(tab) == []
    tab.click("#results a")
    tab.wait_for_url("**/brief/0004.html*")
    expect(tab.locator(".transcript")).to_contain_text("demurrage")


def test_openseadragon_draws_a_page_and_finds_every_tile_at_every_level(
    visit, host, viewers_host, node_modules
):
    catalogue = json.loads((host.folder / "catalogue.json").read_bytes())
    services = [page["tiles"]["path"] for each in catalogue["documents"] for page in each["pages"]]
    tab = visit("", viewers_host)
    tab.add_script_tag(path=node_modules / "openseadragon/build/openseadragon/openseadragon.min.js")
    missing = tab.evaluate(
        """async (services) => {
          const viewer = OpenSeadragon({id: "viewer", showNavigationControl: false});
          const missing = [];
          for (const service of services) {
            viewer.open(`${service}/info.json`);
            await new Promise((done) => viewer.addOnceHandler("open", done));
            await new Promise((done) => viewer.addOnceHandler("tile-loaded", done));
            const {source} = viewer;
            for (let level = 0; level <= source.maxLevel; level++) {
              const count = source.getNumTiles(level);
              for (let n = 0; n < count.x * count.y; n++) {
                const url = source.getTileUrl(level, n % count.x, Math.floor(n / count.x));
                if (!(await fetch(url, {method: "HEAD"})).ok) missing.push(url);
              }
            }
          }
          return missing;
        }""",
        [host.url + service for service in services[::4]],
    )
    assert missing == []


def test_mirador_shows_tiles_thumbnails_and_transcripts(visit, host, viewers_host, node_modules):
    tab = visit("", viewers_host)
    tab.add_script_tag(path=node_modules / "mirador/dist/mirador.min.js")
    window = {
        "manifestId": host.url + "iiif/brief/manifest.json",
        "sideBarOpen": True,
        "sideBarPanel": "annotations",
        "thumbnailNavigationPosition": "far-bottom",
    }
    with tab.expect_response("**/tiles/**/default.jpg"), tab.expect_response("**/*.thumb.jpg?*"):
        tab.evaluate("(window) => { Mirador.viewer({id: 'viewer', windows: [window]}) }", window)
    expect(tab.get_by_text("timber and tallow")).to_be_visible()
    with tab.expect_response("**/tiles/brief/0002*/**/default.jpg"):
        tab.get_by_role("button", name="Next item").click()
    expect(tab.get_by_text("bowsprit")).to_be_visible()


def test_an_edited_transcript_rewrites_only_the_files_that_show_it(project, host):
    path = project / "raw/brief/transcript.docx"
    transcript = docx.Document(path)
    next(each for each in transcript.paragraphs if "ropewalk" in each.text).add_run(" Amended.")
    transcript.save(path)
    assert rebuilt(project, host) == {
        "documents/brief/0006.html",
        "texts/brief/0006.json",
        "iiif/brief/manifest.json",
        "index",
    }


def test_a_new_title_rewrites_only_the_files_that_show_it(project, host):
    edit_settings(project, "Wrappers and dockets", "Dockets")
    its_pages = (host.folder / "documents/wrappers").iterdir()
    assert rebuilt(project, host) == {f"documents/wrappers/{page.name}" for page in its_pages} | {
        "catalogue.json",
        "index.html",
        "iiif/collection.json",
        "iiif/wrappers/manifest.json",
        "index",
    }
