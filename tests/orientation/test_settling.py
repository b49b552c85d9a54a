from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orientation.reading import TURNS, Reading
from orientation.settling import Ballot, settle

BLANK = Ballot(Reading(0, 0, "no writing"))


def sure(turn, *, decisive=False, **marks):
    return Ballot(Reading(turn, 0.9, "sure", decisive), **marks)


def weak(turn, state="weak", **marks):
    return Ballot(Reading(turn, 0.5, state, doubt="it is faint"), **marks)


def leaning(turn, belief, **marks):
    """A weak page, whose doubt is all for the opposite turn."""
    beliefs = tuple({0: belief, 180: 1 - belief}.get((t - turn) % 360, 0) for t in TURNS)
    return Ballot(Reading(turn, belief**2, "weak", doubt="it is faint", beliefs=beliefs), **marks)


def picture(turn, belief=0.99, **marks):
    ballot = leaning(turn, belief, **marks)
    return replace(ballot, reading=replace(ballot.reading, picture=True))


def outcomes(ballots):
    return [(decision.turn, decision.unsure) for decision in settle(ballots).decisions]


def last(ballots):
    decision = settle(ballots).decisions[-1]
    return decision.turn, decision.basis, decision.unsure


def turn_of(ballots):
    [vote] = settle(ballots).votes
    return vote.turn


def test_a_pin_wins_for_its_page_and_silences_the_report():
    assert last([*[sure(90)] * 3, weak(270, pin=180)]) == (180, "pin", False)


@pytest.mark.parametrize(
    ("agreeing", "others", "turn"),
    [(1, 0, None), (1, 1, None), (3, 0, 90), (8, 1, None), (9, 1, 90)],
)
def test_a_documents_turn_takes_several_pages_and_nine_in_ten_of_the_sure_ones(
    agreeing, others, turn
):
    assert turn_of([sure(90)] * agreeing + [sure(270)] * others) == turn


def test_a_majority_of_sure_pages_outweighs_any_number_of_weak_ones():
    [vote] = settle([sure(0)] * 3 + [leaning(90, 0.88)] * 30).votes
    assert (vote.turn, vote.pooled, vote.leanings) == (0, False, {90: 30})


@pytest.mark.parametrize("turn", [0, 90, 270])
def test_twelve_weak_pages_that_lean_one_way_settle_their_document(turn):
    assert outcomes([weak(turn)] * 12 + [BLANK]) == [(turn, False)] * 13
    assert settle([weak(turn)] * 12).votes[0].pooled


def test_weak_pages_that_lean_different_ways_settle_nothing():
    assert outcomes([leaning(90, 0.88)] * 8 + [leaning(270, 0.6)] * 4) == [(0, True)] * 12


def test_weak_pages_do_not_overrule_a_sure_one():
    assert outcomes([sure(0), *[leaning(90, 0.88)] * 11]) == [(0, False), *[(0, True)] * 11]


@pytest.mark.parametrize("turn", TURNS)
def test_the_two_pages_of_a_letter_support_each_other(turn):
    assert outcomes([leaning(turn, 0.7)]) == [(0, True)]
    certain = Ballot(replace(leaning(turn, 0.995).reading, state="sure"))
    assert outcomes([certain, leaning(turn, 0.7)]) == [(turn, False)] * 2


def test_leaving_alone_takes_less_than_turning_and_turning_over_takes_the_most():
    def pages_needed(turn):
        settles = (
            n for n in range(1, 500) if outcomes([leaning(turn, 0.8)] * n)[0] == (turn, False)
        )
        return next(settles, None)

    assert pages_needed(0) == 1
    assert pages_needed(90) == pages_needed(270) > 2
    assert pages_needed(180) is None


def test_a_barely_sure_page_is_turned_sideways_alone_but_over_only_with_a_second():
    def barely(turn):
        return Ballot(replace(leaning(turn, 0.84).reading, state="sure"))

    assert outcomes([barely(90)]) == [(90, False)]
    assert outcomes([barely(180)]) == [(0, True)]
    assert outcomes([barely(180)] * 2) == [(180, False)] * 2


def test_a_page_that_leans_upright_is_listed_when_its_neighbour_is_surely_not():
    assert outcomes([sure(180), leaning(0, 0.8)]) == [(180, False), (0, True)]


def test_a_picture_is_never_turned_by_its_lettering_but_is_listed_if_that_is_clear():
    assert outcomes([picture(90)] * 12) == [(0, True)] * 12
    assert outcomes([picture(90, 0.7)]) == outcomes([picture(0)]) == [(0, False)]


def test_a_picture_follows_its_document():
    assert last([*[sure(90)] * 3, picture(270, 0.7)]) == (90, "majority", False)
    assert last([*[sure(90)] * 3, picture(0)]) == (90, "majority", True)


def test_the_sideways_back_of_a_postcard_does_not_turn_its_front():
    assert outcomes([picture(0, 0.6), sure(90)]) == [(0, False), (90, False)]
    assert outcomes([picture(90, 0.6), sure(90)]) == [(0, True), (90, False)]


def test_a_document_that_is_doubtful_as_a_whole_gets_one_question():
    question = settle([BLANK, *[weak(180)] * 11, weak(0), weak(180, pin=0)]).question
    assert (question.turn, question.pages) == (180, tuple(range(1, 13)))
    assert question.reason == "12 pages are in doubt, and 11 of them may be upside down"


