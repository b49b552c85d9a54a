import pytest
from hypothesis import given
from hypothesis import strategies as st

import editorial
from ingest.texts.placing import place
from site_build.transcripts import Section, Transcript


@pytest.fixture(scope="module")
def brief(tmp_path_factory):
    """Four scans, of which the third is excluded."""
    path = tmp_path_factory.mktemp("placing") / "editorial.toml"
    path.write_text('[documents.brief]\nexclude = ["c.jpg"]')
    scans = [editorial.Scan(name) for name in ("a.jpg", "b.jpg", "c.jpg", "001.jpg")]
    return editorial.resolve(editorial.load(path), {"brief": scans})["brief"]


def marked(document, *markers):
    """Each section's text is its marker. "~2" stands within a line."""
    sections = [Section(name, name.lstrip("~") or None, name.startswith("~")) for name in markers]
    return place(Transcript("markers", tuple(sections)), document, range(1, 5), {1, 2, 4})


def broken(document, *texts):
    return place(Transcript("breaks", tuple(map(Section, texts))), document, range(1, 5), {1, 2, 4})


def test_numbers_and_file_names_find_their_pages_and_each_is_recorded_for_the_lock(brief):
    placement = marked(brief, "", "1", "001.JPG", "b.jpg", "c.jpg")
    assert placement.texts == {1: "1", 2: "b.jpg", 3: "c.jpg", 4: "001.JPG"}
    assert (placement.marked, placement.problems) == ({1: True, 2: False, 3: False, 4: False}, [])
    assert marked(brief, "2", "b.jpg").marked == {2: True}


@pytest.mark.parametrize(
    ("stray", "cause"),
    [
        ("9", "matches no page"),
        ("2v", "matches no page"),
        ("001", "is ambiguous"),
        ("~1", "is out of sequence"),
        ("~4", "is out of sequence"),
    ],
)
def test_a_stray_marker_is_reported_and_its_text_lands_nowhere(brief, stray, cause):
    placement = marked(brief, "1", "2", stray, "3", "4")
    assert placement.texts == {1: "1", 2: "2", 3: "3", 4: "4"}
    (problem,) = placement.problems
    assert f'"{stray.lstrip("~")}" {cause}' in problem


def test_markers_within_running_text_begin_pages(brief):
    assert list(marked(brief, "1", "~2", "~3", "~4").texts) == [1, 2, 3, 4]


def test_one_cross_reference_in_running_text_costs_only_the_words_after_it(brief):
    assert list(marked(brief, "1", "~2", "~1", "~3", "~4").texts) == [1, 2, 3, 4]
    assert marked(brief, "1", "~4", "~2", "~3", "~4").texts == {1: "1", 2: "~2", 3: "~3", 4: "~4"}
    assert list(marked(brief, "1", "~4", "2", "3").texts) == [1, 2, 3]


def test_a_page_marked_twice_gets_neither_text(brief):
    placement = marked(brief, "1", "2", "2", "3", "4")
    assert list(placement.texts) == [1, 3, 4]
    assert "one of 2 for page 2" in placement.problems[0]


def test_unmarked_pages_and_unmarked_text_are_reported(brief):
    before, missing = marked(brief, "", "2", "3").problems
    assert "text before its first marker" in before
    assert "no marker for 2 of 4 pages: 1, 4." in missing


@pytest.mark.parametrize(
    ("typed", "published"),
    [
        ("1 2 4", [1, 4]),
        ("1 2", [1]),
        ("1 4", [4]),
        ("1 ~2 4", [1, 4]),
        ("1 2 3v 4", [1, 4]),
        ("1 2 3 3 4", [1, 4]),
        ("1 ~3 2 4", [1, 4]),
        ("1 2 4 4", [1]),
        ("4 1 2", [1]),
        ("2 1 4", [4]),
        ("3 2 4", [4]),
    ],
)
def test_text_that_may_run_on_into_an_excluded_page_is_held_back(brief, typed, published):
    placement = marked(brief, *typed.split())
    assert sorted(placement.texts.keys() - {3}) == published
    assert any("Put [c.jpg] or [page 3] where" in problem for problem in placement.problems)


def test_a_transcript_that_marks_every_page_may_have_them_in_any_order(brief):
    placement = marked(brief, "3", "1", "4", "2")
    assert (len(placement.texts), placement.problems) == (4, [])


def test_a_reference_in_an_excluded_page_does_not_begin_a_later_one(tmp_path):
    (tmp_path / "editorial.toml").write_text("[documents.brief]\nexclude = [1]")
    scans = [editorial.Scan(f"{name}.jpg") for name in "abcd"]
    brief = editorial.resolve(editorial.load(tmp_path / "editorial.toml"), {"brief": scans})[
        "brief"
    ]
    assert list(marked(brief, "1", "~3", "4").texts) == [1, 4]


def test_page_breaks_count_excluded_scans_and_forgive_a_last_break(brief):
    placement = broken(brief, "a", "", "c", "d", "")
    assert placement.texts == {1: "a", 2: "", 3: "c", 4: "d"}
    assert (placement.marked, placement.problems) == (dict.fromkeys([1, 2, 3, 4], True), [])


@pytest.mark.parametrize("count", [1, 3, 5])
def test_a_page_count_that_differs_publishes_nothing(brief, count):
    placement = broken(brief, *"x" * count)
    assert placement.texts == {}
    assert "but the scans make 4" in placement.problems[0]


@given(
    st.lists(st.sampled_from(["1", "2", "3", "4", "5", "~1", "~2", "~3", "~4", "x"]), min_size=1)
)
def test_text_is_on_the_page_that_its_marker_names_or_reported(brief, markers):
    placement = marked(brief, *markers)
    assert all(text.lstrip("~") == str(number) for number, text in placement.texts.items())
    assert len(placement.texts) == len(markers) or placement.problems
