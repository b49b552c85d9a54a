"""The files of report/: what needs an editor's eye, and a contact sheet for each document."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ingest.files import digest, fingerprint
from ingest.report.html.leaves import Leaves
from ingest.report.html.listing import listed
from ingest.report.html.paging import Screen, list_screens, sheet_screens
from ingest.report.model import Report
from site_build.bundle import Bundle

HOME = Path(__file__).parent


def lists(report: Report, images: str) -> Iterator[Bundle]:
    """`images` is the output folder's URL from report/."""
    yield from map(_asset, sorted(HOME.glob("assets/report.*")))
    yield from (_bundle(screen, images) for screen in list_screens(listed(report, Leaves(report))))


def sheets(report: Report, images: str) -> Iterator[Bundle]:
    """The contact sheets, each of which depends on its own document alone."""
    leaves = Leaves(report)
    for document in report.documents:
        yield from (_bundle(each, images) for each in sheet_screens(document, leaves[document.id]))


def _bundle(screen: Screen, images: str) -> Bundle:
    key = fingerprint(_theme(), screen, images)
    return Bundle(screen.name, key, lambda: {screen.name: screen.render(images)})


@cache
def _theme() -> list[str]:
    files = [*sorted(HOME.glob("*.py")), *sorted(HOME.glob("templates/*.html"))]
    return [digest(file.read_bytes()) for file in files]


def _asset(path: Path) -> Bundle:
    name, data = f"assets/{path.name}", path.read_bytes()
    return Bundle(name, digest(data), lambda: {name: data})
