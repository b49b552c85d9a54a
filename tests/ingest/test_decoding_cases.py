"""The files in `cases/` that were drawn after public bug reports."""

import csv

import pytest
from PIL import Image

from ingest.errors import WouldMislead
from tests.ingest.archives import difference
from tests.ingest.test_decoding_images import shown


def test_every_reported_case_gives_its_right_result(shared):
    with (shared / "cases/cases.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["right result"] != "not turned"]
    assert rows
    for row in rows:
        path, result = shared / "cases" / row["file"], row["right result"].partition(",")[0]
        if result == "the scan fails":
            with pytest.raises(WouldMislead, match="part of the picture is missing"):
                shown(path)
            continue
        with Image.open(shared / "cases" / result) as right:
            found = shown(path)
            assert found.height >= right.height, path.name
            assert difference(found.resize(right.size), right) < 2, path.name
