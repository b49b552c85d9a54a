import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest.check.sequence import gaps_in


def missing(stems):
    gaps = gaps_in([f"{stem}.tif" for stem in stems.split()])
    return [gap.message.rpartition("(")[2].rstrip(")") for gap in gaps]


@pytest.mark.parametrize(
    ("stems", "lost"),
    [
        ("0001 0002 0004", ["0003"]),
        ("p8 p9 p10 p14 p15", ["11 to 13"]),
        ("11v 12r 12v 13v 14r 14v 16r", ["13r", "15r to 15v"]),
        ("f_1_recto f_1_verso f_2_recto f_3_recto f_3_verso", ["2verso"]),
        ("10 11 12 12a 12c 13", ["12b"]),
        ("002 004 006 010 012", ["008"]),
        ("001 003 007 009", ["005"]),
        ("r7_01 r7_02 r7_04 r8_01 r8_02 r8_03", ["03"]),
        ("1871-03-04_1 1871-03-04_2 1871-03-04_4 1871-03-09_1", ["3"]),
        ("0001_300dpi 0002_300dpi 0004_300dpi cover", ["0003"]),
        ("IMG_4410 IMG_4411 IMG_4413 IMG_4414", ["4412"]),
        ("0001_f1r 0002_f1v 0004_f2v 0005_f3r 0007_f4r", ["0003", "0006"]),
        ("01_p1 01_p2 02_p1 04_p1 04_p2 05_p1", ["03"]),
        ("p0001 p0002 p0004 p0005 p0006 p0008", ["0003", "0007"]),
        ("img_0001 img_0002 img_0004 img_0005 img_0007", ["0003", "0006"]),
        (" ".join(str(n) for n in range(1001, 1500) if n % 100), ["1100", "1200", "1300", "1400"]),
    ],
)
def test_a_gap_is_judged_by_the_documents_own_pattern(stems, lost):
    assert missing(stems) == lost


@pytest.mark.parametrize(
    "stems",
    [
        "0001 0002 0003",
        "0040 0041 0041a 0041b 0042 0043 0044",
        "10 11a 11b 12 13",
        "1r 2r 3r 3v 4r 5r",
        "1v 2r 2v 3r",
        "10 20 30 35 40 50",
        "1871-03-04 1871-03-05 1871-03-06 1871-03-19 1872-01-02",
        "18710304 18710305 18710306 18710319",
        "front back spine",
        "0001",
    ],
)
def test_a_whole_sequence_or_a_set_of_names_has_no_gap(stems):
    assert missing(stems) == []


@given(st.sets(st.integers(1000, 1400), min_size=2, max_size=40), st.sampled_from(["IMG_", "DSC0"]))
def test_a_cameras_counter_over_a_selection_gives_one_remark_at_most(numbers, prefix):
    assert len(gaps_in([f"{prefix}{number}.JPG" for number in numbers])) <= 1


@given(st.sets(st.integers(2, 59), max_size=8), st.integers(1, 2), st.sampled_from(["", "rv"]))
def test_every_frame_taken_out_of_a_sequence_lies_in_a_gap(lost, step, sides):
    names = [f"{number * step:03}{side}.jpg" for number in range(1, 62) for side in sides or [""]]
    gaps = gaps_in([name for at, name in enumerate(names) if at not in lost])
    between = (range(names.index(gap.before) + 1, names.index(gap.after)) for gap in gaps)
    assert {at for each in between for at in each} == lost
