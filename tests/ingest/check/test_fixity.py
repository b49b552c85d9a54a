import hashlib
import json
import os
import unicodedata

import pytest

from ingest.check.manifests import checksums_in
from tests.ingest.archives import blank, contents, run, save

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


@pytest.mark.skipif(os.name != "posix", reason="needs a pipe")
def test_a_list_never_leads_outside_the_delivery(tmp_path):
    [scan] = scans(tmp_path, "reel", "1")
    os.mkfifo(tmp_path / "outside")  # Opening it would never return.
    (tmp_path / "raw/.hidden").symlink_to(tmp_path)
    paths = ["../outside", tmp_path / "outside", ".hidden/outside", "reel/../../outside"]
    (tmp_path / "raw/all.md5").write_text(
        line(scan, "reel/1.png") + "".join(f"{H}  {p}\n" for p in paths)
    )
    before = contents(tmp_path / "raw/reel")
    checked = run("check", tmp_path, "--json", timeout=60)
    assert [each["kind"] for each in json.loads(checked.stdout)["findings"]] == ["missing"] * 4
    assert contents(tmp_path / "raw/reel") == before
