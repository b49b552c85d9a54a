import pytest

from editorial import Scan
from tests.editorial.projects import frames, refusal, resolved


def test_a_withheld_folder_withholds_everything_below_it_and_nothing_else(tmp_path):
    archive = dict.fromkeys(["box", "box/a", "box/a/b", "box-2", "."], frames(1))
    text = '[documents.box]\npublish = false\n[documents."box/a"]\npublish = true'
    documents = resolved(tmp_path, text, archive)
    assert [name for name in archive if documents[name].publish] == ["box-2", "."]


def test_a_pdf_stays_withheld_when_a_folder_takes_its_name(tmp_path):
    archive = {"ledger": frames(1), "ledger.pdf": [Scan("ledger.pdf", is_pdf=True)]}
    documents = resolved(tmp_path, "[documents.ledger]\npublish = false", archive)
    assert not documents["ledger.pdf"].publish


def test_a_renamed_folder_does_not_lose_its_table(tmp_path):
    message = refusal(tmp_path, "\n[documents.box-3]\npublish = false")
    assert "line 2: " in message
    assert 'Did you mean "box-2"?' in message


def test_a_folder_passes_its_settings_down(tmp_path):
    text = "[build]\ndeskew = true\n[documents.box-2]\ntitle = 'Box'\nturn = 90\ndeskew = false"
    documents = resolved(tmp_path, text)
    letters = documents["box-2/letters"]
    assert (letters.title, letters.pages[0].pin, letters.deskew) == ("Box: letters", 90, False)
    assert documents["brief"].deskew


def test_a_documents_turn_does_not_reach_the_documents_below_it(tmp_path):
    archive = dict.fromkeys(["box", "box/a"], frames(1))
    below = resolved(tmp_path, "[documents.box]\nturn = 90\nrights = 'CC0'", archive)["box/a"]
    assert (below.turn, below.metadata["rights"]) == (None, "CC0")


@pytest.mark.parametrize("line", ["exclude = [1]", "pins = { 1 = 90 }", "transcript = 'a.md'"])
def test_page_settings_on_a_bare_folder_are_refused(tmp_path, line):
    assert '"box-2/letters"' in refusal(tmp_path, f"[documents.box-2]\n{line}")


def test_two_spellings_of_one_document_may_not_disagree(tmp_path):
    text = "[documents.Brief]\npublish = false\n[documents.brief]\npublish = true"
    assert "line 4: another table" in refusal(tmp_path, text)
