import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from editorial import Draft, EditorialError, Scan, load, resolve, starter, undoing
from tests.editorial.projects import ARCHIVE, pins, write

FILE = """\
# Our archive
[documents.brief]
title   =  "Brief"   # as on the cover

[documents.brief.pins]
  14   = 180    # fed upside down

# ---- The ledger ----
[documents.ledger]
# turn = 90

# ---- Box 2 ----
[documents.box-2]
rights = 'CC0'"""


def edited(folder, text, change, document="brief"):
    path = write(folder, text)
    draft = Draft(path, ARCHIVE, document)
    change(draft)
    draft.save()
    return path.read_bytes().decode()


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_new_pin_is_one_new_line_by_file_name(tmp_path, mark, newline):
    expected = FILE.replace("down\n", 'down\n  "0003.jpg" = 90  # a docket\n')
    before, after = (mark + text.replace("\n", newline) for text in (FILE, expected))
    assert edited(tmp_path, before, lambda draft: draft.pin("3", 90, "a docket")) == after


def test_a_first_pin_stands_with_its_document(tmp_path):
    after = edited(tmp_path, FILE, lambda draft: draft.pin("2", 90), "Ledger")
    assert after == FILE.replace("= 90\n", "= 90\n\n[documents.ledger.pins]\n2 = 90\n")


def test_a_changed_pin_keeps_its_key_spacing_and_comment(tmp_path):
    after = edited(tmp_path, FILE, lambda draft: draft.pin("0014.jpg", 0, "not so"))
    assert after == FILE.replace("180    # fed upside down", "0    # fed upside down; not so")


def test_a_removed_pin_leaves_its_comment(tmp_path):
    after = edited(tmp_path, FILE, lambda draft: draft.unpin("0014.jpg"))
    assert after == FILE.replace("  14 ", "#   14 ")


def test_a_pin_whose_scan_is_gone_can_be_removed(tmp_path):
    text = '[documents.brief.pins]\n"gone.jpg" = 90\n'
    assert edited(tmp_path, text, lambda draft: draft.unpin("gone.jpg")) == text[:23]


def test_removing_a_pin_spares_a_scan_that_differs_only_in_case(tmp_path):
    path = write(tmp_path, '[documents.brief.pins]\n"A.jpg" = 90\n"a.jpg" = 180\n')
    draft = Draft(path, {"brief": [Scan("A.jpg"), Scan("a.jpg")]}, "brief")
    draft.unpin("a.jpg")
    assert pins(draft.document()) == {1: 90}


def test_what_is_left_of_a_range_of_names_stays_with_its_scans(tmp_path):
    text = '[documents.brief.pins]\n"0001.jpg-0009.jpg" = 90\n'
    after = edited(tmp_path, text, lambda draft: draft.pin("5-9", 0))
    assert after.endswith(']\n"0001.jpg-0004.jpg" = 90\n"5-9" = 0\n')


def test_a_models_pin_becomes_the_persons_who_sets_it(tmp_path):
    text = "[documents.brief.pins]\n3 = 90  # model-labelled by some/model-1\n"
    assert edited(tmp_path, text, lambda draft: draft.pin("3", 0)).endswith("\n3 = 0\n")


def test_a_models_label_leaves_the_comment_of_an_inline_table(tmp_path):
    text = "[documents.brief]\npins = { 2 = 0 }  # mine\n"
    text = edited(tmp_path, text, lambda draft: draft.pin("3", 90, "model-labelled by m"))
    assert text.endswith("# mine; 0003.jpg: model-labelled by m\n")
    assert edited(tmp_path, text, lambda draft: draft.pin("3", 0)).endswith("}  # mine\n")


@pytest.mark.parametrize("name", [" a.jpg", "a\\b.jpg", "a\tb.jpg", 'a"#.jpg', "1-2.jpg"])
def test_a_pin_is_found_again_whatever_its_scan_is_called(tmp_path, name):
    archive = {"brief": [Scan(name), Scan("z.jpg")]}
    draft = Draft(write(tmp_path, ""), archive, "brief")
    draft.pin("1", 90)
    assert pins(draft.document()) == {1: 90}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_page_joins_the_keep_list_among_its_comments(tmp_path, newline):
    text = '[documents.brief]\nkeep = [\n    "0001.jpg", # pencil\n]\n'
    after = edited(tmp_path, text.replace("\n", newline), lambda draft: draft.enlist("keep", "2"))
    assert after == text.replace("[\n", '[\n    "0002.jpg",\n').replace("\n", newline)


