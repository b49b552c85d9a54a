import pytest

from orientation.flips import flipped_runs

SIGNS = {"y": "yes", "n": "no", "?": "unclear", "-": "no writing"}


@pytest.mark.parametrize(
    ("pages", "runs"),
    [
        ("-y?yy-", [range(6)]),
        ("nyyyy", [range(1, 5)]),
        ("nn?yy-y?nnn", [range(3, 7)]),
        ("y", []),
        ("nynyny", []),  # Versos with show-through.
        ("?y??y?y?", []),  # A script that reads no better either way.
    ],
)
def test_a_document_or_a_run_is_judged_and_never_a_page(pages, runs):
    assert flipped_runs([SIGNS[each] for each in pages]) == runs
