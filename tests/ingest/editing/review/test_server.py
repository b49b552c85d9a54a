import io

import pytest
from PIL import Image

import ingest
from ingest.editing.review.server import application
from ingest.editing.review.session import Session
from ingest.project import Project
from tests.ingest.archives import blank, configure, difference, needing, page, reel, save
from tests.ingest.editing.review.demo import table, toml

HOST = "127.0.0.1:8000"
PIN = {"action": "pin", "document": "reel", "page": "0002.jpg", "turn": 90}


class Review:
    def __init__(self, project):
        self.session = Session(Project.at(project))
        self.client = application(self.session, HOST, "token").test_client()

    def get(self, path, host=HOST):
        return self.client.get(path, base_url=f"http://{host}", buffered=True)

    def edit(self, action, token="token", host=HOST, origin=f"http://{HOST}"):
        headers = {"Origin": origin} if origin else {}
        path = f"/{token}/api/edit"
        return self.client.post(path, base_url=f"http://{host}", json=action, headers=headers)


@pytest.fixture
def review(tmp_path):
    reel(tmp_path, turns=[0] * 5)
    configure(tmp_path, "# ours\n")
    return Review(tmp_path)


def test_a_write_needs_the_token_the_host_and_the_origin(review, tmp_path):
    for wrong in [
        {"token": "guess"},
        {"origin": None},
        {"origin": "http://127.0.0.1:9"},
        {"host": "other.example:8000"},
        {"host": "other.example:8000", "origin": "http://other.example:8000"},
    ]:
        assert review.edit(PIN, **wrong).status_code == 403
    assert review.edit(PIN | {"turn": 45}).status_code == 400
    assert toml(tmp_path) == "# ours\n"
    assert review.edit(PIN).json == {"pinned": [2]}


def test_only_what_the_report_names_is_served(review):
    assert review.get("/token/site/images/reel/0001.thumb.jpg").mimetype == "image/jpeg"
    assert review.get("/token/index.html", host="other.example:8000").status_code == 403
    assert review.get("/index.html").status_code == review.get("/").status_code == 403
    for path in ["../editorial.toml", "site/../raw/reel/0001.jpg", "site/catalogue.json"]:
        assert review.get(f"/token/{path}").status_code == 404


def test_the_picture_to_pin_is_the_scan_however_it_is_turned_by_now(review):
    review.edit(PIN)
    review.session.catch_up(0)
    assert review.session.built.leaf("reel", "0002.jpg").page.turn == 90
    data = review.get("/token/api/picture?document=reel&page=0002.jpg").data
    assert difference(Image.open(io.BytesIO(data)), page(2)) < 2


def test_ranges_leave_other_pins_alone_and_undo_step_by_step(review, tmp_path):
    review.edit(PIN | {"page": "0005.jpg", "turn": 0})
    before = toml(tmp_path)
    assert review.edit(PIN | {"scope": "following"}).json == {"pinned": [2, 3, 4]}
    assert table(tmp_path, "reel") == {"0005.jpg": 0, "0002.jpg-0005.jpg": 90}
    review.edit(PIN | {"scope": "alternate", "turn": 270})
    assert [page.turn for page in ingest.build(tmp_path).pages] == [0, 270, 90, 270, 0]
    review.edit({"action": "undo"})
    review.edit({"action": "undo"})
    assert toml(tmp_path) == before


def test_a_change_made_in_an_editor_survives_pins_and_undo(review, tmp_path):
    review.edit(PIN)
    configure(tmp_path, toml(tmp_path) + "# typed meanwhile\n")
    assert "meanwhile" in review.edit({"action": "undo"}).json["error"]
    review.edit(PIN | {"turn": 180})
    assert toml(tmp_path).endswith('"0002.jpg" = 180\n# typed meanwhile\n')


def test_a_build_that_stops_is_explained_and_review_goes_on(review, tmp_path):
    review.edit(PIN)
    configure(tmp_path, "[site]\ntitel = 'x'")
    review.session.catch_up(0)
    assert 'Did you mean "title"?' in review.get("/token/api/state").json["problem"]
    configure(tmp_path, "[site]\ntitle = 'Mended'")
    review.session.catch_up(0)
    assert review.get("/token/api/state").json == {"building": False, "problem": "", "undo": True}


def test_agreeing_that_a_document_is_upside_down_spares_pages_righted_before(tmp_path):
    reel(tmp_path, turns=[180] * 4)
    save(tmp_path, "reel/0005.jpg", needing(180, page(5)), orientation=3)
    review = Review(tmp_path)
    assert b"Documents turned over" in review.get("/token/index.html").data
    review.edit({"action": "settle", "document": "reel", "turn": "180"})
    report = ingest.build(tmp_path)
    assert [page.turn for page in report.pages] == [180, 180, 180, 180, 0]
    assert not report.awaits_review


def test_a_dropped_page_is_kept_and_a_spread_is_cut(tmp_path):
    reel(tmp_path)
    save(tmp_path, "reel/0004.jpg", blank())
    configure(tmp_path, "[build]\ndrop_blank = true\n")
    review = Review(tmp_path)
    [preview] = review.session.built.previews
    assert review.get(f"/token/{preview}").mimetype == "image/jpeg"
    review.edit({"action": "keep", "document": "reel", "page": "0004.jpg"})
    review.edit({"action": "cut", "document": "reel", "page": "0001.jpg", "percent": "50"})
    review.session.catch_up(0)
    assert [page.number for page in ingest.build(tmp_path).pages] == [1, 1, 2, 3, 4]
    data = review.get("/token/api/picture?document=reel&page=0001.jpg").data
    assert Image.open(io.BytesIO(data)).width >= page(1).width