def test_a_change_made_meanwhile_is_not_overwritten(tmp_path):
    draft = Draft(write(tmp_path, FILE), ARCHIVE, "brief")
    draft.pin("3", 90)
    path = write(tmp_path, FILE + "\n# mine")
    with pytest.raises(EditorialError, match="meanwhile"):
        draft.save()
    assert path.read_text().endswith("# mine")
    assert list(tmp_path.iterdir()) == [path]


def test_undo_restores_every_byte(tmp_path):
    path = write(tmp_path, FILE)
    draft = Draft(path, ARCHIVE, "box-2/letters")
    draft.pin("1-3", 90)
    undoing(draft.save(), ARCHIVE).apply()
    assert path.read_bytes() == FILE.encode()


LAYOUTS = [
    "",
    FILE,
    FILE.replace("\n", "\r\n"),
    starter(dict.fromkeys(ARCHIVE, 1)),
    "[documents.BRIEF.pins]  # a\n0002.jpg = 90  # b\n'1-9 odd' = '270' # c",
    "[documents.brief]\npins.2 = 90  # a\ntitle = '''\n[x]\n# y'''\n[site]\n",
    "[documents.brief]\npins = { 2 = 90, '3-8' = 180, 4 = 0 }  # a\nkeep = 3",
    "[documents]\nbrief = { title = 'x' }  # a\nledger.title = 'y'",
    "[documents]\nbrief.title = 'x'  # a\nledger.title = 'y'\n# b\n[site]",
    "[documents.brief.pins]\n2 = 0\n[documents.ledger]\n# a\n[documents.brief]\nturn = 90",
    "[documents]\nbrief = { pins = { 0001.jpg = 90 }, keep = [ # a\n 9 # b\n # c\n] } # d",
    "[documents.brief.pins]\n1 = '''\n90'''  # a",
]
STEP = st.tuples(
    st.sampled_from(["page", "", " even", " odd", "unpin", "turn", "keep"]),
    st.integers(1, 9),
    st.integers(1, 6),
    st.sampled_from([0, 90, 180, 270]),
    st.text(max_size=6),
)


@pytest.mark.parametrize("text", LAYOUTS)
@given(steps=st.lists(STEP, min_size=1, max_size=4))
def test_any_edits_to_any_layout_pin_what_was_asked_and_lose_no_comment(
    tmp_path_factory, text, steps
):
    path = write(tmp_path_factory.getbasetemp(), text)
    draft = Draft(path, ARCHIVE, "brief")
    for kind, first, length, turn, why in steps:
        before = pins(draft.document())
        if kind == "turn":
            draft.set_turn(turn, why)
            assert draft.document().turn == turn
        elif kind == "keep":
            draft.enlist("keep", str(first))
            assert draft.document().pages[first - 1].keep
        elif kind == "unpin":
            draft.unpin(str(first))
            assert pins(draft.document()) | {first: 0} == before | {first: 0}
        else:
            pages = str(first) if kind == "page" else f"{first}-{first + length}{kind}"
            for number in draft.numbers(pages) if kind != "page" else ():
                draft.unpin(str(number))
            draft.pin(pages, turn, why)
            assert pins(draft.document()) == before | dict.fromkeys(draft.numbers(pages), turn)
    after = draft.save().after
    assert resolve(load(path), ARCHIVE)["brief"] == draft.document()
    assert all(comment in after for comment in re.findall(r"#[^\r\n]*", text))
    assert "\r" not in text or not re.search(r"(?<!\r)\n", after)


@pytest.mark.parametrize("text", ["", "[documents]\nbrief = { pins = { 9 = 90 } }  # of the table"])
def test_a_note_is_read_back_without_the_tools_remarks_and_can_be_taken_out(tmp_path, text):
    draft = Draft(write(tmp_path, text), ARCHIVE, "brief")
    draft.pin("2", 90, "a docket")
    draft.pin("2", 90, "checked 5d1c09aa")
    assert draft.notes()[2] == "a docket"
    draft.drop_note("2", "a docket")
    assert ("docket" in draft.text, "checked" in draft.text) == (False, True)
