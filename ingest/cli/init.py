from pathlib import Path

import click

import editorial
from ingest.cli import parameters
from ingest.decode.formats import is_pdf
from ingest.discover.selection import gather, select
from ingest.discover.walk import walk
from ingest.errors import IngestError
from ingest.project import Project
from ingest.wording import counted, plain


@click.command()
@parameters.project
@parameters.raw
def init(project: Path, raw: Path | None) -> None:
    """Write a commented editorial.toml that lists the documents found."""
    folders = Project.at(project, raw)
    folders.check()
    if not folders.editorial.exists():  # A new file must not pass for one that was lost.
        lock = editorial.Lock.read(folders.editorial_lock)
        editorial.check_settings(editorial.load(folders.editorial), lock, (), ())
    scans = select(folders.raw, walk(folders)).scans
    documents = gather({source: is_pdf(folders.raw / source) for source in scans})
    text = editorial.starter({name: len(files) for name, files in documents.items()})
    try:
        with folders.editorial.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise IngestError(f"{folders.editorial} exists already, and was left as it is.") from None
    except OSError as error:
        raise IngestError(f"{folders.editorial} cannot be written ({error.strerror}).") from None
    click.echo(plain(f"Wrote {folders.editorial} with {counted(len(documents), 'document')}."))
