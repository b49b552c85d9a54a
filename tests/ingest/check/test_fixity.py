import hashlib
import json
import os
import sys
import unicodedata

import pytest

from ingest.check.manifests import checksums_in
from tests.ingest.archives import blank, configure, contents, run, save

H = "0cc175b9c0f1b6a831c399e269772661"
SPACED = " ".join(H[at : at + 2] for at in range(0, 32, 2))


@pytest.mark.parametrize(
    "saved",
    [
        f"{H}  reel/é 1.tif\n",
        f"{H.upper()} *reel\\é 1.tif\r\n".encode("utf-8-sig"),
        f"# made on Monday\n\n{H} reel/é 1.tif",
        f"MD5 (reel/é 1.tif) = {H}\n",
        f"MD5(reel/é 1.tif)= {H}\n",
        f"reel/é 1.tif\t{H}\n",
        f'file,md5\r\n"reel/é 1.tif",{H}\r\n',
        f"Size;File;MD5;Operator\r\n1024; reel/é 1.tif ; {H};JB;\r\n",
        f"%%%% size,md5,filename\n1024,{H},reel/é 1.tif\n",
        f"MD5 hash of reel\\é 1.tif:\r\n{H}\r\nCertUtil: -hashfile command completed.\r\n",
        f"MD5 hash of file reel\\é 1.tif:\r\n{SPACED}\r\n",
        f'"Algorithm","Hash","Path"\r\n"MD5","{H.upper()}","reel\\é 1.tif"\r\n',
        f"\r\nAlgorithm  Hash  Path\r\n---\r\nMD5     {H.upper()}     reel\\é 1.tif  \r\n".encode(
            "utf-16"
        ),
    ],
)
def test_a_list_reads_the_same_whichever_tool_wrote_it(saved):
    [checksum] = checksums_in(saved if isinstance(saved, bytes) else saved.encode(), is_bag=False)
    assert (checksum.path, checksum.algorithm, checksum.value) == ("reel/é 1.tif", "md5", H)


def test_escaped_names_are_read_as_their_format_says():
    assert next(checksums_in(f"\\{H}  a\\\\b\\nc".encode(), is_bag=False)).path == "a\\b\nc"
    assert next(checksums_in(f"{H} data/5%25%20%0Ax".encode(), is_bag=True)).path == "data/5%%20\nx"


def scans(project, folder, names="1 2 3"):
    return [
        save(project, f"{folder}/{n}.png", blank((60, 80 + at)))
        for at, n in enumerate(names.split())
    ]


def line(path, name, algorithm="md5"):
    return f"{hashlib.new(algorithm, path.read_bytes()).hexdigest()}  {name}\n"


def found(project):
    findings = json.loads(run("check", project, "--json").stdout)["findings"]
    return {(each["kind"], each["source"]) for each in findings if each["kind"] != "duplicate"}


def test_a_bags_changed_missing_and_unlisted_files_are_found(tmp_path):
    files, bag = scans(tmp_path, "bag/data/reel"), tmp_path / "raw/bag"
    (bag / "bagit.txt").write_text("BagIt-Version: 1.0\n")
    (bag / "data/Thumbs.db").write_text("x")
    for algorithm in ("md5", "sha512"):
        listed = (
            line(f, f.relative_to(bag).as_posix(), algorithm)
            for f in (*files, bag / "data/Thumbs.db")
        )
        (bag / f"manifest-{algorithm}.txt").write_text("".join(listed))
    (bag / "tagmanifest-md5.txt").write_text(line(bag / "bagit.txt", "bagit.txt"))
    assert found(tmp_path) == set()
    blank((61, 80)).save(files[0])
    files[2].unlink()
    (bag / "data/notes.doc").write_text("x")
    (bag / "bagit.txt").write_text("BagIt-Version: 0.97\n")
    assert found(tmp_path) == {
        ("checksum", "bag/data/reel/1.png"),
        ("checksum", "bag/bagit.txt"),
        ("missing", "bag/data/reel/3.png"),
        ("unlisted", "bag/data/notes.doc"),
    }


@pytest.mark.parametrize(
    ("where", "prefix"),
    [
        ("box/reel/MD5SUMS", ""),
        ("box/checksums.txt", "./reel/"),
        ("box/reel/all.md5", "box/REEL/"),
        ("lists/reel.md5", "../box/reel/"),
        ("box/reel.md5", ""),
        ("checksums/box.sha", "reel/"),
        ("box/reel/inventory.txt", ""),
        ("delivery.md5", "D:\\Bureau\\job 7\\box\\reel\\"),
    ],
)
def test_a_list_is_found_wherever_it_lies_and_was_made(tmp_path, where, prefix):
    first, second, _ = scans(tmp_path, "box/reel", "é b c")
    scans(tmp_path, "other")
    decomposed = unicodedata.normalize("NFD", first.name)
    (tmp_path / "raw" / where).parent.mkdir(exist_ok=True)
    text = (
        f"{line(first, prefix + decomposed)}{line(first, prefix + second.name)}{H}  {prefix}d.png"
    )
    (tmp_path / "raw" / where).write_text(text, "utf-8")
    assert {(kind, source.lower()) for kind, source in found(tmp_path)} == {
        ("checksum", "box/reel/b.png"),
        ("unlisted", "box/reel/c.png"),
        ("missing", "box/reel/d.png"),
    }


