"""The handlist, labels and slugs, from the files that an editor saves to the catalogue."""

import json
import shutil

import pytest

import ingest
from editorial import EditorialError
from tests.ingest.archives import blank, catalogued, configure, contents, page, reel, save
from tests.ingest.secrets import WORD, leaks, secret

HEADER = "document,pages,title,publish,Donor\n"


def documents(project):
    ingest.build(project)
    listed = json.loads((project / "site/catalogue.json").read_bytes())["documents"]
    return {document["id"]: document for document in listed}


@pytest.fixture
def listed(tmp_path):
    reel(tmp_path)
    save(tmp_path, "reel/0002.jpg", secret())
    save(tmp_path, "sealed/1.jpg", secret(78))
    rows = (
        f"reel,,Letters,,{WORD}\nreel,1-2,First,,\nreel,2,{WORD},no,\nsealed,,{WORD},no,\nlost,,,,"
    )
    (tmp_path / "metadata.csv").write_text(HEADER + rows)
    return tmp_path


def test_only_what_the_handlist_publishes_reaches_the_site(listed):
    [reel] = documents(listed).values()
    assert (reel["title"], [(p["title"], p["numbers"]) for p in reel["parts"]]) == (
        "Letters",
        [("First", [1])],
    )
    assert not leaks(listed)
    [note] = ingest.build(listed).notes
    assert (note.source, note.note[:17]) == ("metadata.csv", "row 6 is not used")
    configure(listed, 'site.fields = ["Donor"]')
    assert documents(listed)["reel"]["fields"] == {"Donor": WORD}


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("other.csv", None, "there is no metadata.csv"),
        ("metadata.csv.txt", None, "metadata.csv.txt would be ignored"),
        ("raw/metadata.csv", None, "raw.metadata.csv would be ignored"),
        ("metadata.csv", "", 'no column headed "document"'),
        ("metadata.csv", HEADER + "reel,2,,no,", '"sealed": `publish = false for sealed'),
        ("metadata.csv", HEADER + "reel,,A,,\nsealed,,,no,", '"reel": `exclude 2'),
        ("metadata.csv", "document,title\nreel,A\nsealed,B", 'no column headed "publish"'),
    ],
)
def test_a_handlist_that_is_lost_misnamed_or_cut_down_releases_nothing(listed, name, text, said):
    ingest.build(listed)
    before, path = contents(listed / "site"), (listed / "metadata.csv").rename(listed / name)
    if text is not None:
        path.write_text(text)
    with pytest.raises(EditorialError, match=said):
        ingest.build(listed)
    assert contents(listed / "site") == before


def test_the_lock_guards_what_the_handlist_withholds_until_a_row_releases_it(listed):
    ingest.build(listed)
    inserted = save(listed, "reel/0000.jpg", page(9))
    with pytest.raises(EditorialError, match=r"`exclude 2 \(handlist\)` was written for 0002.jpg"):
        ingest.build(listed)
    inserted.unlink()
    save(listed, "sealed/2.jpg", page(8))
    (listed / "raw/sealed/1.jpg").rename(listed / "raw/reel/0009.jpg")
    with pytest.raises(EditorialError, match=r"which is now reel/0009\.jpg"):
        ingest.build(listed)
    (listed / "metadata.csv").write_text(HEADER + "reel,2,,yes,\nsealed,,,yes,")
    assert len(ingest.build(listed).pages) == 5


@pytest.mark.parametrize(("withholding", "other"), [("box", "box/file"), ("box/file", "box")])
def test_the_row_of_a_folder_and_that_of_its_document_do_not_stand_in_for_each_other(
    tmp_path, withholding, other
):
    reel(tmp_path, turns=[0])
    save(tmp_path, "box/file/1.jpg", secret())
    (tmp_path / "metadata.csv").write_text(f"{HEADER}{other},,A,,\n{withholding},,,no,")
    ingest.build(tmp_path)
    (tmp_path / "metadata.csv").write_text(f"{HEADER}{other},,A,,")
    with pytest.raises(EditorialError, match="no longer has the rows"):
        ingest.build(tmp_path)
    assert not leaks(tmp_path)


def test_a_renamed_document_keeps_its_former_addresses(tmp_path):
    save(tmp_path, "a/1.jpg", blank((60, 80)))
    for slug in ("first", "second"):
        configure(tmp_path, f'documents.a.slug = "{slug}"')
        ingest.build(tmp_path)
    (tmp_path / "raw/a").rename(tmp_path / "raw/b")
    configure(tmp_path, 'documents.b.slug = "second"')
    for _ in range(2):
        assert documents(tmp_path)["b"]["former_slugs"] == ["a", "b", "first"]


def test_labels_count_excluded_pages_and_both_halves_of_a_spread(tmp_path):
    for number in range(1, 6):
        save(tmp_path, f"book/{number}.jpg", blank((120, 80 + number)))
    labels = '{"1-2" = "i", 1 = "Cover", "3-5" = "1r"}'
    configure(tmp_path, f"documents.book = {{exclude = 4, cuts.5 = 0.5, labels = {labels}}}")
    ingest.build(tmp_path)
    assert [page["label"] for page in catalogued(tmp_path)] == ["Cover", "ii", "1r", "2r", "2v"]


def test_every_address_that_a_document_has_had_is_kept_even_in_a_fresh_checkout(tmp_path):
    save(tmp_path, "a/1.jpg", blank((60, 80)))
    save(tmp_path, "b/1.jpg", blank((60, 81)))

    def slugs(text):
        configure(tmp_path, text)
        for folder in ("site", ".ingest"):
            shutil.rmtree(tmp_path / folder, ignore_errors=True)
        own = documents(tmp_path)["a"]
        assert own["pages"][0]["images"]["large"]["path"] == "images/a/1.large.jpg"
        return own["slug"], *own["former_slugs"]

    assert slugs('documents.a.slug = "first"') == ("first", "a")
    assert slugs('documents.a.slug = "second"') == ("second", "a", "first")
    assert slugs("") == ("a", "first", "second")
    assert slugs('documents.b.slug = "first"') == ("a", "second")
    with pytest.raises(ingest.IngestError, match='is the address of "a" already'):
        slugs('documents.b.slug = "a"')
    with pytest.raises(EditorialError, match="cannot be an address"):
        slugs('documents.b.slug = "../Reel 1"')
