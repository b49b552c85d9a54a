"""The document is the unit of work: it knows its inputs, and a change costs only its own."""

import dataclasses
import json
import os
import time

import pytest

import ingest
from editorial import settings
from ingest.derivatives.treatment import Recipe, Treatment
from ingest.document import plan
from tests.ingest.archives import blank, configure, contents, page, reel, run, save


@pytest.fixture
def built(tmp_path):
    for seed, name in enumerate(("a", "b", "c")):
        reel(tmp_path, name, turns=[0], first_seed=seed)
        (tmp_path / f"raw/{name}/transcript.txt").write_text(f"[page 1] words of {name}")
    settled(tmp_path)
    return tmp_path


def settled(project):
    time.sleep(0.02)  # A file written within a tick of the clock is never trusted.
    return ingest.build(project)


@pytest.fixture
def planned(monkeypatch):
    names, gather = [], plan.gather_texts

    def noting(pictures, transcripts):
        names.append(pictures.document.id)
        return gather(pictures, transcripts)

    monkeypatch.setattr(plan, "gather_texts", noting)
    return names


@pytest.mark.parametrize(
    "change",
    [
        lambda project: configure(project, "documents.b.pins.1 = 90"),
        lambda project: configure(project, 'documents.b.shelfmark = "HC 1"'),
        lambda project: (project / "raw/b/transcript.txt").write_text("other words"),
        lambda project: save(project, "b/0002.jpg", page(9)),
        lambda project: (project / "site/images/b/0001.thumb.jpg").unlink(),
    ],
    ids=["pin", "metadata", "transcript", "scan", "lost image"],
)
def test_a_change_plans_one_document_once(built, planned, change):
    change(built)
    for _ in range(2):
        assert len(settled(built).documents) == 3
    assert planned == ["b"]


def test_a_standing_failure_is_tried_again_and_costs_only_its_document(built, planned):
    (built / "raw/b/0002.jpg").touch()
    assert [len(settled(built).failures) for _ in range(2)] == [1, 1]
    assert planned == ["b", "b"]


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_an_edit_under_linked_assets_is_noticed(built):
    (built / "look").mkdir()
    (built / "templates").mkdir()
    (built / "templates/assets").symlink_to(built / "look")
    for css in ("a {}", "b {}"):
        (built / "look/custom.css").write_text(css)
        settled(built)
        assert (built / "site/assets/custom.css").read_text() == css


def test_a_new_file_where_a_named_transcript_is_looked_for_first_is_noticed(built):
    configure(built, 'documents.b.transcript = "text.txt"')
    for folder in ("raw/b", "."):
        (built / folder / "text.txt").write_text(f"lying in {folder}<")
        settled(built)
        assert f"lying in {folder}&lt;" in (built / "site/documents/b/0001.html").read_text()


@pytest.mark.parametrize("field", dataclasses.fields(Treatment), ids=lambda field: field.name)
def test_every_part_of_a_treatment_is_in_the_cache_key_and_the_jpeg_comment(field):
    recipe = Recipe({"large": 900}, 82, 2400, tiles=False, drop_blank=False)
    plain, treated = Treatment(), Treatment(**{field.name: 0.25})
    assert str(plain) != str(treated)
    assert recipe.comment("0", 0, 1, plain) != recipe.comment("0", 0, 1, treated)


def test_a_new_field_of_metadata_needs_only_its_name_and_its_word(tmp_path, monkeypatch):
    fields = (*settings.METADATA, "scan")  # Any word that the theme already has.
    monkeypatch.setattr("editorial.documents.METADATA", fields)
    monkeypatch.setitem(settings._DOCUMENT, "scan", str)
    save(tmp_path, "a/1.png", blank())
    configure(tmp_path, 'site.base_url = "https://example.org"\ndocuments.a.scan = "by daylight"')
    ingest.build(tmp_path)
    showing = {path for path, data in contents(tmp_path / "site").items() if b"daylight" in data}
    assert showing >= {"catalogue.json", "documents/a/1.png.html", "iiif/a/manifest.json"}


@pytest.mark.parametrize(
    ("text", "action", "why"),
    [
        ("build.quality = 60", "encode", "its quality changes from 82 to 60"),
        ("site.tiles = true", "encode", "its tiles changes from false to true"),
        ("documents.a.skews.1 = 1.5", "encode", "its skew changes from none to 1.5"),
        ('build.profile = "balanced"', "read", "its profile changes from conservative to balanced"),
        ('documents.a.title = "New"', "write", "the settings or pins changed"),
    ],
)
def test_a_dry_run_names_the_very_input_that_changed(built, text, action, why):
    configure(built, text)
    first = json.loads(run("build", built, "--dry-run", "--json").stdout)[0]
    assert (first["action"], first["why"]) == (action, why)


def test_a_dry_run_names_the_files_that_the_build_then_writes(built):
    (built / "raw/b/transcript.txt").write_text("[page 1] other words")
    (built / "site/documents/c/index.html").unlink()
    steps = json.loads(run("build", built, "--dry-run", "--json").stdout)
    assert [(step["subject"], step["why"]) for step in steps[:3]] == [
        ("texts/b/0001.json", "the transcripts changed"),
        ("documents/b/0001.html", "the transcripts changed"),
        ("documents/c/index.html", "it is missing or was altered"),
    ]
    assert [step["subject"][:7] for step in steps[3:]] == ["search/"]
