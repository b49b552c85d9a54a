"""Runs an export, and looks at what it made."""

from dataclasses import replace
from pathlib import Path

from PIL import Image

from ingest.export.exporting import export
from ingest.export.record import RECORD, read_record
from ingest.project import Project
from ingest.run import Options
from tests.ingest.archives import contents


def exported(project, kind="tiff", document=None, to="ocr"):
    folders = replace(Project.at(project), export=Path(project, to).resolve())
    return export(folders, Options(jobs=1), kind, document)


def files(project, to="ocr"):
    return sorted(contents(Path(project, to)).keys() - {RECORD})


def opened(project, path):
    with Image.open(Path(project, "ocr", path)) as image:
        image.load()
        return image


def frames(project):
    return {name: own[-1].frame for name, own in read_record(project / "ocr").pages.items()}
