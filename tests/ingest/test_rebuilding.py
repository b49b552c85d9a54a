import os
import random
import shutil

import pytest

import editorial
import ingest
from tests.ingest.archives import (
    blank,
    catalogued,
    configure,
    contents,
    dates,
    difference,
    needing,
    page,
    published,
    reel,
    rewritten,
    run,
    save,
)
from tests.ingest.pdfs import jpeg_object, sheet, write_pdf


@pytest.fixture
def built(tmp_path):
    """A sideways reel, built once. The vote overrules its blank last page."""
    reel(tmp_path, turns=[90] * 4)
    save(tmp_path, "reel/0005.jpg", needing(90, blank()))
    assert ingest.build(tmp_path).pages[4].turn == 90
    return tmp_path


def images_written_by_a_build(project):
    before = dates(project / "site")
    report = ingest.build(project)
    return report, {path for path in rewritten(project / "site", before) if path.endswith(".jpg")}


def clean_build(project, scratch, **options):
    shutil.rmtree(scratch, ignore_errors=True)
    shutil.copytree(project, scratch, ignore=shutil.ignore_patterns("site", "report", ".ingest"))
    ingest.build(scratch, **options)
    return contents(scratch / "site")


def test_a_second_build_writes_nothing(built):
    before = dates(built / "site"), dates(built / "report")
    assert ingest.build(built).summary.pages_read == 0
    assert (dates(built / "site"), dates(built / "report")) == before


def test_touching_every_file_reads_and_writes_nothing(built):
    for path in built.rglob("*"):
        os.utime(path)
    before = dates(built / "site")
    assert ingest.build(built).summary.pages_read == 0
    assert dates(built / "site") == before


def test_losing_the_cache_encodes_nothing_even_where_the_vote_overruled_a_page(built):
    shutil.rmtree(built / ".ingest")
    before = dates(built / "site")
    summary = ingest.build(built).summary
    assert (summary.pages_read, summary.pages_encoded) == (5, 0)
    assert dates(built / "site") == before


def test_a_pin_rewrites_that_pages_three_images_and_reads_none(built):
    configure(built, '[documents.reel.pins]\n"0002.jpg" = 0\n"0003.jpg" = 90')
    report, images = images_written_by_a_build(built)
    assert images == set(report.pages[1].images.values())
    assert report.summary.pages_read == 0
    for size, listed in catalogued(built)[1]["images"].items():
        image = published(built, report.pages[1], size)
        assert image.size == (listed["width"], listed["height"])
        assert image.width > image.height


def test_inserting_a_scan_encodes_only_that_scan(built):
    save(built, "reel/0000.jpg", needing(90, page(9)))
    report, images = images_written_by_a_build(built)
    assert images == set(report.pages[0].images.values())


def test_renumbering_the_files_encodes_nothing(built):
    for number in range(5, 0, -1):
        (built / f"raw/reel/{number:04}.jpg").rename(built / f"raw/reel/{number + 1:04}.jpg")
    report = ingest.build(built)
    assert (report.summary.pages_read, report.summary.pages_encoded) == (0, 0)
    assert difference(published(built, report.pages[1]), page(2)) < 2


def test_a_new_title_or_base_url_writes_no_image(built):
    configure(built, '[site]\ntitle = "New"\nbase_url = "https://example.org/a/"')
    report, images = images_written_by_a_build(built)
    assert report.summary.files_written and not images


def test_a_new_recipe_encodes_every_page_and_reads_none(built):
    configure(built, "[build]\nquality = 60\nsizes = {large = 500, medium = 400}")
    summary = ingest.build(built).summary
    assert (summary.pages_read, summary.pages_encoded) == (0, 5)


def test_a_scan_replaced_by_one_of_the_same_size_and_date_is_rebuilt(tmp_path):
    path = save(tmp_path, "a.bmp", page(1))
    ingest.build(tmp_path)
    stat = path.stat()
    save(tmp_path, "a.bmp", page(2))
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert difference(published(tmp_path, ingest.build(tmp_path).pages[0]), page(2)) < 2


