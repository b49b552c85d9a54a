"""What is withheld stays withheld, however the scans are renumbered, rescanned or saved again."""

import os
import random
import shutil

import pytest
from PIL import Image

import ingest
from editorial import EditorialError
from tests.ingest.archives import catalogued, configure, contents, page, reel, run, save
from tests.ingest.secrets import WORD, leaks, rescanned, save_pdf, secret

A, B, C, NEW = (page(seed) for seed in (1, 2, 3, 4))


def frames(project, images, document="reel", **options):
    for old in (project / "raw" / document).glob("*.jpg"):
        old.unlink()
    for number, image in enumerate(images, 1):
        save(project, f"{document}/{number:04}.jpg", image, **options)


def stops(project, match):
    before = contents(project / "site"), (project / "editorial.lock").read_bytes()
    with pytest.raises(EditorialError, match=match):
        ingest.build(project)
    assert (contents(project / "site"), (project / "editorial.lock").read_bytes()) == before


def builds(project, **options):
    report = ingest.build(project, **options)
    assert not leaks(project)
    return [page.source for page in report.pages]


def test_the_search_for_leaks_finds_the_picture_and_the_word(tmp_path):
    frames(tmp_path, [rescanned(secret())])
    (tmp_path / "raw/reel/0001.txt").write_text(WORD)
    ingest.build(tmp_path)
    found = leaks(tmp_path)
    assert {"site/images/reel/0001.thumb.jpg", "site/documents/reel/0001.html"} <= set(found)
    assert any(path.startswith("site/search/") for path in found)


@pytest.mark.parametrize("lossy", [False, True])
def test_a_pdf_may_be_saved_again_but_not_in_another_order(tmp_path, lossy):
    def saved(images, edition):
        if lossy:
            save(tmp_path, "book.pdf", images, quality=80 - 10 * edition, resolution=100)
        else:
            path = save_pdf(tmp_path, "book.pdf", images)
            path.write_bytes(path.read_bytes() + b"\n" * edition)

    saved([A, secret(), B], 0)
    configure(tmp_path, "[documents.book]\nexclude = [2]")
    builds(tmp_path)
    saved([A, secret(), B], 1)
    assert builds(tmp_path) == ["book.pdf#1", "book.pdf#3"]
    saved([A, B, secret()], 2)
    stops(tmp_path, r"`exclude 2` was written for book.pdf#2 of 3 pages, which is now book.pdf#3")
    configure(tmp_path, "[documents.book]\nexclude = [3]")
    assert builds(tmp_path) == ["book.pdf#1", "book.pdf#2"]


def test_two_pages_that_differ_by_one_word_cannot_change_places(tmp_path):
    named = A.copy()
    named.paste((230, 20, 200), (300, 400, 322, 412))
    save(tmp_path, "book.pdf", [A, named], quality=90)
    configure(tmp_path, "[documents.book]\nexclude = [2]")
    builds(tmp_path)
    save(tmp_path, "book.pdf", [named, A], quality=70)
    stops(tmp_path, "book.pdf#2")


def test_a_tiff_may_gain_a_page_only_after_the_excluded_one(tmp_path):
    save(tmp_path, "box/album.tif", [A, secret()])
    configure(tmp_path, '[documents.box]\nexclude = ["album.tif#2"]')
    builds(tmp_path)
    save(tmp_path, "box/album.tif", [A, secret(), B])
    assert builds(tmp_path) == ["box/album.tif#1", "box/album.tif#3"]
    save(tmp_path, "box/album.tif", [NEW, A, secret(), B])
    stops(tmp_path, "which is now album.tif#3")


