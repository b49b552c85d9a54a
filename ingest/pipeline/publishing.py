"""The one step that writes to the output folder and the report's."""

import os
import urllib.parse
from collections.abc import Iterator
from pathlib import Path

import msgspec

from ingest.files import write_atomically
from ingest.pipeline.cataloguing import Contents
from ingest.pipeline.output import Output
from ingest.pipeline.ownership import CATALOGUE
from ingest.pipeline.plan import Plan
from ingest.pipeline.stock import Stock
from ingest.report import html
from ingest.report.model import Report
from site_build.bundle import Bundle
from site_build.site import bundles


def site_bundles(plan: Plan, contents: Contents) -> Iterator[Bundle]:
    if plan.settings.site.html:
        yield from bundles(contents.catalogue, plan.transcripts.texts, plan.project.templates)


def publish_site(plan: Plan, contents: Contents, stock: Stock, site: Output, desk: Output) -> None:
    """Images first and pruning last, so that no page ever points at a file that is not there."""
    stock.publish(
        (desk if entry.leaf.dropped else site, path, tag)
        for entry in contents.entries
        for path, tag in entry.files()
    )
    for path in contents.carried:
        site.keep(path)
    for path, data in contents.placeholders.items():
        site.write(path, data)
    for bundle in site_bundles(plan, contents):
        site.add(bundle)
    site.write(CATALOGUE, msgspec.json.encode(contents.catalogue))
    site.finish()


def publish_report(report: Report, site: Output, desk: Output) -> None:
    for bundle in html.bundles(report, _url(site.folder, desk.folder)):
        desk.add(bundle)
    desk.finish()


def write_lock(plan: Plan) -> None:
    path = plan.project.editorial_lock
    if (text := plan.guard.lock_text()) is not None:
        write_atomically(path, text.encode())


def _url(folder: Path, start: Path) -> str:
    if folder.drive != start.drive:
        return f"{folder.as_uri()}/"
    return urllib.parse.quote(f"{Path(os.path.relpath(folder, start)).as_posix()}/")
