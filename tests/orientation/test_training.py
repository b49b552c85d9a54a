import importlib.util
import json
import subprocess
import sys
from dataclasses import astuple

import numpy as np
import pytest
from PIL import Image, ImageFont
from sklearn.ensemble import ExtraTreesClassifier

from orientation import detect, models
from orientation.network import Network
from orientation.training import fit_fusion
from orientation.training.corpus import CHECK, corpus_pages
from tests.orientation.pages import TEXT, printed


def test_flat_trees_score_as_scikit_learn_does():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(80, 4, 3)).astype(np.float32)
    labels = rows[..., 0] + rng.normal(size=(80, 4)) > 0
    trees = fit_fusion.fit_trees(fit_fusion.Examples(rows, labels), monotone=False)
    forest = ExtraTreesClassifier(
        fit_fusion.TREES, min_samples_leaf=5, max_features=1.0, random_state=fit_fusion.SEED
    ).fit(rows.reshape(-1, 3), labels.ravel())
    unseen = rng.normal(size=(50, 3))
    assert trees(unseen) == pytest.approx(forest.predict_proba(unseen)[:, 1], abs=1e-5)


def test_no_threshold_lets_a_wrong_whole_page_through():
    mistakes = np.concatenate([np.linspace(0.9, 0.71, 20), np.zeros(2980)])
    whole = np.arange(3000) >= 9
    thresholds = fit_fusion.fit_thresholds(mistakes, whole)
    assert astuple(thresholds) == pytest.approx((0.81, 0.84, 0.87))


@pytest.fixture
def corpus(tmp_path):
    rows = ["file,collection,split,content,script"]
    for seed in range(8):
        Image.fromarray(printed(seed, (400, 300), 16)).save(tmp_path / f"{seed}.png")
        rows.append(f"{seed}.png,box-{seed // 2},{'fit' if seed < 6 else 'check'},writing,Latin")
    (tmp_path / "pages.csv").write_text("\n".join(rows), encoding="utf-8")
    return tmp_path


def test_a_collection_lies_in_one_fold_and_check_in_none(corpus):
    assert [page.fold for page in corpus_pages(corpus)] == [0, 0, 1, 1, 2, 2, CHECK, CHECK]


def test_further_material_moves_no_page_and_joins_the_collection_it_came_from(corpus):
    material = corpus / "material"
    material.mkdir()
    rows = [
        "file,collection,split,kind,script,traits,has_a_way_up",
        "a.png,leaves-box-2,fit,blank,,,no",
        "b.png,atlas,fit,map,Latin,,yes",
        "c.png,album,check,picture,Latin,border caption,yes",
    ]
    (material / "pages.csv").write_text("\n".join(rows), encoding="utf-8")
    *earlier, leaf, chart, photograph = corpus_pages(corpus, material)
    assert earlier == corpus_pages(corpus)
    assert (leaf.content, leaf.fold) == ("none", 2)
    assert (chart.content, chart.kind) == ("writing", "map")
    assert (photograph.content, photograph.captioned, photograph.fold) == ("picture", True, CHECK)


@pytest.mark.skipif(
    not all(map(importlib.util.find_spec, ["torch", "skimage"])), reason="needs the train extra"
)
def test_the_training_command_makes_a_model_that_reads_pages(corpus, tmp_path):
    work, out = tmp_path / "work", tmp_path / "out"
    (work / "fonts").mkdir(parents=True)
    (work / "fonts/sans.ttf").write_bytes(ImageFont.load_default(10).font_bytes)
    face = {"file": "sans.ttf", "family": "Aileron", "lacks": "ſ", "weight": 1}
    scripts = ["Latin", "Hebrew", "Greek", "Bengali", "Chinese"]
    faces = [face | {"script": script, "fold": fold} for script in scripts for fold in range(3)]
    index = {"faces": faces, "texts": {s: [TEXT] for s in scripts}, "music": ["sans.ttf"]}
    (work / "fonts/index.json").write_text(json.dumps(index), encoding="utf-8")
    command = [sys.executable, "-m", "orientation.training", work, corpus, "--out", out]

    sizes = ["--sheets=150", "--steps=1", "--batch=192", "--lessons=64"]
    subprocess.run([*command, "--stage=tiles", "--stage=networks", *sizes], check=True)
    first = (work / "floats.onnx").read_bytes()
    further = ["--start", work, "--stage=networks", "--stage=finders"]
    subprocess.run([*command, *further, *sizes], check=True)
    assert (work / "floats.onnx").read_bytes() != first
    networks = list(work.rglob(models.NETWORK))
    assert len({network.read_bytes() for network in networks}) == 4
    assert all(Network(network).finder for network in networks)

    # One step learns nothing, so the fusion is fitted over the shipped network.
    for network in networks:
        network.write_bytes((models.SHIPPED / models.NETWORK).read_bytes())
    subprocess.run([*command, "--stage=fusion", "--pages=3"], check=True)
    assert detect(np.rot90(printed(9)), model=out).turn == 90
