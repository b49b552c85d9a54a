"""Seeded queries in a browser, against a plain scan. `INGEST_SEARCH_PAGES=5000` asks all 300."""

import os

import pytest

from tests.site_build.sample import catalogue, document, publish
from tests.site_build.searching import results
from tests.site_build.seeded import Pages

PAGES = int(os.environ.get("INGEST_SEARCH_PAGES", 625))
QUERIES = PAGES * 300 // 5000
IN_A_VOLUME = 125


@pytest.fixture(scope="module")
def asked(host):
    pages = Pages(PAGES)
    places = [(f"v{n // IN_A_VOLUME}", n % IN_A_VOLUME + 1) for n in range(PAGES)]
    volumes = [document(name, IN_A_VOLUME, title="§") for name in dict(places)]
    publish(host.folder, catalogue(*volumes), dict(zip(places, pages.html, strict=True)))
    paths = [f"{name}/{number:04}.html" for name, number in places]
    queries = [pages.query() for _ in range(QUERIES)]
    return [(query, [paths[index] for index in sorted(found)]) for query, found in queries]


def test_each_query_lists_just_the_pages_that_a_plain_scan_finds(asked, visit):
    assert {min(len(paths), 2) for _, paths in asked} == {0, 1, 2}
    tab = visit("search/index.html")
    for query, paths in asked:
        listed = results(tab, query, to_the_end=True)
        assert [each["path"] for each in listed] == paths, query
        assert all(each["marks"] for each in listed), query
