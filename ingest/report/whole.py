"""The report of a whole build, joined from its documents' results."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ingest.discover.selection import in_natural_order
from ingest.errors import IngestError
from ingest.project import Project
from ingest.report.model import Note, Report
from ingest.report.notes import grouped
from ingest.state.results import DocumentResult, LastBuild
from ingest.state.store import Store, using_store
from site_build.changes import Change


def whole_report(
    results: Iterable[DocumentResult], notes: Sequence[Note], changes: tuple[Change, ...]
) -> Report:
    parts = [result.report for result in results]
    every_note = dict.fromkeys([*(note for part in parts for note in part.notes), *notes])
    return Report(
        documents=tuple(each for part in parts for each in part.documents),
        pages=tuple(each for part in parts for each in part.pages),
        failures=tuple(each for part in parts for each in part.failures),
        dropped=tuple(each for part in parts for each in part.dropped),
        withheld=tuple(each for part in parts for each in part.withheld),
        notes=tuple(sorted(grouped(every_note), key=lambda note: note.source)),
        changes=changes,
    )


def last_build(root: Path) -> tuple[Project, Report]:
    """The folders that the last build used, and its report."""

    def recall(store: Store) -> tuple[Project, Report]:
        last, results = store.get("build", "", LastBuild), store.all("result", DocumentResult)
        if not (last and results):
            raise IngestError(f"{root.resolve()}: there is no report yet. Run `ingest build`.")
        in_order = (results[name] for name in in_natural_order(results))
        report = replace(whole_report(in_order, last.notes, last.changes), summary=last.summary)
        return Project.at(root, root / last.raw, root / last.out), report

    return using_store(Project.at(root).cache, recall, writes=False)
