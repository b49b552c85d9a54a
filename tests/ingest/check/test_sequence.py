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
        ("0001 0003", ["0002"]),
        ("0001 0003 0004 0007", ["0002", "0005 to 0006"]),
        ("0001_Smith 0002_Jones 0004_Brown 0005_Lee", ["0003"]),
        ("ms1_1r_m ms1_1v_m ms1_2r_m ms1_3r_m ms1_3v_m", ["2v"]),
        ("01_front 01_back 02_front 03_front 03_back", ["02back"]),
        ("01f 01b 02f 03f 03b", ["02b"]),
        ("1_1 1_2 1_3 2_1 2_2 2_3 4_1 4_2 4_3 5_1 5_3 5_4", ["3", "2"]),
        ("L1_0001 L1_0002 L1_0003 L2_0005 L2_0006", ["0004"]),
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
        "0001_cover 0002 0003_title 0004 0005 0006_retake 0007",
        "cover_001 page_002 page_003 plate_004 page_005 page_006",
        "0001 0002 0003_1 0003_2 0004 0005",
        "10 11 12bis 13 14",
        "1_a 1_d 2_a 2_d 3_a 3_d",
        "2024-01-01_10.15.00 2024-01-01_10.15.05 2024-01-01_10.15.10 2024-01-01_10.15.20",
        "3_May_1914 4_May_1914 6_May_1914 7_May_1914 9_June_1914",
        "1914-May-3 1914-May-4 1914-May-6 May_1st_1915 May_2nd_1915 May_4th_1915",
        "front back spine",
        "0001",
    ],
)
def test_a_whole_sequence_or_a_set_of_names_has_no_gap(stems):
    assert missing(stems) == []


@pytest.mark.parametrize(
    "stems",
    [
        "1901 1902 1903 1905 1906 1910 1911",
        "1914-01 1914-02 1914-05 1914-06 1914-09 1914-10 1915-01 1915-02 1915-07",
    ],
)
def test_years_and_months_give_one_remark(stems):
    assert len(missing(stems)) == 1


@given(
    st.sets(st.integers(1000, 1150), min_size=2, max_size=20),
    st.sampled_from(
        ["IMG_", "DSC0", "P101", "_U5A", "Smith_IMG_", "IMG_20240101_10", "2024010110"]
    ),
)
def test_a_cameras_counter_over_a_selection_gives_one_remark_at_most(numbers, prefix):
    assert len(gaps_in([f"{prefix}{number}.JPG" for number in numbers])) <= 1


@given(st.lists(st.uuids(version=4), max_size=60))
def test_names_that_a_program_drew_at_random_have_no_gap(names):
    assert gaps_in([f"{name}.tif" for name in names]) == []


@given(st.sets(st.integers(2, 59), max_size=8), st.integers(1, 2), st.sampled_from(["", "rv"]))
def test_every_frame_taken_out_of_a_sequence_lies_in_a_gap(lost, step, sides):
    names = [f"{number * step:03}{side}.jpg" for number in range(1, 62) for side in sides or [""]]
    gaps = gaps_in([name for at, name in enumerate(names) if at not in lost])
    between = (range(names.index(gap.before) + 1, names.index(gap.after)) for gap in gaps)
    assert {at for each in between for at in each} == lost
