"""The Jinja environment of the report's pages."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from editorial import pin_line, quoted, table_header
from ingest.report.model import Absent
from ingest.report.terminal import described, suspicion, voters
from ingest.wording import counted
from orientation.reading import TURNS


@cache
def environment() -> Environment:
    jinja = Environment(
        loader=PackageLoader("ingest.report.html"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    jinja.globals.update(pin_line=pin_line, quoted=quoted, table_header=table_header, TURNS=TURNS)
    jinja.filters.update(counted=counted, described=described, suspicion=suspicion, voters=voters)
    jinja.tests["absent"] = lambda tile: isinstance(tile, Absent)
    jinja.filters["sentence"] = lambda clause: f"{clause[:1].upper()}{clause[1:]}."
    return jinja
