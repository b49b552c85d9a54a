import shutil
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"
QUIET_CHROMIUM = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PATIENCE = 120_000
"""Milliseconds. On a busy machine, a page may take longer than Playwright's five seconds."""


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "corpus").is_dir():
        pytest.skip("the corpus is not in ../shared")
    return SHARED


@pytest.fixture(scope="module")
def playwright():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def browser(playwright):
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    executable = next(found, None)
    if executable is None:
        pytest.skip("no Chromium on PATH")
    chromium = playwright.chromium.launch(executable_path=executable, args=QUIET_CHROMIUM)
    yield chromium
    chromium.close()
