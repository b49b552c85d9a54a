"""`released/` holds what version 0.1.0 stored when it built the demo's scans."""

import json
import shutil
from pathlib import Path

import pytest

import ingest
from editorial import EditorialError
from tests.ingest.archives import DEMO, catalogued, page, save

RELEASED = Path(__file__).with_name("released")


@pytest.fixture
def project(tmp_path):
    shutil.copytree(DEMO / "raw", tmp_path / "raw")
    for name in ("editorial.toml", "editorial.lock"):
        shutil.copy(RELEASED / name, tmp_path)
    return tmp_path


def test_addresses_pins_and_image_versions_stay_and_the_lock_is_migrated(project):
    def essentials(page):
        images = {size: (i["path"], i["version"]) for size, i in page["images"].items()}
        return page["number"], page["slug"], page["turn"], images

    ingest.build(project)
    documents = json.loads((RELEASED / "catalogue.json").read_bytes())["documents"]
    released = [page for document in documents for page in document["pages"]]
    assert list(map(essentials, catalogued(project))) == list(map(essentials, released))
    lock = (project / "editorial.lock").read_text()
    assert "# format 2" in lock
    assert '"0003.jpg",1,1,["exclude 3","text 3"]' in lock


@pytest.mark.parametrize("migrated", [False, True])
def test_the_released_lock_still_guards(project, migrated):
    if migrated:
        ingest.build(project)
    save(project, "brief/0000.jpg", page())
    with pytest.raises(EditorialError, match=r"`exclude 3` was written for 0003\.jpg"):
        ingest.build(project)


def test_the_released_lock_cannot_vouch_for_a_pdf_that_was_saved_since(project):
    with (project / "raw/ledger.pdf").open("ab") as file:
        file.write(b"\n")
    with pytest.raises(EditorialError, match=r"`exclude 2` withheld ledger\.pdf#2"):
        ingest.build(project)
