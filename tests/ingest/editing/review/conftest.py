import pytest

from orientation import settling
from tests.ingest.editing.review.reviewing import Review, copy_reel, settle_doubting_blanks


@pytest.fixture
def reviewing(browser, tmp_path, monkeypatch):
    """Starts a review of whatever the test has put into `tmp_path`."""
    monkeypatch.setattr(settling, "settle", settle_doubting_blanks)
    started = []

    def start():
        started.append(Review(browser, tmp_path))
        return started[0]

    yield start
    for review in started:
        review.close()
        assert not review.errors


@pytest.fixture
def review(reviewing, tmp_path, tmp_path_factory):
    copy_reel(tmp_path_factory, tmp_path)
    return reviewing()
