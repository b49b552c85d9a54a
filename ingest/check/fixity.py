"""Checks the delivery's files against the checksums that came with them."""

import hashlib
import posixpath
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ingest.check.finding import Finding
from ingest.check.lists import ChecksumList
from ingest.discover.archive import Archive
from ingest.discover.selection import suffix
from ingest.errors import ScanError
from ingest.files import Signature, is_racy, signature
from ingest.run import Run
from ingest.workers.job import Job, hashing_job


def fixity(run: Run, archive: Archive, lists: list[ChecksumList]) -> Iterator[Finding]:
    """The findings name no document yet."""
    wanted = {(s, c.algorithm) for each in lists for s, c in each.found}
    actual = _checksums(run, archive, sorted(wanted))
    for each in lists:
        if each.problem:
            yield Finding("unreadable", "", each.source, each.problem)
        for source, why in each.missing:
            yield Finding("missing", "", source, why, each.source)
        for source, checksum in each.found:
            if isinstance(value := actual[source, checksum.algorithm], ScanError):
                yield Finding("unreadable", "", source, str(value))
            elif value != checksum.value:
                own = f"its {checksum.algorithm} checksum, {value[:8]}…,"
                message = f"{own} is not the one in {each.source}"
                yield Finding("checksum", "", source, message, each.source)
    yield from _unlisted(archive, lists)


def _checksums(
    run: Run, archive: Archive, wanted: list[tuple[str, str]]
) -> dict[tuple[str, str], str | ScanError]:
    raw, found = run.project.raw, dict[tuple[str, str], str | ScanError]()
    seen = {
        source: archive.listing.files.get(source) or signature(raw / source) for source, _ in wanted
    }
    for source, algorithm in wanted:
        known = run.store.get("checksum", f"{algorithm} {source}", tuple[Signature, str])
        if known and known[0] == seen[source]:
            found[source, algorithm] = known[1]

    def job(item: tuple[str, str]) -> Job:
        argument, timeout = (raw / item[0], item[1]), run.settings.build.timeout
        return hashing_job(f"{__name__}:checksum_of", argument, seen[item[0]], timeout)

    due = [item for item in wanted if item not in found]
    for (source, algorithm), value in run.perform("Verifying checksums", due, job):
        found[source, algorithm] = value
        if isinstance(value, str) and not is_racy(seen[source], archive.listing.time):
            run.store.put("checksum", f"{algorithm} {source}", (seen[source], value))
    run.store.keep_only(
        "checksum", {f"{algorithm} {source}" for source, algorithm in wanted}.__contains__
    )
    return found


def checksum_of(asked: tuple[Path, str]) -> str:
    """Runs on a worker."""
    try:
        with asked[0].open("rb") as file:
            return hashlib.file_digest(
                file, lambda: hashlib.new(asked[1], usedforsecurity=False)
            ).hexdigest()
    except OSError as error:
        raise ScanError(f"the file cannot be opened ({str(error.strerror).lower()})") from None


def _unlisted(archive: Archive, lists: list[ChecksumList]) -> Iterator[Finding]:
    """A bag must list all its payload, and other lists the scans and the kinds that they name."""
    listed = {source for each in lists for source, _ in each.found}
    scans = {*archive.files.scans, *(c for copies in archive.files.copies.values() for c in copies)}
    payloads, folders, trees = defaultdict(list), defaultdict(list), dict[str, ChecksumList]()
    for each in lists:
        own = {posixpath.dirname(source) for source, _ in (*each.found, *each.missing)}
        if each.payload:
            payloads[each.payload].append((each, {source for source, _ in each.found}))
        elif not each.is_of_bag:
            trees |= {posixpath.commonpath(own): each} if len(own) > 1 else {}
            for folder in own:
                folders[folder].append(each)
    kinds = {suffix(source) for each in lists if not each.is_of_bag for source, _ in each.found}
    own_files = {each.source for each in lists}
    links_out = {source for each in lists for source, _ in each.missing}
    for source in (source for source in archive.listing.files if source not in links_out):
        above = ["/".join(source.split("/")[:depth]) for depth in range(source.count("/") + 1)]
        bags = [bag for folder in above for bag in payloads.get(folder, ())]
        lacking = [each for each, own in bags if source not in own]
        if not bags and source not in listed and source not in own_files:
            near = folders.get(above[-1]) or [trees[folder] for folder in above if folder in trees]
            lacking = near if source in scans or suffix(source) in kinds else []
        for each in lacking[:1]:
            is_single = len(each.found) + len(each.missing) == 1 and not each.payload
            lacks = (
                "it has no checksum, though its neighbours do"
                if is_single
                else f"it is not listed in {each.source}"
            )
            yield Finding("unlisted", "", source, lacks, None if is_single else each.source)