def test_checksums_beside_the_scans_are_verified(tmp_path):
    a, b, c, _, _ = scans(tmp_path, "reel", "a b c d e")
    a.with_suffix(".png.md5").write_text(line(a, "a.png"))
    b.with_suffix(".md5").write_text(line(b, "").strip())
    c.with_suffix(".png.md5").write_text(H)
    c.with_name("d.png.md5").write_text("")
    c.with_name("f.png.md5").write_text(H)
    assert found(tmp_path) == {
        ("checksum", "reel/c.png"),
        ("unreadable", "reel/d.png.md5"),
        ("unlisted", "reel/d.png"),
        ("unlisted", "reel/e.png"),
        ("missing", "reel/f.png"),
    }


@pytest.mark.parametrize("code_page", ["cp1252", "cp850"])
def test_names_in_a_windows_code_page_are_matched_unless_they_are_in_doubt(tmp_path, code_page):
    a, b = scans(tmp_path, "Zoé", "à b")
    listed = line(a, "Zoé\\à.png") + line(a, "Zoé\\b.png")
    (tmp_path / "raw/checksums.txt").write_text(listed, code_page)
    assert found(tmp_path) == {("checksum", "Zoé/b.png")}
    b.rename(b.with_name("è.png"))
    assert found(tmp_path) == {("unreadable", "checksums.txt")}


def test_checksums_in_a_folder_of_their_own_and_those_of_a_lost_folder_count(tmp_path):
    a, _ = scans(tmp_path, "masters", "a b")
    for name, text in [("md5/a.png.md5", line(a, "a.png")), ("md5/b.png.md5", H)]:
        (tmp_path / "raw/md5").mkdir(exist_ok=True)
        (tmp_path / "raw" / name).write_text(text)
    (tmp_path / "raw/lost").mkdir()
    (tmp_path / "raw/lost/MD5SUMS").write_text(line(a, "a.png"))
    (tmp_path / "raw/notes.txt").write_text(f"{H}  is the number of our order")
    assert found(tmp_path) == {("checksum", "masters/b.png"), ("missing", "lost/a.png")}


def test_a_changed_file_that_was_accepted_comes_back_when_it_changes_again(tmp_path):
    scans(tmp_path, "reel", "1")
    (tmp_path / "raw/mets.xml").write_text("one")
    (tmp_path / "raw/mets.xml.md5").write_text(H)
    [finding] = json.loads(run("check", tmp_path, "--json").stdout)["findings"]
    configure(tmp_path, f"[accepted]\n{finding['accept']}")
    assert found(tmp_path) == set()
    (tmp_path / "raw/mets.xml").write_text("two")
    assert found(tmp_path) == {("checksum", "mets.xml")}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_scan_whose_name_is_not_unicode_does_not_pass_unchecked(tmp_path):
    _, scan = scans(tmp_path, "reel", "a b")
    scan.rename(scan.with_name(os.fsdecode(b"\xe9.png")))
    assert [kind for kind, _ in found(tmp_path)] == ["unreadable"]


@pytest.mark.skipif(os.name != "posix", reason="needs a pipe")
def test_a_list_never_leads_outside_the_delivery(tmp_path):
    [scan] = scans(tmp_path, "reel", "1")
    os.mkfifo(tmp_path / "outside")  # Opening it would never return.
    (tmp_path / "raw/.hidden").symlink_to(tmp_path)
    paths = [
        "../outside",
        tmp_path / "outside",
        ".hidden/outside",
        "reel/../../outside",
        "link.xml",
    ]
    (tmp_path / "private").write_text("x")
    (tmp_path / "raw/link.xml").symlink_to(tmp_path / "private")
    (tmp_path / "raw/all.md5").write_text(
        line(scan, "reel/1.png") + "".join(f"{H}  {p}\n" for p in paths)
    )
    before = contents(tmp_path / "raw/reel")
    checked = run("check", tmp_path, "--json", timeout=60)
    assert [each["kind"] for each in json.loads(checked.stdout)["findings"]] == ["missing"] * 5
    assert contents(tmp_path / "raw/reel") == before
