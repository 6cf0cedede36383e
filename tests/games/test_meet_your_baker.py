from fractions import Fraction
from functools import cache

import numpy as np
import pytest

import breadful as bf
from breadful.tree import tree_of
from tests.games.contract import Contract, legal_labels, play_labels

SAFE, POISON = "play safe", "play poison"


class TestContract(Contract):
    games = (
        "meet_your_baker",
        "meet_your_baker(players=2)",
        "meet_your_baker(players=3,talk=False,max_rounds=3)",
        "meet_your_baker(players=5,ending=collective)",
        "meet_your_baker(players=6,max_rounds=2)",
    )

    def witnessed(self, game, before, label, after, seat):
        if not label.startswith("play"):
            return label
        if len(before.played) + 1 == len(before.living):
            return *before.played, label
        return label if before.living[len(before.played)] == seat else None


def silent(**parameters):
    return bf.load("meet_your_baker", talk=False, **parameters)


def test_the_baker_lays_and_claims_then_the_others_speak_then_play():
    state, turns = bf.load("meet_your_baker", players=3).new_initial_state(), []
    while not state.is_terminal():
        turns.append((state.current_player(), next(iter(legal_labels(state))).split()[0]))
        state.apply_action(state.legal_actions()[0])
    assert turns == [(0, "play"), (0, "say"), (1, "say"), (2, "say"), (1, "play"), (2, "play")]


def test_the_baker_wins_alone_when_all_match():
    assert play_labels(silent(), SAFE, SAFE, SAFE, SAFE).returns() == [1, 0, 0, 0]


def test_an_unmatched_baker_is_out_and_the_last_seat_left_wins():
    state = play_labels(silent(players=3), SAFE, POISON, POISON)
    assert state.current_player() == 1
    assert play_labels(silent(players=3), SAFE, POISON, POISON, SAFE, POISON).returns() == [0, 0, 1]


def test_the_baker_names_a_matching_seat_and_play_goes_clockwise_from_it():
    split = SAFE, SAFE, POISON, SAFE
    assert list(legal_labels(play_labels(silent(), *split))) == ["name seat 1", "name seat 3"]
    assert play_labels(silent(), *split, "name seat 3").current_player() == 3
    assert play_labels(silent(), *split, "name seat 3", SAFE).current_player() == 0


def test_in_the_collective_ending_the_first_defeat_is_a_whole_win_for_every_other_seat():
    state = play_labels(silent(ending="collective"), SAFE, POISON, POISON, POISON)
    assert state.returns() == [0, 1, 1, 1]


def test_what_a_seat_says_does_not_bind_it():
    state = play_labels(bf.load("meet_your_baker", players=2), SAFE, "say poison", "say safe")
    assert list(legal_labels(state)) == [SAFE, POISON]


def test_at_the_cap_the_baker_still_names_and_the_living_share():
    game = silent(max_rounds=1)
    assert not play_labels(game, SAFE, SAFE, POISON, POISON).is_terminal()
    assert play_labels(game, SAFE, SAFE, POISON, POISON, "name seat 1").returns() == [0.25] * 4
    assert play_labels(game, SAFE, POISON, POISON, POISON).returns() == [0, 1 / 3, 1 / 3, 1 / 3]


def test_check_values_of_one_round():
    game = bf.load("meet_your_baker", players=4, max_rounds=1)
    assert len(tree_of(game).sequences) == 352
    values = bf.evaluate(game, bf.Strategy.uniform(game)).values
    assert values == (Fraction(5, 16), *[Fraction(11, 48)] * 3)


def test_coin_flips_at_three_seats_tend_to_the_check_value_as_the_cap_grows():
    rules = silent(players=3, max_rounds=40).rules

    @cache
    def values(kitchen):
        if kitchen.winners:
            return np.array(rules.payoffs(kitchen), dtype=float)
        return np.mean([values(rules.after(kitchen, m)[0]) for m in rules.moves(kitchen)], axis=0)

    assert values(rules.start()) == pytest.approx((2 / 5, 3 / 10, 3 / 10), abs=1e-12)


@pytest.mark.parametrize(
    ("parameters", "labels", "rounds", "ending"),
    [
        ({}, [SAFE, SAFE, SAFE], 1, "Baker matched by all"),
        ({}, [SAFE, POISON, POISON, SAFE, POISON], 2, "last one standing"),
        ({"ending": "collective"}, [SAFE, POISON, POISON], 1, "collective win"),
        ({"max_rounds": 1}, [SAFE, POISON, POISON], 1, "cap reached"),
    ],
)
def test_statistics_count_the_rounds_and_name_one_ending(parameters, labels, rounds, ending):
    game = silent(players=3, **parameters)
    facts = game.rules.statistics(play_labels(game, *labels).moment.position)
    assert {name: value for name, value in facts.items() if value} == {"rounds": rounds, ending: 1}
