import json
import shutil

import numpy as np
import onnx
import pytest
from click.testing import CliRunner
from PIL import ImageOps

import orientation
from ingest.cli import main
from orientation.detector import load
from tests.ingest.archives import blank, configure, contents, needing, page, reel, save

PINNED = "[documents.a]\nturn = 90\n[documents.b]\nturn = 0\n"


def ingest(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def foreign(seed):
    """Mirror writing stands in for a script that the shipped model does not know."""
    return ImageOps.mirror(page(seed))


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """An archive with two pinned documents and a third that is not, and what training printed."""
    project = tmp_path_factory.mktemp("archive")
    for number, (document, turn) in enumerate([("a", 90), ("b", 0)] * 8 + [("c", 270)] * 6):
        save(project, f"{document}/{number}.jpg", needing(turn, foreign(number)))
    save(project, "b/blank.jpg", blank())
    configure(project, PINNED)
    return project, ingest("train", project)


def test_training_prints_before_and_after_and_saves_plain_data_in_the_project(trained):
    project, result = trained
    assert result.exit_code == 0
    assert "16 pinned pages with writing in 2 documents" in result.stdout
    [not_sure] = [line for line in result.stdout.splitlines() if line.startswith("Not sure")]
    before, after = map(int, not_sure.split()[-2:])
    assert after < before == 16
    assert set(contents(project / "model")) == {"model.json", "fusion.npz", "network.onnx"}


def test_the_next_build_rights_a_document_that_the_shipped_model_could_not(trained):
    project, _ = trained
    assert not orientation.detect(foreign(17)).sure
    assert ingest("build", project).exit_code == 0
    pages = json.loads(ingest("report", project, "--json").stdout)["pages"]
    assert {(p["turn"], p["unsure"]) for p in pages if p["document"] == "c"} == {(270, False)}


def test_a_refitted_model_still_reads_ordinary_pages_and_blank_leaves(trained):
    model = trained[0] / "model"
    reading = orientation.detect(needing(180, page(40)), model=model)
    assert (reading.turn, reading.state) == (180, "sure")
    assert orientation.detect(blank(), model=model).state == "no writing"


def test_a_model_that_is_no_better_is_not_saved(tmp_path):
    reel(tmp_path, "a", [90] * 5)
    reel(tmp_path, "b", [0] * 5, first_seed=5)
    configure(tmp_path, PINNED)
    assert "the old one stays" in ingest("train", tmp_path).stdout
    assert not (tmp_path / "model").exists()


def test_a_page_model_is_kept_with_the_model_which_replaces_a_damaged_one(trained, tmp_path):
    project = shutil.copytree(trained[0], tmp_path / "archive")
    (project / "model/fusion.npz").write_bytes(b"cut")
    weights = np.random.default_rng(0).normal(size=(3, 4)).ravel().tolist()
    classifier = onnx.parser.parse_model(f"""
        <ir_version: 8, opset_import: ["" : 17]>
        page (float[1, 3, 224, 224] x) => (float[1, 4] y)
        <float[3, 4] w = {{{str(weights)[1:-1]}}}> {{
            m = ReduceMean <axes = [2, 3], keepdims = 0> (x)
            z = MatMul(m, w)
            y = Softmax(z)
        }}""")
    onnx.save(classifier, tmp_path / "page.onnx")
    assert "Saved" in ingest("train", project, "--page-model", tmp_path / "page.onnx").stdout
    (tmp_path / "page.onnx").unlink()
    assert orientation.detect(needing(90, foreign(50)), model=project / "model").turn == 90


def test_a_file_that_is_no_page_model_is_refused(tmp_path):
    (tmp_path / "notes.onnx").write_text("not a model")
    result = ingest("train", tmp_path, "--page-model", tmp_path / "notes.onnx")
    assert result.exit_code == 2
    assert "notes.onnx cannot be used as a page model" in result.stderr


def test_too_few_pins_are_refused_with_the_remedy(tmp_path):
    reel(tmp_path, "a", [90] * 12)
    configure(tmp_path, "[documents.a]\nturn = 90\n")
    result = ingest("train", tmp_path)
    assert result.exit_code == 2
    assert "has 12 from 1" in result.stderr
    assert {path.name for path in tmp_path.iterdir()} == {"raw", "editorial.toml"}


def test_a_refitted_model_always_hears_the_voters_that_it_was_taught(trained):
    assert load().fusion.trusts_network
    assert not load(trained[0] / "model").fusion.trusts_network
