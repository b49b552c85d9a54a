import functools
import shutil
import threading

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import ingest
from ingest.cli import main
from ingest.editing.confirm.endpoint import Endpoint
from tests.ingest.archives import DEMO, blank, configure, page, save
from tests.ingest.editing.confirm.model_server import completion, error, model_server
from tests.ingest.editing.review.demo import UNSURE, table, toml

KEY = "secret-key"


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    pauses = []
    monkeypatch.setattr("urllib3.Retry._sleep_backoff", lambda retry: pauses.append("backoff"))
    return pauses


def make_project(folder, documents=("loose",)):
    """One unsure page a document, beside a blank one that must stay at home."""
    save(folder, "cover/0001.jpg", blank())
    for document in documents:
        (folder / "raw" / document).mkdir()
        shutil.copy(DEMO / "raw" / UNSURE, folder / "raw" / document / "a.jpg")
    configure(folder, "# ours\n")
    assert sum(page.unsure for page in ingest.build(folder, jobs=1).pages) == len(documents)
    return folder


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return make_project(tmp_path_factory.mktemp("built"))


@pytest.fixture
def project(built, tmp_path):
    return shutil.copytree(built, tmp_path / "project")


@functools.cache
def looks():
    """The unsure scan with its top along each edge, for a reader who holds that it needs 90°."""
    with Image.open(DEMO / "raw" / UNSURE) as scan:
        upright = tones(scan.rotate(-90, expand=True))
    return {edge: np.rot90(upright, k) for k, edge in enumerate(["top", "left", "bottom", "right"])}


def tones(image):
    return np.asarray(image.convert("L").resize((64, 64)), float)


def top_edge(image):
    return min(looks(), key=lambda edge: np.abs(looks()[edge] - tones(image)).mean())


def sees(image):
    return completion(f"Let me look.\n**{top_edge(image).title()}**.")


def confirm(project, reply, *options, ask=False):
    with model_server(reply) as (address, seen):
        arguments = ["confirm", str(project), "--endpoint", address, "--model", "eye-1", *options]
        arguments += [] if ask else ["--yes"]
        return CliRunner().invoke(main, arguments, env={"INGEST_CONFIRM_KEY": KEY}), seen


def test_a_page_is_pinned_when_both_answers_agree(project):
    result, seen = confirm(project, sees)
    assert result.exit_code == 0
    assert "1 unsure page will be sent to 127.0.0.1" in result.stderr
    assert toml(project).endswith('"a.jpg" = 90  # model-labelled by eye-1\n')
    assert len({top_edge(image) for image, _ in seen}) == len(seen) == 2
    assert all(max(image.size) <= 1200 and key == f"Bearer {KEY}" for image, key in seen)
    assert not ingest.build(project).awaits_review


def test_a_reply_in_parts_is_read_without_its_thinking(project):
    def in_parts(image):
        thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
        said = ({"type": "text", "text": text} for text in ("Its top is at the\n", top_edge(image)))
        return completion([thinking, *said, {"type": "reasoning", "text": "\nunclear"}])

    assert confirm(project, in_parts)[0].exit_code == 0
    assert '"a.jpg" = 90' in toml(project)


@pytest.mark.parametrize(
    "answer",
    [
        lambda image: "top",
        lambda image: {"left": "right", "right": "left"}.get(top_edge(image), top_edge(image)),
        lambda image: f"It is not the {top_edge(image)}",
        lambda image: "unclear",
        lambda image: None,
    ],
    ids=["always the same", "left for right", "denial", "unclear", "refusal"],
)
def test_a_useless_model_pins_nothing(project, answer):
    result, _ = confirm(project, lambda image: completion(answer(image)))
    assert (result.exit_code, toml(project)) == (0, "# ours\n")


@pytest.mark.parametrize("line", ["publish = false", "exclude = [1]", "turn = 0", "pins.1 = 0"])
def test_a_page_withheld_or_pinned_since_the_build_is_not_sent(project, line):
    configure(project, f"[documents.loose]\n{line}")
    result, seen = confirm(project, sees)
    assert (result.exit_code, seen) == (0, [])


def test_a_scan_replaced_since_the_build_is_not_judged_by_its_old_picture(project):
    save(project, "loose/a.jpg", page(7))
    result, seen = confirm(project, sees)
    assert ("has changed" in result.stdout, seen) == (True, [])


def test_nothing_is_sent_without_a_yes(project):
    result, seen = confirm(project, sees, ask=True)
    assert (result.exit_code, seen) == (2, [])


def test_a_persons_pin_made_while_the_question_is_out_stands(project):
    def slowly(image):
        configure(project, "[documents.loose.pins]\n1 = 180")
        return sees(image)

    confirm(project, slowly)
    assert table(project, "loose") == {"1": 180}


def test_rate_limits_errors_and_time_outs_are_tried_again(project, no_pauses):
    released = threading.Event()
    troubles = [
        lambda image: error(429, headers={"Retry-After": "1"}),
        lambda image: error(503),
        lambda image: released.wait(30) and error(500),
    ]

    def troubled(image):
        return (troubles.pop(0) if troubles else sees)(image)

    result, _ = confirm(project, troubled, "--timeout", "1")
    released.set()
    assert (result.exit_code, table(project, "loose")) == (0, {"a.jpg": 90})
    assert no_pauses[:2] == ["backoff"] * 2


@pytest.mark.parametrize(
    ("reply", "status", "requests"),
    [
        (error(500), 1, 5),
        (error(200, "not a completion"), 1, 1),
        (error(401, f"{KEY} is wrong"), 2, 1),
        (error(307, headers={"Location": "/v1/chat/completions"}), 2, 1),
    ],
)
def test_a_failing_endpoint_is_reported_without_the_key(project, reply, status, requests):
    result, seen = confirm(project, lambda image: reply)
    assert (result.exit_code, len(seen), toml(project)) == (status, requests, "# ours\n")
    assert "status" in result.output or "not a chat completion" in result.output
    assert KEY not in result.output


def test_an_endpoint_that_keeps_failing_is_given_up_on(tmp_path):
    project = make_project(tmp_path, "abcdef")
    result, _ = confirm(project, lambda image: error(400), "--jobs", "1")
    assert (result.exit_code, result.stdout.count("not pinned")) == (2, 5)
    result, _ = confirm(project, sees, "--limit", "4")
    assert "Pinned 4 of 4" in result.stdout


def test_a_key_is_never_sent_unencrypted_to_another_machine():
    with pytest.raises(ingest.IngestError, match="unencrypted"):
        Endpoint("http://models.example/v1", "eye-1", KEY, timeout=1, jobs=1)
