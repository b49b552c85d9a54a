from concurrent.futures import ThreadPoolExecutor

import pytest

import ingest
from tests.ingest.archives import configure, reel, run
from tests.ingest.editing.review.demo import table, toml


def pin(project, page, *options):
    return run("pin", project, "--document", "reel", "--page", page, *options)


def test_a_pin_before_any_build_makes_the_file_and_the_build_obeys(tmp_path):
    reel(tmp_path)
    done = pin(tmp_path, 2, "--turn", "-90", "--why", "a map\nsideways")
    assert toml(tmp_path) == '[documents.reel.pins]\n"0002.jpg" = 270  # a map sideways\n'
    assert '+ "0002.jpg" = 270' in done.stdout
    assert [page.turn for page in ingest.build(tmp_path, jobs=1).pages] == [0, 270, 0]


def test_the_scans_are_found_where_the_last_build_had_them(tmp_path):
    reel(tmp_path)
    ingest.build(tmp_path, raw=(tmp_path / "raw").rename(tmp_path / "scans"), jobs=1)
    assert pin(tmp_path, "1-3 odd", "--turn", 90).returncode == 0
    assert table(tmp_path, "reel") == {"1-3 odd": 90}


def test_a_pin_that_stops_the_build_can_be_removed(tmp_path):
    reel(tmp_path)
    configure(tmp_path, '[documents.reel.pins]\n"gone.jpg" = 90\n')
    assert pin(tmp_path, "gone.jpg", "--remove").returncode == 0
    assert table(tmp_path, "reel") == {}


def test_a_range_names_the_pages_that_it_does_not_turn(tmp_path):
    reel(tmp_path)
    configure(tmp_path, "[documents.reel.pins]\n1 = 90\n2 = 180\n")
    assert "own pin beats this range: 2." in pin(tmp_path, "1-3", "--turn", 90).stdout


def test_pins_made_at_the_same_moment_are_all_kept(tmp_path):
    reel(tmp_path)
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda page: pin(tmp_path, page, "--turn", 90), [1, 2, 3]))
    assert len(table(tmp_path, "reel")) == 3


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["0002.jpeg", "--turn", 90], 'Did you mean "0002.jpg"?'),
        ([2, "--turn", 45], "0, 90, 180 or 270"),
        ([2, "--remove"], "no pin of its own"),
        ([2], "either --turn or --remove"),
    ],
)
def test_a_mistake_gets_its_remedy_and_writes_nothing(tmp_path, arguments, words):
    reel(tmp_path)
    done = pin(tmp_path, *arguments)
    assert (done.returncode, words in done.stderr) == (2, True)
    assert not (tmp_path / "editorial.toml").exists()
