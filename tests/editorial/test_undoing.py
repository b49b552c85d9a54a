import pytest

from editorial import Clash, Draft, undoing
from tests.editorial.projects import ARCHIVE, resolved, write
from tests.editorial.test_edits import LAYOUTS

EDITS = {
    "pin": lambda draft: draft.pin("2", 180, "ours"),
    "range": lambda draft: draft.pin("3-5", 90),
    "release": lambda draft: draft.release([1, 2, 3]),
    "exclude": lambda draft: draft.enlist("exclude", "7"),
    "keep": lambda draft: draft.enlist("keep", "7"),
    "turn": lambda draft: draft.set_turn(270),
}


def saved(path, change):
    draft = Draft(path, ARCHIVE, "brief")
    change(draft)
    return draft.save()


def later(draft):
    draft.pin("50", 90, "theirs")
    draft.enlist("exclude", "51")


@pytest.mark.parametrize("text", LAYOUTS)
@pytest.mark.parametrize("kind", EDITS)
def test_undo_leaves_the_pages_as_the_later_edits_alone_would(tmp_path, text, kind):
    wanted = resolved(tmp_path, saved(write(tmp_path, text), later).after)["brief"]
    edit = saved(path := write(tmp_path, text), EDITS[kind])
    saved(path, later)
    after = undoing(edit, ARCHIVE).after
    assert resolved(tmp_path, after)["brief"].pages == wanted.pages
    assert "theirs" in after
    assert all(after.count(mark) >= text.count(mark) for mark in ("# a", "# b", "# c", "# d"))


@pytest.mark.parametrize(("turn", "why"), [(90, ""), (180, "agreed")])
def test_a_line_that_someone_has_changed_is_not_undone(tmp_path, turn, why):
    edit = saved(path := write(tmp_path, ""), EDITS["pin"])
    saved(path, lambda draft: draft.pin("2", turn, why))
    with pytest.raises(Clash, match="changed the entry"):
        undoing(edit, ARCHIVE)


def test_a_pin_does_not_come_back_against_one_typed_since(tmp_path):
    path = write(tmp_path, "[documents.brief.pins]\n2 = 90\n")
    edit = saved(path, lambda draft: draft.unpin("2"))
    saved(path, EDITS["pin"])
    with pytest.raises(Clash, match="would then stop"):
        undoing(edit, ARCHIVE)


def test_a_page_that_is_put_back_leaves_its_comment(tmp_path):
    path = write(tmp_path, '[documents.brief]\nexclude = [\n  2,  # a thumb\n  "0003.jpg",\n]\n')
    after = saved(path, lambda draft: draft.include("0002.jpg")).after
    assert resolved(tmp_path, after)["brief"].exclude == ["0003.jpg"]
    assert "# a thumb" in after