@pytest.mark.parametrize(
    "ballots",
    [
        [weak(180)],
        [*[sure(0)] * 9, weak(180), weak(180)],
        [sure(0), *[weak(180)] * 5],
        [sure(0, tag="/Rotate 90"), *[weak(180)] * 5],
        [*[weak(180, tag="/Rotate 90")] * 3, *[weak(180)] * 3],
    ],
    ids=["one page", "a few pages", "a sure page", "a righted page", "two groups"],
)
def test_no_question_is_asked_where_one_turn_for_the_document_is_no_answer(ballots):
    settlement = settle(ballots)
    assert settlement.question is None
    assert any(decision.unsure for decision in settlement.decisions)


def test_risk_rises_as_a_page_leans_away_from_the_turn_it_is_given():
    pages = [leaning(0, 0.7), leaning(0, 0.55), leaning(180, 0.55), leaning(180, 0.85)]
    alone = [settle([page]).decisions[0].risk for page in pages]
    among_upright = [settle([page, *[sure(0)] * 9]).decisions[0].risk for page in pages]
    assert alone == sorted(set(alone))
    assert among_upright == sorted(set(among_upright))
    assert all(a > b for a, b in zip(alone, among_upright, strict=True))


def test_pages_that_someone_righted_vote_apart():
    tag = "orientation 6"
    settled = settle([sure(90)] * 3 + [sure(0, tag=tag)] * 3 + [weak(0, tag=tag), weak(90)])
    assert [(vote.tag, vote.turn) for vote in settled.votes] == [("", 90), (tag, 0)]
    assert [decision.turn for decision in settled.decisions] == [90, 90, 90, 0, 0, 0, 0, 90]
    assert not any(decision.unsure for decision in settled.decisions)


@pytest.mark.parametrize("state", ["weak", "conflicting"])
@pytest.mark.parametrize(("own", "unsure"), [(90, False), (270, True)])
def test_a_doubtful_page_follows_its_document_and_is_listed_if_it_disagrees(state, own, unsure):
    assert last([*[sure(90)] * 3, weak(own, state)]) == (90, "majority", unsure)


def test_a_blank_leaf_follows_its_document_and_is_never_listed():
    assert last([*[sure(90)] * 3, BLANK]) == (90, "majority", False)
    assert last([sure(90), BLANK]) == (0, "none", False)


def test_one_sheet_fed_upside_down_takes_its_own_turn_and_is_named():
    decision = settle([*[sure(0)] * 9, sure(180, decisive=True)]).decisions[-1]
    assert (decision.turn, decision.unsure, decision.dissents) == (180, False, True)


def test_a_page_that_contradicts_on_less_is_listed_and_never_turned_against_upright():
    assert last([*[sure(90)] * 9, sure(0)]) == (0, "none", True)
    assert last([*[sure(90)] * 9, sure(270)]) == (90, "majority", True)


def test_without_a_documents_turn_sure_pages_take_their_own_and_weak_ones_stay():
    decisions = settle([sure(90), sure(270)] * 3 + [weak(90)]).decisions
    assert [decision.turn for decision in decisions] == [90, 270] * 3 + [0]
    assert [decision.unsure for decision in decisions] == [False] * 6 + [True]
    assert "it is faint" in decisions[-1].reason


def test_a_legible_document_can_be_upside_down():
    assert turn_of([sure(180)] * 3 + [weak(180)] * 3) == 180


def test_a_hard_document_is_not_turned_over_on_the_word_of_a_few_pages():
    decisions = settle([sure(180, decisive=True)] * 3 + [weak(180)] * 4).decisions
    assert {(decision.turn, decision.unsure) for decision in decisions} == {(0, True)}


def test_a_hard_document_on_its_side_is_still_righted():
    assert turn_of([sure(90)] * 3 + [weak(90)] * 9) == 90


turns = st.sampled_from(TURNS)
tags = st.sampled_from(["", "", "/Rotate 90"])
documents = st.lists(
    st.builds(sure, turns, decisive=st.booleans(), tag=tags)
    | st.builds(weak, turns, tag=tags)
    | st.builds(leaning, turns, st.floats(0.51, 0.9), tag=tags)
    | st.builds(picture, turns, tag=tags)
    | st.just(sure(180))
    | st.just(BLANK),
    min_size=1,
    max_size=20,
)


@given(documents, turns)
def test_a_pin_changes_neither_the_vote_nor_any_other_page(ballots, pin):
    before, after = settle(ballots), settle([replace(ballots[0], pin=pin), *ballots[1:]])
    assert (after.votes, after.decisions[1:]) == (before.votes, before.decisions[1:])


@given(documents)
def test_the_order_of_pages_does_not_matter(ballots):
    assert settle(ballots[::-1]).decisions[::-1] == settle(ballots).decisions


@given(documents)
def test_a_page_that_is_surely_upright_is_never_turned(ballots):
    assert last([*ballots, sure(0)])[0] == 0


@given(documents, turns)
def test_a_picture_changes_no_other_page(ballots, turn):
    assert settle([*ballots, picture(turn)]).decisions[:-1] == settle(ballots).decisions
