"""Mirador and OpenSeadragon, as they come from npm, on what a build publishes."""

import pytest
from playwright.sync_api import expect

from tests.site_build.sample import catalogue, document, page, publish

BLANK = '<!doctype html><link rel="icon" href="data:,"><div id="viewer" style="height: 95vh"></div>'


@pytest.fixture(scope="module", autouse=True)
def site(browser, node_modules, host):
    brief = document("brief", [page(1, tiled=True), page(2)], title="Brief <b>for</b> the defence")
    publish(host.folder, catalogue(brief, base_url=host.url), {("brief", 1): "<p>schooner</p>"})
    (host.folder / "viewer.html").write_text(BLANK)


def test_openseadragon_finds_a_file_for_every_tile_at_every_level(visit, host, node_modules):
    tab = visit("viewer.html")
    tab.add_script_tag(path=node_modules / "openseadragon/build/openseadragon/openseadragon.min.js")
    urls = tab.evaluate(
        """async (service) => {
          const viewer = OpenSeadragon({id: "viewer", tileSources: service, showNavigationControl: false});
          await new Promise((done) => viewer.addOnceHandler("tile-loaded", done));
          const {source} = viewer, urls = [];
          for (let level = 0; level <= source.maxLevel; level++) {
            const count = source.getNumTiles(level);
            for (let x = 0; x < count.x; x++)
              for (let y = 0; y < count.y; y++) urls.push(source.getTileUrl(level, x, y));
          }
          return urls;
        }""",
        host.url + "tiles/one/info.json",
    )
    assert len(urls) > 30
    assert [url for url in urls if not (host.folder / url.removeprefix(host.url)).is_file()] == []


def test_mirador_shows_the_scan_its_thumbnails_and_its_transcript(visit, host, node_modules):
    tab = visit("viewer.html")
    tab.add_script_tag(path=node_modules / "mirador/dist/mirador.min.js")
    window = {
        "manifestId": host.url + "iiif/brief/manifest.json",
        "sideBarOpen": True,
        "sideBarPanel": "annotations",
        "thumbnailNavigationPosition": "far-bottom",
    }
    with tab.expect_response("**/tiles/one/**/default.jpg"):
        tab.evaluate("(window) => { Mirador.viewer({id: 'viewer', windows: [window]}) }", window)
    expect(tab.get_by_text("schooner")).to_be_visible()
    expect(tab.get_by_role("heading", name="Brief <b>for</b> the defence")).to_be_visible()
    with tab.expect_response("**/images/large.jpg?v=a"):
        tab.get_by_role("button", name="Next item").click()
