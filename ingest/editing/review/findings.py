"""Which findings of the last `ingest check` still await an answer."""

from collections.abc import Collection

import editorial
from ingest.check.checking import coded
from ingest.check.finding import Finding, Pictured
from ingest.discover.archive import Archive


def still_open(
    checked: Pictured,
    archive: Archive,
    settings: editorial.Editorial,
    excluded: Collection[str],
) -> Pictured:
    """Those that nobody has dealt with, and whose scans are still the same."""
    said = editorial.instructions(settings, archive)

    def is_open(finding: Finding) -> bool:
        if coded(finding, archive, settings) != finding:
            return False
        if finding.kind == "mirrored":
            return "mirror" not in said[finding.document].settings
        is_left_out = finding.source in excluded or finding.other in excluded
        return not (finding.is_about_a_page and is_left_out)

    return [(finding, pictures) for finding, pictures in checked if is_open(finding)]
