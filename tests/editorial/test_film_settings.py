import pytest

from editorial import pin_line
from tests.editorial.projects import refusal, resolved


def test_mirror_and_invert_take_a_document_or_a_list_of_its_pages(tmp_path):
    text = '[documents.brief]\nmirror = ["0002.jpg", "4-5"]\n[documents.box-2]\ninvert = "yes"'
    found = resolved(tmp_path, text)
    brief, letters = found["brief"], found["box-2/letters"]
    assert [page.number for page in brief.pages if page.mirror] == [2, 4, 5]
    assert {claim.label for claim in brief.claims} == {"mirror 0002.jpg", "mirror 4", "mirror 5"}
    assert (brief.mirror, brief.invert) == (False, None)
    assert [(page.mirror, page.invert) for page in letters.pages] == [(False, True)] * 3


@pytest.mark.parametrize("typed", ["[0.05, 0.1, 0.95, 0.9]", '["5%", "0,1", "95%", 0.9]'])
def test_a_crop_is_a_box_or_false(tmp_path, typed):
    text = f"[build]\ncrop = true\n[documents.brief.crops]\n1 = {typed}\n2 = false"
    brief = resolved(tmp_path, text)["brief"]
    assert brief.crop
    assert [page.crop for page in brief.pages[:3]] == [(0.05, 0.1, 0.95, 0.9), False, None]
    assert brief.claims[0].label == f"crops {pin_line('1', brief.pages[0].crop)}"


def test_a_cover_is_never_dropped_as_blank(tmp_path):
    brief = resolved(tmp_path, '[documents.brief]\ncover = "0003.jpg"')["brief"]
    assert (brief.cover, brief.pages[2].keep) == (3, True)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[documents.brief.crops]\n1 = [0.9, 0, 0.1, 1]", "not a crop"),
        ("[documents.brief.crops]\n1 = [10, 10, 900, 700]", "not a crop"),
        ("[documents.brief.crops]\n1 = 0.5", "not a crop"),
        ('[documents.brief]\ncover = "2-3"', "names 2 pages"),
        ("[documents.brief]\ncover = 2\nexclude = [2]", "is excluded"),
        ('[documents.brief]\nmirror = "ture"', "matches no page"),
        ("[documents.box-2]\nmirror = [1]", "no pages of its own"),
        ("[build]\nmirror = true", "under [documents.NAME]"),
    ],
)
def test_a_mistake_is_refused_with_its_line(tmp_path, text, said):
    message = refusal(tmp_path, text)
    assert said in message and "line 2" in message
