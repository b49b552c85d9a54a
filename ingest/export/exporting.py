"""An export, stage by stage. It plans as a build does, and so meets the same guards."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from editorial.errors import did_you_mean
from editorial.pages import fold
from ingest.discover.archive import discover
from ingest.document.pictures import write_lock
from ingest.document.plan import DocumentPlan, make_plan
from ingest.errors import IngestError, cannot_write
from ingest.export.comparing import Standard, compare
from ingest.export.folder import ExportFolder
from ingest.export.names import document_names
from ingest.export.order import SUFFIXES, Format
from ingest.export.pdfs import unbind
from ingest.export.plates import Errors, plates_of
from ingest.export.wanted import Wanted, wanted_files
from ingest.export.writing import Writing
from ingest.project import Project
from ingest.report.model import Failure
from ingest.run import Options, Run, running
from ingest.state.locking import locked


@dataclass(frozen=True, slots=True)
class Exported:
    written: list[str]
    """Paths in the export folder, as are those `removed`."""
    removed: list[str]
    unchanged: int
    encoded: int
    """How many pages and halves the workers saved."""
    failures: list[Failure]


def export(
    project: Project, options: Options, kind: Format, document: str | None = None
) -> Exported:
    """Into `project.export`."""
    to = project.export
    assert to
    project.check()
    try:
        with locked(project):
            return running(project, options, lambda run: _stages(run, kind, document), writes=True)
    except OSError as error:
        raise cannot_write(error, to, "export") from None


def _stages(run: Run, kind: Format, document: str | None) -> Exported:
    assert run.project.export
    archive, folder = discover(run), ExportFolder(run.project.export, run.store)
    folder.check_is_of(archive)
    plan = make_plan(run, archive)  # Every mistake of the user's shows here.
    chosen, errors = _chosen(plan.changed, document), Errors()
    plates = plates_of(run, chosen, errors)
    write_lock(run, plan.guard)

    names = dict(zip(archive, document_names(archive), strict=True))

    def files_in(each: Format) -> Iterator[Wanted]:
        for own, its in zip(chosen, plates, strict=True):
            yield from wanted_files(own, names[own.id], its, each)

    suffixes = {path[path.rfind(".") :] for path in folder.record.files}
    standard = Standard(
        keys={
            f.path: f.key for each in SUFFIXES if SUFFIXES[each] in suffixes for f in files_in(each)
        },
        others=archive.keys() - {own.id for own in chosen},
        published={(page.source, page.scan.digest) for page in plan.pages()},
    )
    found = compare(folder, list(files_in(kind)), standard)
    writing, written = Writing(run, plan.site, folder, kind, errors), []
    if found.due or found.outdated or found.vanished or folder.needs_tidying():
        staged = {plate.staged_name(kind) for file in found.due for plate in file.shown}
        with folder.changing(staged):
            folder.record.start_afresh(found.vanished)
            for path in found.outdated:
                if kind == "pdf" and path.endswith(SUFFIXES["pdf"]):
                    unbind(run, folder, path, staged)
                folder.remove(path)
            for path in (*found.outdated, *found.vanished):
                del folder.record.files[path]
            written = sorted(writing.write(found.due))
    folder.remember_hashes()
    in_use = {each.texts for each in plan.changed} | {r.texts for r in run.last_results.values()}
    run.store.keep_only("texts", in_use.__contains__)

    failures = [Failure(page.source, str(error)) for page, error in errors.items()]
    failures += [each for own in chosen if kind == "pdf" for each in own.failures]
    failures += [Failure(str(folder.path / path), why) for path, why in found.obstacles.items()]
    removed = sorted(set(found.outdated).difference(written))
    return Exported(written, removed, found.unchanged, writing.encoded, failures)


def _chosen(plans: Sequence[DocumentPlan], document: str | None) -> Sequence[DocumentPlan]:
    if document is None:
        return plans
    exact = [plan for plan in plans if plan.id == document]
    if found := exact or [plan for plan in plans if fold(plan.id) == fold(document.rstrip("/"))]:
        return found
    hint = did_you_mean(document, (plan.id for plan in plans), "Give its folder's path in raw/.")
    raise IngestError(f'--document: there is no document "{document}". {hint}')
