"""Binds a document's staged images into its PDF, and takes them out again when that is outdated."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from ingest.export.folder import ExportFolder
from ingest.export.order import Made
from ingest.export.plates import Plate
from ingest.export.wanted import Wanted
from ingest.files import file_digest
from ingest.publish.text_shelf import ShelvedTexts
from ingest.run import Run
from ingest.texts.laying import Laying
from site_build import catalogue
from site_build.pdf.images import Bitonal
from site_build.site import Site

Places = dict[str, tuple[int, int]]
"""By staged name, the offset and the length of each image in a PDF."""


def bind(
    run: Run, site: Site, folder: ExportFolder, wanted: Wanted, made: Mapping[Plate, Made]
) -> None:
    names = [plate.staged_name("pdf") for plate in wanted.shown]
    pages = [_listed(plate, made.get(plate)) for plate in wanted.plates]
    document = wanted.plan.description.with_pages(
        [(page, not plate.is_blank) for page, plate in zip(pages, wanted.plates, strict=True)]
    )
    lies = {plate.page: (plate.treatment.turn, made[plate].shown) for plate in wanted.shown}
    shelved = ShelvedTexts.of(run.store, Laying(run, wanted.plan, lies).page_texts(document.pages))

    def pictures() -> Iterator[tuple[Path | Bitonal, float | None]]:
        for plate, name in zip(wanted.shown, names, strict=True):
            own, path = made[plate], folder.staging / name
            yield Bitonal(own.size, path.read_bytes()) if own.is_bitonal else path, own.dpi

    staged = folder.staging / wanted.key
    with staged.open("wb") as file:
        places = site.write_pdf(file, document, shelved.texts, shelved.lines_of, pictures())
    run.store.put(
        "export images", _name(folder, wanted.path), dict(zip(names, places, strict=True))
    )
    folder.add(wanted.path, staged, wanted.recorded(file_digest(staged)))
    for name in names:
        (folder.staging / name).unlink()


def unbind(run: Run, folder: ExportFolder, path: str, names: Collection[str]) -> None:
    """Stages those of its images that are still wanted, so that none is encoded again."""
    places = run.store.get("export images", _name(folder, path), Places) or {}
    with (folder.path / path).open("rb") as file:
        for name in (name for name in places if name in names):
            file.seek(places[name][0])
            (folder.staging / name).write_bytes(file.read(places[name][1]))


def _name(folder: ExportFolder, path: str) -> str:
    return str(folder.path / path)


def _listed(plate: Plate, made: Made | None) -> catalogue.Page:
    """As the catalogue would have it, if the export's image were the large one."""
    page, treatment = plate.page, plate.treatment
    return catalogue.Page(
        number=page.number,
        source=page.source,
        slug=plate.name,
        turn=treatment.turn,
        images={"large": catalogue.Image("", *made.size, "")} if made else {},
        transform=made.transform if made else (1, 0, 0, 0, 1, 0),
        half=treatment.half,
        skew=float(treatment.skew),
        scan_pages=page.scan.pages,
        scan_hash=page.scan.digest,
    )