@pytest.mark.parametrize("entry", ['"0002.jpg"', '"0002.jpg-0002.jpg"', "2", '"2-2"'])
@pytest.mark.parametrize("change", ["renamed", "saved again", "rescanned"])
def test_renumbered_files_stop_the_build_even_in_a_fresh_checkout(tmp_path, entry, change):
    frames(tmp_path, [A, secret(), B])
    configure(tmp_path, f"[documents.reel]\nexclude = [{entry}]")
    builds(tmp_path)
    images = [NEW, A, secret(), B]
    if change == "rescanned":
        images = [rescanned(image, (25, 20)) for image in images]
    frames(tmp_path, images, quality=75 if change == "renamed" else 60)
    for folder in (".ingest", "site"):
        stops(tmp_path, "0002.jpg")
        shutil.rmtree(tmp_path / folder)
    stops(tmp_path, "0002.jpg")


def test_a_scan_cannot_be_renamed_out_of_an_excluded_range(tmp_path):
    frames(tmp_path, [A, secret(), B, C])
    configure(tmp_path, '[documents.reel]\nexclude = ["0001.jpg-0003.jpg"]')
    builds(tmp_path)
    (tmp_path / "raw/reel/0002.jpg").rename(tmp_path / "raw/reel/0009.jpg")
    stops(tmp_path, "which is now 0009.jpg")


def test_an_exclusion_is_guarded_while_its_document_is_withheld(tmp_path):
    frames(tmp_path, [A, secret(), B])
    configure(tmp_path, "[documents.reel]\npublish = false\nexclude = [2]")
    builds(tmp_path)
    save(tmp_path, "reel/0000.jpg", NEW)
    assert builds(tmp_path, accept_order=True) == []
    configure(tmp_path, "[documents.reel]\nexclude = [2]")
    stops(tmp_path, r"now 0002.jpg \(page 3\)")


def test_one_of_two_identical_frames_can_be_excluded_and_then_rescanned(tmp_path):
    frames(tmp_path, [A, B, B])
    configure(tmp_path, '[documents.reel]\nexclude = ["0003.jpg"]')
    for third in (B, B, C):
        save(tmp_path, "reel/0003.jpg", third)
        assert builds(tmp_path) == ["reel/0001.jpg", "reel/0002.jpg"]
    shutil.rmtree(tmp_path / "site")
    shutil.rmtree(tmp_path / ".ingest")
    assert builds(tmp_path) == ["reel/0001.jpg", "reel/0002.jpg"]


def test_an_excluded_page_may_be_rescanned_in_its_place(tmp_path):
    frames(tmp_path, [A, secret(), B])
    configure(tmp_path, '[documents.reel]\nexclude = ["0002.jpg"]')
    builds(tmp_path)
    for scan in (rescanned(secret()), secret()):
        save(tmp_path, "reel/0002.jpg", scan)
        assert len(builds(tmp_path)) == 2
    save(tmp_path, "reel/0004.jpg", NEW)
    assert len(builds(tmp_path)) == 3


@pytest.fixture
def sealed(tmp_path):
    frames(tmp_path, [A, B])
    frames(tmp_path, [C, secret()], "sealed/file")
    frames(tmp_path, [page(5)], "sealed/other")
    configure(tmp_path, "[documents.sealed]\npublish = false")
    builds(tmp_path)
    return tmp_path


@pytest.mark.parametrize("builds_between", [False, True])
def test_a_scan_cannot_be_moved_out_of_a_withheld_document_unnoticed(sealed, builds_between):
    (sealed / "raw/sealed/file/0002.jpg").unlink()
    if builds_between:
        builds(sealed)
        save(sealed, "reel/0003.jpg", NEW)
        assert len(builds(sealed)) == 3
    save(sealed, "reel/0004.jpg", secret(), quality=50)
    stops(sealed, "withheld 0002.jpg, which is now reel/0004.jpg")
    assert ingest.build(sealed, accept_order=True).pages[-1].source == "reel/0004.jpg"
    assert not ingest.build(sealed).changes


def test_a_document_cannot_be_moved_out_of_a_withheld_folder_unnoticed(sealed):
    (sealed / "raw/sealed/file").rename(sealed / "raw/sealed/renamed")
    save(sealed, "reel/0003.jpg", NEW)
    builds(sealed)
    (sealed / "raw/sealed/renamed").rename(sealed / "raw/file")
    stops(sealed, "which is now file/0002.jpg")


