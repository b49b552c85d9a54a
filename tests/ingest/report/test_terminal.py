import pytest

from ingest.report.terminal import voters
from orientation.settling import Vote


@pytest.mark.parametrize(
    ("tag", "words"),
    [
        ("orientation 6", "already turned 90° by their EXIF tag"),
        ("orientation 5", "already mirrored by their EXIF tag"),
        ("/Rotate 270 and mirror", "already turned 270° by the PDF and that you mirrored"),
    ],
)
def test_a_group_of_voters_is_named_in_an_archivists_words(tag, words):
    assert voters(Vote(tag, {0: 3}, 0)) == words
