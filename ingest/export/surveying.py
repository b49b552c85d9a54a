"""Reads a page and finds its halves, tilt and crop, just as a build does. Runs on a worker."""

from dataclasses import replace

from ingest.derivatives.making import read_page
from ingest.derivatives.treated import TreatedPage
from ingest.export.order import Survey, Surveyed
from ingest.workers.page_task import DecodedPage


def survey(page: DecodedPage, asked: Survey) -> Surveyed:
    turn = page.reading.turn if asked.turn is None else asked.turn
    treated = TreatedPage(page, replace(asked.treatment, turn=turn))
    parts = treated.measured(find_blanks=asked.drop_blank).parts
    return Surveyed(read_page(page) if asked.read else None, turn, parts)
