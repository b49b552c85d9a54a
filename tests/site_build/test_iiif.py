import json
import math

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from site_build.catalogue import Part
from site_build.page_text import Line, PageText
from site_build.tiles import service_info, tile_plan
from tests.site_build.sample import FULL, catalogue, document, page, render

BASE = "https://example.org/papers/"


def manifest_of(brief, texts=None):
    return json.loads(render(catalogue(brief, base_url=BASE), texts)["iiif/brief/manifest.json"])


@given(st.integers(1, 9000), st.integers(1, 9000))
@example(512, 512)
@example(513, 1)
@example(1024, 1025)
def test_everything_that_a_service_advertises_is_planned(width, height):
    plan = {tile.path.removesuffix("/0/default.jpg"): tile for tile in tile_plan(width, height)}
    assert len(plan) == len(tile_plan(width, height))
    info = service_info("service", width, height)
    assert plan.pop("full/max").size == (width, height)
    for size in info["sizes"]:
        assert plan.pop("full/{width},{height}".format(**size)).box == (0, 0, width, height)
    (tiles,) = info["tiles"]
    for scale in tiles["scaleFactors"]:
        # The arithmetic of the Image API's implementation notes.
        step = tiles["width"] * scale
        for x in range(0, width, step):
            for y in range(0, height, step):
                w, h = min(step, width - x), min(step, height - y)
                size = math.ceil(w / scale), math.ceil(h / scale)
                tile = plan.pop(f"{x},{y},{w},{h}/{size[0]},{size[1]}")
                assert (tile.box, tile.size, tile.scale) == ((x, y, x + w, y + h), size, scale)
    assert step >= max(width, height)
    assert not plan


def test_a_roll_too_long_for_a_jpeg_states_its_largest_size():
    assert max(tile.size for tile in tile_plan(70_000, 900)) == (35_000, 450)
    assert service_info("service", 70_000, 900)["maxWidth"] == 35_000


def test_the_collection_leads_to_manifests_and_services_that_exist():
    files = render(catalogue(document("box/brief", [page(1, tiled=True)]), base_url=BASE[:-1]))

    def fetch(url):
        return json.loads(files[url.removeprefix(BASE)])

    (member,) = fetch("iiif/collection.json")["items"]
    manifest = fetch(member["id"])
    assert manifest["id"] == member["id"]
    (canvas,) = manifest["items"]
    assert (canvas["width"], canvas["height"]) == FULL
    (service,) = canvas["items"][0]["items"][0]["body"]["service"]
    assert fetch(service["id"] + "/info.json")["id"] == service["id"]


def test_a_canvas_has_its_thumbnail_format_and_transcript():
    brief = document("brief", 2, language="la", reading="rtl")
    manifest = manifest_of(brief, {("brief", 2): "<p>anchora</p>"})
    first, second = manifest["items"]
    assert manifest["viewingDirection"] == "right-to-left"
    assert first["thumbnail"][0]["id"] == f"{BASE}images/thumb.jpg?v=a"
    assert first["items"][0]["items"][0]["body"]["format"] == "image/jpeg"
    assert "annotations" not in first
    (note,) = second["annotations"][0]["items"]
    assert note["target"] == second["id"]
    assert (note["body"]["value"], note["body"]["language"]) == ("<p>anchora</p>", "la")


@pytest.mark.parametrize(
    ("rights", "expected"),
    [
        (
            "https://creativecommons.org/licenses/by/4.0/",
            "http://creativecommons.org/licenses/by/4.0/",
        ),
        (
            "https://www.creativecommons.org/licenses/by-sa/3.0/de/deed.en?ref=chooser",
            "http://creativecommons.org/licenses/by-sa/3.0/de/",
        ),
        (
            "https://creativecommons.org/publicdomain/zero/1.0/legalcode",
            "http://creativecommons.org/publicdomain/zero/1.0/",
        ),
        (
            "https://rightsstatements.org/page/InC-EDU/1.0/?language=en",
            "http://rightsstatements.org/vocab/InC-EDU/1.0/",
        ),
        ("https://creativecommons.org/about/", None),
        ("By leave of the county", None),
    ],
)
def test_only_a_known_licence_fills_the_rights_property(rights, expected):
    manifest = manifest_of(document("brief", rights=rights))
    assert manifest.get("rights") == expected
    assert manifest["requiredStatement"]["value"] == {"none": [rights]}