def test_a_withheld_document_may_be_renumbered_and_released(sealed):
    frames(sealed, [NEW, secret(), C], "sealed/file")
    save(sealed, "reel/0003.jpg", page(9))
    builds(sealed)
    configure(sealed, "[documents.sealed]\npublish = true")
    assert len(ingest.build(sealed).pages) == 7


def test_an_exclusion_stays_guarded_when_its_folder_is_renamed(tmp_path):
    frames(tmp_path, [A, secret(), B])
    configure(tmp_path, "[documents.reel]\nexclude = [2]")
    builds(tmp_path)
    (tmp_path / "raw/reel").rename(tmp_path / "raw/film")
    save(tmp_path, "film/0000.jpg", NEW)
    configure(tmp_path, "[documents.film]\nexclude = [2]")
    stops(tmp_path, '"film": `exclude 2`')


@pytest.mark.parametrize("text", ["transcript.txt", "0002.txt"])
def test_text_cannot_slide_to_another_picture_when_files_are_renumbered(tmp_path, text):
    frames(tmp_path, [A, secret(), B])
    (tmp_path / "raw/reel" / text).write_text(f"[0002.jpg] {WORD}")
    configure(tmp_path, '[documents.reel]\nexclude = ["0002.jpg"]')
    builds(tmp_path)
    frames(tmp_path, [NEW, A, secret(), B])
    configure(tmp_path, '[documents.reel]\nexclude = ["0003.jpg"]')
    stops(tmp_path, "`text 0002.* which is now 0003.jpg")


def test_scans_and_their_own_texts_may_be_renumbered_together(tmp_path):
    for images, words in (([A, B], "ab"), ([NEW, A, B], "nab")):
        frames(tmp_path, images)
        for number, word in enumerate(words, 1):
            (tmp_path / f"raw/reel/{number:04}.txt").write_text(word)
        assert len(builds(tmp_path)) == len(images)


@pytest.mark.parametrize(
    "name", ["Editorial.toml", "editorial.toml.txt", "editorial.tml", "raw/editorial.toml"]
)
def test_a_misnamed_or_misplaced_file_stops_the_first_build(tmp_path, name):
    reel(tmp_path)
    (tmp_path / name).write_text("[documents.reel]\npublish = false")
    stopped = run("build", tmp_path)
    assert (stopped.returncode, f"{name} would be ignored" in stopped.stderr) == (2, True)
    assert not (tmp_path / "site").exists()


def test_a_second_file_saved_by_notepad_stops_the_build_but_a_backup_does_not(sealed):
    shutil.copy(sealed / "editorial.toml", sealed / "editorial.toml.bak")
    builds(sealed)
    shutil.copy(sealed / "editorial.toml", sealed / "editorial.toml.txt")
    stops(sealed, "editorial.toml.txt would be ignored")


@pytest.mark.parametrize(("left", "cause"), [("", "empty"), ("# x\n", "empty"), (None, "missing")])
def test_an_emptied_or_lost_file_releases_nothing(sealed, left, cause):
    path = sealed / "editorial.toml"
    path.unlink() if left is None else path.write_text(left)
    stops(sealed, f'is {cause}, but it used to withhold pages of "sealed/file"')
    assert run("init", sealed).returncode == 2
    (sealed / "editorial.lock").unlink()
    assert run("build", sealed).returncode == 2
    configure(sealed, "[site]")
    assert len(ingest.build(sealed).pages) == 5


@pytest.mark.parametrize("fault", ["empty", "cut short", "not a scan"])
def test_a_scan_replaced_by_an_unreadable_copy_shows_a_placeholder_at_its_address(tmp_path, fault):
    frames(tmp_path, [A, secret()])
    configure(tmp_path, '[site]\ntiles = true\nbase_url = "https://example.org/"')
    ingest.build(tmp_path)
    addresses = {path for path in contents(tmp_path / "site") if not path.startswith("tiles/")}
    redacted = save(tmp_path, "reel/0002.jpg", B)
    data = {"empty": b"", "cut short": redacted.read_bytes()[:9000], "not a scan": b"x" * 99}
    redacted.write_bytes(data[fault])
    for _ in range(2):
        assert [failure.source for failure in ingest.build(tmp_path).failures] == ["reel/0002.jpg"]
        assert not leaks(tmp_path)
        assert addresses <= contents(tmp_path / "site").keys()
    for listed in catalogued(tmp_path)[1]["images"].values():
        with Image.open(tmp_path / "site" / listed["path"]) as image:
            assert image.size == (listed["width"], listed["height"])
    save(tmp_path, "reel/0002.jpg", B)
    assert len(builds(tmp_path)) == 2