@pytest.mark.parametrize("lost", [[], [".ingest"], [".ingest", "site/ingest-files.txt"]], ids=str)
def test_what_is_deleted_excluded_or_withheld_leaves_and_nothing_else(
    built, tmp_path_factory, lost
):
    reel(built, "private/letters", first_seed=20)
    (built / "raw/private/letters/transcript.txt").write_text("[page 1]\nconfidential")
    ingest.build(built)
    theirs = {"CNAME": b"example.org", ".git/HEAD": b"ref", "images/reel/logo.jpg": b"logo"}
    for path, data in theirs.items():
        (built / "site" / path).parent.mkdir(exist_ok=True)
        (built / "site" / path).write_bytes(data)
    for path in (built / name for name in lost):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    (built / "raw/reel/0001.jpg").unlink()
    configure(built, '[documents]\nprivate.publish = false\nreel.exclude = ["0002.jpg"]')
    assert ingest.build(built).withheld == ("private/letters",)
    assert contents(built / "site") == clean_build(built, tmp_path_factory.mktemp("clean")) | theirs
    assert [page["source"] for page in catalogued(built)] == [f"reel/000{n}.jpg" for n in (3, 4, 5)]
    assert not list((built / "site").rglob("*private*"))


def test_a_pin_by_number_that_shifts_stops_the_build_until_it_is_accepted(built):
    configure(built, "[documents.reel.pins]\n2 = 0")
    ingest.build(built)
    save(built, "reel/0000.jpg", page(9))
    before = contents(built / "site")
    with pytest.raises(editorial.EditorialError, match=r"(?s)0002\.jpg.*--accept-order") as error:
        ingest.build(built)
    assert "(page 3)" in str(error.value)
    assert contents(built / "site") == before
    assert run("build", built, "--accept-order").returncode == 0
    assert [p.source for p in ingest.build(built).pages if p.basis == "pin"] == ["reel/0001.jpg"]


def test_a_dry_run_says_what_and_why_and_writes_nothing(built):
    assert run("build", built, "--dry-run").stdout == "Nothing would be redone.\n"
    configure(built, '[documents.reel.pins]\n"0002.jpg" = 0')
    save(built, "reel/0003.jpg", page(7))
    (built / "raw/reel/0005.jpg").unlink()
    before = dates(built)
    said = run("build", built, "--dry-run").stdout
    assert "Would encode reel/0002.jpg: its turn changes from 90 to 0 (pinned)" in said
    assert "Would read and encode reel/0003.jpg: the scan has changed" in said
    assert "Would remove reel/0005.jpg: the scan is gone" in said
    assert dates(built) == before


def edit_at_random(project, chance):
    scans = sorted((project / "raw/reel").glob("*.jpg"))
    site_files = sorted(path for path in (project / "site").rglob("*.*") if path.is_file())
    name = f"reel/{chance.randrange(9):04}.jpg"
    match chance.randrange(9):
        case 0 | 1:
            image = chance.choice([blank(), page(chance.randrange(4))])
            save(project, name, needing(chance.choice([0, 90, 90, 180]), image))
        case 2 if len(scans) > 1:
            chance.choice(scans).unlink()
        case 3:
            chance.choice(scans).replace(project / "raw" / name)
        case 4:
            images = [
                needing(chance.choice([0, 180]), page(n)) for n in range(chance.randint(1, 3))
            ]
            write_pdf(project / "raw/book.pdf", [sheet(jpeg_object(image)) for image in images])
        case 5:
            shutil.rmtree(project / ".ingest", ignore_errors=True)
        case 6 if site_files:
            chance.choice(site_files).unlink()
        case 7 if site_files:
            chance.choice(site_files).write_bytes(b"damaged")
        case 8:
            (project / "raw/reel/transcript.txt").write_text(f"[page 1]\nword{chance.random()}")


def configure_at_random(project, chance):
    names = sorted(path.name for path in (project / "raw/reel").glob("*.jpg"))

    def rarely():
        return str(chance.random() < 0.2).lower()

    configure(
        project,
        f"""
        site = {{ tiles = {rarely()}, base_url = "https://example.org/{rarely()}" }}
        build = {{ quality = {chance.choice([82, 82, 70])}, drop_blank = {rarely()} }}
        [documents.reel]
        publish = {str(chance.random() < 0.9).lower()}
        exclude = {chance.sample(names, chance.randrange(2))}
        pins = {{ "{chance.choice(names)}" = {chance.choice([0, 90, 180, 270])} }}
        """,
    )


@pytest.mark.parametrize("seed", range(6))
def test_any_edits_and_builds_end_in_the_bytes_of_a_clean_build(built, tmp_path_factory, seed):
    chance = random.Random(seed)
    for _ in range(4):
        for _ in range(chance.randint(1, 4)):
            edit_at_random(built, chance)
        configure_at_random(built, chance)
        assert not ingest.build(built, jobs=2, accept_order=True).failures
    assert contents(built / "site") == clean_build(built, tmp_path_factory.mktemp("clean"), jobs=1)
