import datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from editorial import EditorialError, load, unused_rows
from editorial.labels import LabelRun, labels_of
from tests.editorial.projects import ARCHIVE, refusal, resolved

CLEAN = 'document,title,date,shelfmark\nbrief,"Brief, with café",1871,007\nledger,Dues,c. 1790,\n'


def described(folder, toml=""):
    documents = resolved(folder, toml)
    return {
        name: (each.title, each.metadata["date"], each.metadata["shelfmark"])
        for name, each in documents.items()
        if each.title
    }


def write_csv(folder, text, name="metadata.csv"):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def write_workbook(folder, rows, styles=None, merge=None):
    book = openpyxl.Workbook()
    book.active["A1"] = "Read me first"
    sheet = book.create_sheet("List")
    for row in rows:
        sheet.append(row)
    for cell, style in (styles or {}).items():
        sheet[cell].number_format = style
    if merge:
        sheet.merge_cells(merge)
    book.save(folder / "metadata.xlsx")


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        "document;title;date;shelfmark;Donor (a, b, c, d, e, f)\n"
        "brief;Brief, with café;1871;007\nledger;Dues;c. 1790",
        "document;title;date;shelfmark\nbrief;Brief, with café;1871;007\nledger;Dues;c. 1790;\n",
        "sep=;\nDOCUMENT;Title ;Date;Shelfmark\n"
        "Brief;Brief, with café;1871;007\nledger.pdf;Dues;c. 1790",
        "title\tdocument\tdate\tshelfmark\n"
        "Brief, with café\tbrief\t1871\t007\nDues\tledger\tc. 1790",
        f"Handlist; first draft,,,\n\n{CLEAN},,,\n\n",
        CLEAN.replace(",", ", ").replace(",  ", ", "),
    ],
)
def test_a_csv_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    write_csv(tmp_path, saved, "Metadata.CSV")
    assert described(tmp_path) == {
        "brief": ("Brief, with café", "1871", "007"),
        "ledger": ("Dues", "c. 1790", ""),
    }


@pytest.mark.parametrize(
    ("value", "style", "shown"),
    [
        (1871, "General", "1871"),
        (1871.0, "General", "1871"),
        (7, "000", "007"),
        (4.1, "0.00", "4.10"),
        ("007", "@", "007"),
        (datetime.datetime(1921, 3, 4), "yyyy\\-mm\\-dd\\ hh:mm:ss", "1921-03-04"),
        (datetime.date(1921, 3, 4), "mm-dd-yy", "1921-03-04"),
        (datetime.date(1921, 3, 4), "dd/mm/yy", "04/03/1921"),
        (datetime.date(1921, 3, 1), "mmm-yy", "Mar-1921"),
        (datetime.date(1871, 3, 4), "[$-809]d\\ mmmm\\ yyyy;@", "4 March 1871"),
    ],
)
def test_a_workbooks_cell_reads_as_it_is_shown(tmp_path, value, style, shown):
    rows = [["The handlist"], [], ["Document", "Title", "Date"], ["brief", "Brief", value]]
    write_workbook(tmp_path, rows, {"C4": style})
    assert described(tmp_path)["brief"][1] == shown


def test_one_no_merged_over_several_rows_withholds_them_all(tmp_path):
    rows = [["document", "publish"], ["brief", False], ["ledger"], ["box-2/letters"]]
    write_workbook(tmp_path, rows, merge="B2:B3")
    assert [name for name, each in resolved(tmp_path, "").items() if each.publish] == [
        "box-2/letters"
    ]


def test_a_sheet_that_says_no_is_never_passed_over(tmp_path):
    write_workbook(tmp_path, [["Document ID", "publish"], ["brief", "no"]])
    assert 'sheet "List": it says no under publish' in refusal(tmp_path, "")


def test_editorial_toml_wins_but_either_can_withhold(tmp_path):
    write_csv(tmp_path, "document,title,date,publish\nbrief,Old,1871,No\nledger,,,yes\nbox-2,Box,,")
    toml = 'documents.brief = {title = "New", publish = true}\ndocuments.ledger.publish = false'
    documents = resolved(tmp_path, toml)
    assert (documents["brief"].title, documents["brief"].metadata["date"]) == ("New", "1871")
    assert [name for name, each in documents.items() if each.publish] == ["box-2/letters"]
    assert documents["box-2/letters"].collection == "Box"


