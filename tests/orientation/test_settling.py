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


def last(ballots):
    decision = settle(ballots).decisions[-1]
    return decision.turn, decision.basis, decision.unsure


def turn_of(ballots):
    [vote] = settle(ballots).votes
    return vote.turn


def test_a_pin_wins_for_its_page_and_silences_the_report():
    assert last([*[sure(90)] * 3, weak(270, pin=180)]) == (180, "pin", False)


@pytest.mark.parametrize(
    ("agreeing", "others", "turn"), [(2, 0, None), (3, 0, 90), (8, 1, None), (9, 1, 90)]
)
def test_a_documents_turn_takes_three_voters_and_nine_in_ten(agreeing, others, turn):
    assert turn_of([sure(90)] * agreeing + [sure(270)] * others) == turn


def test_only_sure_pages_vote():
    assert turn_of([sure(90), sure(90), weak(90), weak(90, "conflicting"), BLANK]) is None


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
