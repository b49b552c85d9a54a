import io

import pytest
from PIL import Image

import ingest
from ingest.editing.review.pictures import Pictures
from ingest.editing.review.server import application
from ingest.editing.review.session import Session
from ingest.project import Project
from tests.ingest.archives import blank, configure, difference, needing, page, reel, save
from tests.ingest.editing.review.demo import table, toml

HOST = "127.0.0.1:8000"


class Review:
    def __init__(self, project):
        self.session = Session(Project.at(project))
        self.client = application(
            self.session, Pictures(self.session.project), HOST, "token"
        ).test_client()

    def get(self, path, host=HOST):
        return self.client.get(path, base_url=f"http://{host}", buffered=True)

    def on(self, action, numbers, turn=90, **more):
        pages = [page for page in self.session.pages("reel") if page.number in numbers]
        targets = [{"name": page.name, "seen": page.seen, "turn": turn} for page in pages]
        return {"action": action, "document": "reel", "pages": targets} | more

    def undo(self, reply):
        self.session.undo(reply.json["edit"])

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
        assert review.edit(review.on("pin", [2]), **wrong).status_code == 403
    assert review.edit(review.on("pin", [2], 45)).status_code == 400
    assert toml(tmp_path) == "# ours\n"
    assert review.edit(review.on("pin", [2])).json == {"edit": 0, "changed": 1}


def test_only_what_the_report_names_is_served(review):
    assert review.get("/token/site/images/reel/0001.thumb.jpg").mimetype == "image/jpeg"
    assert review.get("/token/index.html", host="other.example:8000").status_code == 403
    assert review.get("/index.html").status_code == review.get("/").status_code == 403
    for path in ["../editorial.toml", "site/../raw/reel/0001.jpg", "site/catalogue.json"]:
        assert review.get(f"/token/{path}").status_code == 404


def test_the_picture_to_pin_is_the_scan_however_it_is_turned_by_now(review):
    review.edit(review.on("pin", [2]))
    review.session.catch_up(0)
    assert review.session.built.report.pages[1].turn == 90
    first, second, *_ = review.session.pages("reel")
    address = "/token/api/picture?document=reel&page=0002.jpg&picture="
    assert (
        difference(Image.open(io.BytesIO(review.get(address + second.picture).data)), page(2)) < 2
    )
    assert review.get(address + first.picture).status_code == 400


def test_runs_undo_step_by_step(review, tmp_path):
    replies = [
        review.edit(review.on("pin", *run)) for run in (([1, 2, 3, 4], 90), ([1, 3, 5], 270))
    ]
    assert [page.turn for page in ingest.build(tmp_path).pages] == [270, 90, 270, 90, 270]
    for reply in reversed(replies):
        review.undo(reply)
    assert toml(tmp_path) == "# ours\n"


def test_undoing_the_files_only_exclusion_does_not_stop_the_build(review, tmp_path):
    reply = review.edit(review.on("exclude", [2]))
    review.session.catch_up(0)
    review.undo(reply)
    assert len(ingest.build(tmp_path).pages) == 5


def test_an_edit_that_would_stop_the_build_is_refused(review, tmp_path):
    configure(tmp_path, text := "[documents.reel]\ncover = 2\n")
    assert "cover names a page" in review.edit(review.on("exclude", [2])).json["error"]
    assert toml(tmp_path) == text


def test_a_build_that_stops_is_explained_and_review_goes_on(review, tmp_path):
    configure(tmp_path, "[site]\ntitel = 'x'")
    review.session.catch_up(0)
    assert 'Did you mean "title"?' in review.get("/token/api/state").json["problem"]
    configure(tmp_path, "[site]\ntitle = 'Mended'")
    review.session.catch_up(0)
    assert review.get("/token/api/state").json["problem"] == ""


def test_agreeing_that_a_document_is_upside_down_spares_pages_righted_before(tmp_path):
    reel(tmp_path, turns=[180] * 4)
    save(tmp_path, "reel/0005.jpg", needing(180, page(5)), orientation=3)
    review = Review(tmp_path)
    assert b"Documents turned over" in review.get("/token/index.html").data
    seen = review.session.built.seen("reel")
    review.edit({"action": "settle", "document": "reel", "seen": seen, "turn": 180})
    assert table(tmp_path, "reel", "turn") == 180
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
    review.edit(review.on("keep", [4]))
    review.edit(review.on("shape", [1], kind="cuts", value=0.5))
    review.session.catch_up(0)
    assert [page.number for page in ingest.build(tmp_path).pages] == [1, 1, 2, 3, 4]
