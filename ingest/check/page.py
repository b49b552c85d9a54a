"""report/check.html, which shows each finding with its pictures."""

from pathlib import Path

from ingest.check.checking import Verdict
from ingest.check.finding import Finding, Pictured
from ingest.check.frames import key_of
from ingest.check.summary import by_document, total
from ingest.errors import IngestError
from ingest.files import digest, write_atomically
from ingest.publish.folder import Folder
from ingest.report.html import HOME
from ingest.report.html.rendering import environment
from ingest.run import Run
from site_build.recognising import is_marked


def write_page(run: Run, verdict: Verdict) -> Path:
    """The pictures have a folder and a list of their own, so that a build leaves them alone."""
    path, pictures = run.project.report / "check.html", Folder(run.project.report / "check")
    if path.exists() and not is_marked(path.read_bytes()):
        raise IngestError(f"{path}: the check would replace this file, which it did not write.")

    def pictures_of(finding: Finding) -> list[tuple[str, str]]:
        shown = []
        for source in filter(None, (finding.other, finding.source)):
            page = verdict.pages.get(source) or verdict.pages.get(f"{source}#1")
            if page and (view := run.store.get("view", key_of(page), bytes)):
                pictures.write(name := f"{digest(view)}.jpg", view)
                shown.append((source, f"check/{name}"))
        return shown

    pictured: Pictured = [(finding, pictures_of(finding)) for finding in verdict.findings]
    with run.store.all_or_nothing():
        run.store.put("findings", "", pictured)  # For `ingest review`.
    page = (
        environment()
        .get_template("check.html")
        .render(
            live=False,
            documents=by_document(verdict.findings),
            exclusions=verdict.exclusions,
            total=total(verdict),
            pictures=dict(pictured),
            assets={
                name: (HOME / f"assets/report.{name}").read_text("utf-8") for name in ("css", "js")
            },
        )
    )
    pictures.finish(list(pictures.take_share().labels))
    write_atomically(path, page.encode())
    return path
