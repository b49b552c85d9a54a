"""Everything that a document is built from. While all of it stays, the document is skipped."""

import editorial
from ingest.discover.archive import Archive
from ingest.files import digest, fingerprint, program
from ingest.run import Run
from ingest.state.results import Inputs
from ingest.texts.files import TranscriptFile

SCANS, LOCK, TEMPLATES = "the scans", "editorial.lock", "the templates"


def shared_inputs(run: Run, theme: str) -> Inputs:
    return {
        "[build]": fingerprint(run.settings.build),
        "[site]": fingerprint(run.settings.site, run.outputs.site_url),
        TEMPLATES: theme,
        "the model": run.model_id,
        "the program": program(),
    }


def own_inputs(
    run: Run, archive: Archive, name: str, said: editorial.Instructions, texts: list[TranscriptFile]
) -> Inputs:
    rows = run.lock.sections.get(name, "")
    # An editor's comment can confirm a pin for a rescan.
    comments = run.settings.source.text if '"rescanned"' in rows else ""
    return {
        SCANS: archive.keys_of_scans[name],
        "the transcripts": archive.listing.key([file.signature for file in texts], texts),
        "the settings or pins": fingerprint(said, comments),
        LOCK: digest(rows.encode()),
    }
