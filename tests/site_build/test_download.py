"""`pdf = true`: the PDF that readers download."""

import json
import shutil

import pypdfium2
import pytest

import ingest
from site_build import pdf
from tests.ingest.archives import blank, configure, contents, dates, rewritten, run, save

PDF = "pdf/box/brief.pdf"
WORDS = ["alpha", "bravo", "charlie"]


@pytest.fixture
def project(tmp_path):
    for number, word in enumerate(WORDS, 1):
        scan = save(tmp_path, f"box/brief/{number}.jpg", blank((60, 80 + number)))
        scan.with_suffix(".txt").write_text(word, "utf-8")
    save(tmp_path, "ledger/1.jpg", blank((90, 60)))
    build(tmp_path)
    return tmp_path


def edit(project, brief="", site="pdf = true"):
    top = f'[site]\nbase_url = "https://example.org/"\n{site}'
    configure(project, f'{top}\n[documents."box/brief"]\n{brief}')


def build(project, *settings, **named):
    edit(project, *settings, **named)
    return ingest.build(project, jobs=1)


def opened(project):
    """Its title, and each page's label and text."""
    with pypdfium2.PdfDocument((project / "site" / PDF).read_bytes()) as book:
        texts = [page.get_textpage().get_text_bounded().strip() for page in book]
        labels = map(book.get_page_label, range(len(book)))
        return book.get_metadata_value("Title"), list(zip(labels, texts, strict=True))


def test_it_holds_the_large_images_as_they_are_and_the_site_leads_to_it(project):
    build(project, 'title = "Brief \\"A\\""\nslug = "a"\nlabels = {"1-3" = "1r"}')
    files = contents(project / "site")
    assert opened(project) == ('Brief "A"', list(zip(["1r", "1v", "2r"], WORDS, strict=True)))
    assert all(files[f"images/box/brief/{n}.large.jpg"] in files[PDF] for n in (1, 2, 3))
    assert json.loads(files["catalogue.json"])["documents"][0]["pdf"] == PDF
    (rendering,) = json.loads(files["iiif/a/manifest.json"])["rendering"]
    assert (rendering["id"], rendering["format"]) == (
        f"https://example.org/{PDF}",
        "application/pdf",
    )
    link = f'href="../../{PDF}" download="Brief &#34;A&#34;.pdf" type="application/pdf">'
    size = round(len(files[PDF]) / 1000)
    assert f"{link}Download PDF ({size} kB)<" in files["documents/a/index.html"].decode()


def test_a_transcript_that_two_halves_share_is_in_it_once(project):
    build(project, 'cuts = {"1.jpg" = 0.5}')
    assert opened(project)[1][:3] == [("1, left", "alpha"), ("1, right", ""), ("2", "bravo")]


@pytest.mark.parametrize(
    ("brief", "text", "is_remade"),
    [
        ('description = "Papers"\nshelfmark = "HC 1"\nslug = "a"', "bravo", False),
        ("", "delta", True),
        ('labels = {"1" = "i"}', "bravo", True),
        ('pins = {"1.jpg" = 90}', "bravo", True),
    ],
)
def test_it_is_remade_only_for_what_it_shows(project, monkeypatch, brief, text, is_remade):
    edit(project, brief)
    (project / "raw/box/brief/2.txt").write_text(text)
    assert (PDF in run("build", project, "--dry-run").stdout) == is_remade
    made, write = [], pdf.write_pdf
    monkeypatch.setattr(pdf, "write_pdf", lambda *a, **k: made.append(k["title"]) or write(*a, **k))
    build(project, brief)
    assert made == ["box/brief"] * is_remade
    built = contents(project / "site")[PDF]
    for folder in ("site", ".ingest"):
        shutil.rmtree(project / folder)
    build(project, brief)
    assert contents(project / "site")[PDF] == built


def test_an_excluded_page_leaves_it(project):
    image = contents(project / "site")["images/box/brief/2.large.jpg"]
    build(project, 'exclude = ["2.jpg"]')
    assert opened(project)[1] == [("1", "alpha"), ("3", "charlie")]
    assert image not in contents(project / "site")[PDF]


@pytest.mark.parametrize("lost", [[], [".ingest/cache.sqlite", "site/ingest-files.txt"]], ids=str)
@pytest.mark.parametrize("settings", [{"brief": "publish = false"}, {"site": ""}], ids=str)
def test_it_goes_when_withheld_or_switched_off(project, settings, lost):
    for path in lost:
        (project / path).unlink()
    (project / "site/pdf/guide.pdf").write_bytes(b"%PDF-1.4 theirs")
    edit(project, **settings)
    lines = run("build", project, "--dry-run").stdout.splitlines()
    assert [line.split()[1] for line in lines if PDF in line] == ["remove"]
    build(project, **settings)
    files = contents(project / "site")
    assert "pdf/guide.pdf" in files
    assert [path for path, data in files.items() if PDF in path or PDF.encode() in data] == []


def test_a_full_disk_leaves_the_last_one_whole(project, monkeypatch):
    def fail(file, *_, **__):
        file.write(b"%PDF")
        raise OSError(28, "No space left on device")

    before = dates(project / "site")
    (project / "raw/box/brief/2.txt").write_text("delta")
    with monkeypatch.context() as patch, pytest.raises(ingest.IngestError):
        patch.setattr(pdf, "write_pdf", fail)
        build(project)
    assert rewritten(project / "site", before) == set()
    build(project)
    assert opened(project)[1][1] == ("2", "delta")