class Shuffler:
    """An archive with one secret, edited at random by someone who never reads editorial.toml."""

    def __init__(self, project, chance):
        self.project, self.chance, self.seeds = project, chance, iter(range(100, 999))
        self.documents = {name: [self.new(), self.new()] for name in ("reel", "album", "book")}
        self.quality = dict.fromkeys(self.documents, 80)
        self.home = chance.choice(list(self.documents))
        self.documents[self.home].insert(1, (secret(), WORD))
        by_name = {"reel": '"0002.jpg"', "album": '"a.tif#2"', "book": '"book.pdf#2"'}[self.home]
        rule = chance.choice(["exclude = [2]", f"exclude = [{by_name}]", "publish = false"])
        site = '[site]\nbase_url = "https://example.org/"'
        configure(project, f"{site}\n[documents.{self.home}]\n{rule}")
        self.write()
        self.transcribe()

    def new(self):
        return page(next(self.seeds)), "ordinary"

    def write(self):
        images = {name: [image for image, _ in own] for name, own in self.documents.items()}
        frames(self.project, images["reel"], quality=self.quality["reel"])
        save(self.project, "album/a.tif", images["album"], description=str(self.quality["album"]))
        save(self.project, "book.pdf", images["book"], quality=self.quality["book"])

    def transcribe(self):
        paths = {"reel": "reel/transcript.txt", "album": "album/a.txt", "book": "book.txt"}
        for name, own in self.documents.items():
            marker = "[{:04}.jpg]" if name == "reel" else "[page {}]"
            lines = (f"{marker.format(number)} {text}" for number, (_, text) in enumerate(own, 1))
            (self.project / "raw" / paths[name]).write_text("\n".join(lines))

    def edit(self):
        chance = self.chance
        name = chance.choice([self.home, *self.documents])
        own, other = self.documents[name], chance.choice(list(self.documents.values()))
        at = chance.randrange(len(own))
        match chance.choice(["insert", "reorder", "rescan", "move", "delete", "save", "lose"]):
            case "insert":
                own.insert(at, self.new())
            case "reorder":
                chance.shuffle(own)
            case "rescan":
                own[at] = rescanned(own[at][0], (chance.randint(-20, 20), 5)), own[at][1]
            case "move" if own[1:]:
                other.insert(chance.randrange(len(other)), own.pop(at))
            case "delete" if own[1:]:
                del own[at]
            case "save":
                self.quality[name] = chance.randint(50, 95)
            case "lose":
                for folder in chance.sample([".ingest", "site"], chance.randint(1, 2)):
                    shutil.rmtree(self.project / folder, ignore_errors=True)


@pytest.mark.parametrize("seed", range(int(os.environ.get("INGEST_SHUFFLES", "8"))))
def test_no_run_of_edits_publishes_the_secret(tmp_path, seed):
    chance = random.Random(seed)
    archive = Shuffler(tmp_path, chance)
    if chance.random() < 0.5:  # Markers stop many a build, which would hide a gap in the rest.
        for text in tmp_path.glob("raw/**/*.txt"):
            text.unlink()
    assert builds(tmp_path)
    for _ in range(4):
        sound = {name: list(own) for name, own in archive.documents.items()}
        for _ in range(chance.randint(1, 3)):
            archive.edit()
        archive.write()
        try:
            ingest.build(tmp_path)
        except EditorialError:
            archive.documents = sound
        assert not leaks(tmp_path)