def test_other_columns_are_passed_on_only_when_they_are_named(tmp_path):
    write_csv(tmp_path, "document,donor,WATERMARK\nbrief,3 Quay Street,A crown")
    assert resolved(tmp_path, "")["brief"].fields == {}
    assert resolved(tmp_path, 'site.fields = ["Watermark"]')["brief"].fields == {
        "Watermark": "A crown"
    }
    assert 'Did you mean "watermark"' in refusal(tmp_path, 'site.fields = ["Watermarks"]')


def test_a_row_with_pages_is_a_part_and_can_withhold_just_those(tmp_path):
    rows = 'brief,"9-10, 0012.jpg",Reply,\nbrief,3–4,Letter,\nbrief,5,Secret,no'
    write_csv(tmp_path, f"document,pages,title,publish\n{rows}")
    brief = resolved(tmp_path, "")["brief"]
    assert [(p.title, p.numbers) for p in brief.parts] == [
        ("Letter", (3, 4)),
        ("Reply", (9, 10, 12)),
    ]
    assert (brief.publish, [page.number for page in brief.pages if page.excluded]) == (True, [5])


def test_a_row_that_matches_nothing_is_reported(tmp_path):
    write_csv(tmp_path, "document,title\nbreif,Brief\n,Stray")
    first, second = unused_rows(load(tmp_path / "editorial.toml"), ARCHIVE)
    assert first.startswith("row 2 is not used") and first.endswith('Did you mean "brief"?')
    assert second.startswith("row 3 is not used: it names no document")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("document,publish\nbreif,no", 'row 2: "breif" matches no document'),
        ("document,publish\n\n,no", "row 3: it names no document"),
        ("document,publish\nbrief,later", 'row 2: "later" under publish is neither'),
        ("document,Published?\nbrief,no", 'row 2: the column "published" says "no"'),
        ("document,publish,Publish\nbrief,no,", 'row 1: two columns are headed "publish"'),
        ("document,title,publish\nbrief,A, B,no", "row 2: it has more cells than the header"),
        ('document,title,publish\nbrief,"A,\nledger,,no', "row 2: a quotation mark"),
        ("document,title\nbrief,A\nbrief,B", 'row 3: an earlier row gives "brief" another title'),
        ("document,pages\nbrief,03-Jun", "took for a date"),
        ("document,pages\nbrief,50-70", 'row 2: "50-70" reaches outside'),
        ("id,title\nbrief,A", 'no column headed "document"'),
        ("", 'no column headed "document"'),
        ("document,title\nbrief,café".encode("cp1252"), "line 2: this is not UTF-8"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_row_and_cause(tmp_path, text, said):
    write_csv(tmp_path, text)
    assert said in refusal(tmp_path, "")


def test_which_file_is_the_handlist_is_never_guessed(tmp_path):
    write_csv(tmp_path, CLEAN)
    write_workbook(tmp_path, [["document", "title"], ["brief", "From Excel"]])
    assert "could each be the handlist" in refusal(tmp_path, "")
    assert described(tmp_path, 'site.metadata = "metadata.xlsx"')["brief"][0] == "From Excel"
    assert described(tmp_path, "site.metadata = false") == {}
    assert '"list.csv" is not there' in refusal(tmp_path, 'site.metadata = "list.csv"')
    (tmp_path / "metadata.xlsx").write_bytes(b"\xd0\xcf\x11\xe0")
    with pytest.raises(EditorialError, match="has a password"):
        resolved(tmp_path, 'site.metadata = "metadata.xlsx"')


@pytest.mark.parametrize(
    "labels",
    [
        "9 10 11",
        "iii iv v",
        "XXXIX XL XLI",
        "1v 2r 2v",
        "f.9r f.9v f.10r",
        "12a 12b 13a",
        "[008] [009] [010]",
        "A9 A10 A11",
        "lid lid lid",
    ],
)
def test_a_range_of_labels_counts_on_from_its_first(labels):
    counted = labels_of([LabelRun([4, 5], labels.split()[0])], {4: 1, 5: 2})
    assert [*counted[4], *counted[5]] == labels.split()


@given(st.integers(1, 3000), st.sampled_from(["i", "1r", "1"]))
def test_counting_can_be_taken_up_from_any_label(count, first):
    *_, last, following = labels_of([LabelRun([1], first)], {1: count + 1})[1]
    assert labels_of([LabelRun([1], last)], {1: 2})[1] == [last, following]