def test_a_description_is_not_taken_for_markup():
    manifest = manifest_of(document("brief", description="<img src=x>"))
    assert manifest["summary"] == {"none": ["<span>&lt;img src=x&gt;</span>"]}


def test_parts_become_ranges_and_labels_name_the_canvases():
    pages = [page(1), *(page(2, half, half=half, label="1r") for half in ("left", "right"))]
    letter = Part("To Ann", (2,), {"date": "1790"}, {"Watermark": "posthorn"})
    manifest = manifest_of(document("brief", pages, parts=(letter,), language="la"))
    labels = [canvas["label"]["none"] for canvas in manifest["items"]]
    assert labels == [["[1]"], ["1r, left"], ["1r, right"]]
    (part,) = manifest["structures"]
    assert [each["id"] for each in part["items"]] == [each["id"] for each in manifest["items"][1:]]
    pairs = [[pair[side]["none"][0] for side in pair] for pair in part["metadata"]]
    assert pairs == [["Date", "1790"], ["Watermark", "posthorn"]]
    assert manifest["metadata"][0]["value"] == {"none": ["Latin"]}


def test_a_former_address_keeps_its_manifest_and_its_canvases():
    files = render(catalogue(document("new", former_slugs=("old",)), base_url=BASE))
    manifest = json.loads(files["iiif/old/manifest.json"])
    assert manifest["id"] == f"{BASE}iiif/old/manifest.json"
    assert manifest["items"][0]["id"] == f"{BASE}iiif/old/manifest.json/canvas/0001"
    assert manifest["homepage"][0]["id"] == f"{BASE}documents/new/index.html"


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("<p>on <s>Monday</s> <em>Tuesday</em><br>x</p>", "<p>on ⟦Monday⟧ <i>Tuesday</i><br>x</p>"),
        (
            "<div><table><tr><th>rum</th><td></td><td><p>2</p><p>casks</p></td></tr>"
            "<tr><td>tar</td></tr></table></div>",
            "<p>rum | | 2 casks</p><p>tar</p>",
        ),
        (
            '<ol><li value="4" type="i"><p>oak</p><ul><li>ash</li></ul></li><li>elm</li></ol>',
            "<p>iv. oak</p><p>• ash</p><p>5. elm</p>",
        ),
        ('<p><u>at <u class="unclear">Leith</u> quay</u></p>', "<p>at Leith[?] quay</p>"),
        ('<h3>Oath<sup><a href="#note-1">1</a></sup></h3>', "<p><b>Oath<sup>[1]</sup></b></p>"),
    ],
)
def test_a_transcript_reads_rightly_in_the_tags_that_viewers_keep(written, shown):
    canvas = manifest_of(document("brief"), {("brief", 1): written})["items"][0]
    assert canvas["annotations"][0]["items"][0]["body"]["value"] == shown


def test_lines_are_annotations_on_the_canvas_at_each_of_its_addresses():
    written = ["a &lt;b&gt;", '<s>Monday</s> <span class="small-caps">noon</span> bell', "cut off"]
    markup = "<br>".join(f'<span data-line="{n}">{text}</span>' for n, text in enumerate(written))
    quads = [
        (0.1, 0.1, 0.5, 0.12, 0.5, 0.2, 0.1, 0.18),
        (-0.1, 0.9, 0.5, 0.9, 0.5, 1.1, -0.1, 1.1),
        (1.1, 0.1, 1.2, 0.1, 1.2, 0.2, 1.1, 0.2),
    ]
    text = PageText(f"<p>{markup}</p>", tuple(Line("", quad) for quad in quads))
    brief = document("new", [page(1, tiled=True)], former_slugs=("old",))
    files = render(catalogue(brief, base_url=BASE), {("new", 1): text})
    for slug in ("new", "old"):
        (canvas,) = json.loads(files[f"iiif/{slug}/manifest.json"])["items"]
        url = canvas["annotations"][1]["id"]
        lines = json.loads(files[url.removeprefix(BASE).partition("?")[0]])
        assert lines["id"] == url
        assert [(n["body"]["value"], n["body"]["format"], n["target"]) for n in lines["items"]] == [
            ("<span>a &lt;b&gt;</span>", "text/html", canvas["id"] + "#xywh=210,280,840,281"),
            ("⟦Monday⟧ noon bell", "text/plain", canvas["id"] + "#xywh=0,2523,1050,280"),
        ]
