import base64
import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import pytest
from PIL import Image

from orientation import ModelError, detect, model_id, models
from orientation.fusion import Fusion, Thresholds
from orientation.network import PICTURE
from tests.orientation.pages import needing, printed

REFERENCE = Path(__file__).with_name("reference")
READINGS = json.loads((REFERENCE / "readings.json").read_bytes())


@pytest.fixture
def refitted(tmp_path):
    for name in (models.NETWORK, models.FUSION):
        shutil.copy(models.SHIPPED / name, tmp_path)
    models.seal(tmp_path)
    return tmp_path


@pytest.mark.parametrize("name", READINGS)
def test_the_shipped_model_reads_the_reference_pages_as_recorded(name):
    with Image.open(REFERENCE / name) as image:
        reading = detect(image)
    turn, state, score = READINGS[name]
    assert (reading.turn, reading.state) == (turn, state)
    assert reading.score == pytest.approx(score, abs=0.01)


def test_the_shipped_model_is_whole_and_under_five_megabytes():
    models.verify(models.SHIPPED)
    assert sum(file.stat().st_size for file in models.SHIPPED.iterdir()) < 5e6


def test_real_frames_are_surely_upright(shared):
    for frame in sorted((shared / "frames").glob("*.jpg")):
        with Image.open(frame) as image:
            image.thumbnail((2400, 2400))
            reading = detect(image)
        assert (reading.turn, reading.state) == (0, "sure"), frame.name


def test_a_model_refitted_in_place_is_loaded_again_under_a_new_id(refitted):
    before = model_id(refitted)
    assert detect(printed(), model=refitted).sure
    fusion = Fusion.load(refitted / models.FUSION)
    replace(fusion, thresholds=Thresholds(1, 1, 1)).save(refitted / models.FUSION)
    models.seal(refitted)
    assert model_id(refitted) != before
    assert detect(printed(), model=refitted).state == "weak"


def test_a_model_of_the_first_format_still_reads_pages(refitted):
    """Its network has no finder and no answer for pictures."""
    network = onnx.load(refitted / models.NETWORK)
    del network.metadata_props[:]
    [output] = network.graph.output
    width = output.type.tensor_type.shape.dim[1]
    kept = np.delete(np.arange(width.dim_value), PICTURE)
    network.graph.initializer.append(onnx.numpy_helper.from_array(kept, "kept"))
    network.graph.node.append(onnx.helper.make_node("Gather", [output.name, "kept"], ["a"], axis=1))
    output.name, width.dim_value = "a", len(kept)
    onnx.save(network, refitted / models.NETWORK)
    models.seal(refitted)
    manifest = json.loads((refitted / models.MANIFEST).read_bytes()) | {"format": 1}
    (refitted / models.MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")

    page = needing(90, printed())
    assert detect(page, model=refitted) == detect(page)
    assert "mirrored" in detect(page[:, ::-1], model=refitted).doubt
    assert detect(np.full((900, 700), 200, np.uint8), model=refitted).state == "no writing"


def test_no_product_of_the_shipped_network_can_overflow_on_an_older_processor():
    """Without VNNI, two products of a byte and a weight are added in sixteen bits."""
    network = onnx.load(models.SHIPPED / models.NETWORK)
    finder = onnx.load_from_string(base64.b64decode(network.metadata_props[0].value))
    for model in (network, finder):
        arrays = map(onnx.numpy_helper.to_array, model.graph.initializer)
        heaviest = max(
            np.abs(array.astype(int)).max() for array in arrays if array.dtype == np.int8
        )
        assert 2 * 255 * heaviest < 2**15


def test_a_checkout_with_windows_line_ends_keeps_its_id(refitted):
    before, manifest = model_id(refitted), refitted / models.MANIFEST
    manifest.write_bytes(manifest.read_bytes().replace(b"\n", b"\r\n"))
    assert model_id(refitted) == before


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (models.FUSION, b"version https://git-lfs", "fusion.npz is damaged"),
        (models.FUSION, None, "fusion.npz cannot be read"),
        (models.MANIFEST, None, "model.json cannot be read"),
        (models.MANIFEST, b"<<<<<<< HEAD", "model.json is damaged"),
        (models.MANIFEST, b"[]", "model.json is damaged"),
        (models.MANIFEST, b'{"format": 3, "digests": {}}', "a newer version"),
        (models.NETWORK, b"cut", "network.onnx is damaged"),
        (models.PAGE_MODEL, b"stray", "page-model.onnx is damaged"),
    ],
)
def test_a_damaged_model_is_refused_with_its_cause_and_remedy(refitted, name, content, cause):
    if content is None:
        (refitted / name).unlink()
    else:
        (refitted / name).write_bytes(content)
    for use in (model_id, lambda folder: detect(printed(), model=folder)):
        with pytest.raises(ModelError, match=f"{cause}.*ingest train"):
            use(refitted)
