import math
from itertools import count

import pytest

import breadful as bf
from tests.games.contract import play_labels


def after(game, *actions):
    state = bf.load(game).new_initial_state()
    for action in actions:
        state.apply_action(action)
    return state


def search(state, simulations, seed=0):
    return bf.bot(state.get_game(), "search", state.current_player(), seed, simulations=simulations)


def test_it_looks_ahead_to_block_in_a_game_of_perfect_information():
    state = after("tic_tac_toe", 0, 4, 1)
    assert search(state, 400).step(state) == 2


def test_its_interval_covers_the_value_that_bayes_rule_gives():
    state = play_labels(bf.load("princess_bread", tell="3/4"), "push poison", "no flinch")
    keep, swap = search(state, 1000).estimates(state)
    assert (keep.label, keep.simulations + swap.simulations) == ("keep", 1000)
    assert keep.low < 4 / 5 < keep.high < keep.low + 0.08
    assert swap.low < 1 / 5 < swap.high


def test_it_draws_worlds_from_the_tree_of_a_game_that_cannot_resample():
    game = "liars_dice(dice_sides=3)"
    # Having rolled a 1, it hears a bid of two 2s, which cannot be true.
    states = [after(game, hidden, 0, 4) for hidden in range(3)]
    reports = [search(state, 60).estimates(state) for state in states]
    assert reports[0] == reports[1] == reports[2]
    assert (reports[0][0].label, reports[0][0].value) == ("Liar", 1)


def test_a_tree_too_large_to_list_is_refused_and_not_walked_again(monkeypatch):
    game = bf.load("liars_dice(dice_sides=3)")
    for limit in (100, 400_000):
        monkeypatch.setattr("breadful.bots.simulators._MOST_NODES", limit)
        with pytest.raises(bf.BreadfulError, match="its tree cannot be listed"):
            bf.bot(game, "search")


def test_it_overrules_the_heuristic_on_good_evidence():
    # The heuristic tosses a coin for its team, but the Rapture makes Good far better here.
    game = bf.load("reapers_bridge", preset="mini", teams="", rapture=5)
    state = game.new_initial_state()
    chosen = {state.action_to_string(search(state, 150, seed).step(state)) for seed in range(6)}
    assert chosen == {"choose Good"}


def test_asking_for_estimates_foretells_the_move_and_changes_nothing():
    state = after("kuhn_poker", 1, 0)
    asked, unasked = search(state, 4), search(state, 4)
    for _ in range(20):
        assert asked.estimates(state)[0].action == asked.step(state) == unasked.step(state)


def test_a_move_that_the_budget_did_not_reach_claims_nothing():
    last = search(state := after("tic_tac_toe"), 3).estimates(state)[-1]
    assert math.isnan(last.value) and (last.low, last.high, last.simulations) == (-1, 1, 0)


@pytest.mark.parametrize(("options", "ticks"), [({}, 1000), ({"seconds": 0.1}, 100)])
def test_it_stops_on_time_after_one_second_by_default(monkeypatch, options, ticks):
    clock = count()
    monkeypatch.setattr("breadful.bots.search.monotonic", lambda: next(clock) / 1000)
    bf.bot("kuhn_poker", "search", **options).step(after("kuhn_poker", 0, 1))
    assert ticks <= next(clock) < ticks + 10
