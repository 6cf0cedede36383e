"""Resampling in the large games, against a listing of every history that fits."""

import random
from collections import Counter

import pytest

import breadful as bf
from tests.games import samples
from tests.games.contract import play_labels, playout


def possible_positions(moment, seat):
    """Every position that fits the seat's view, weighted by chance alone."""
    path = moment.path()
    weights = {path[0].position: (path[0], 1.0)}
    for real in path[1:]:
        following = {}
        for before, weight in weights.values():
            odds = dict(before.chances()) if before.mover < 0 else dict.fromkeys(before.options, 1)
            for action, chance in odds.items():
                child = before.child(action)
                if child.news(seat) == real.news(seat):
                    total = following.get(child.position, (child, 0))[1] + weight * chance
                    following[child.position] = child, total
        weights = following
    total = sum(weight for _, weight in weights.values())
    return {position: weight / total for position, (_, weight) in weights.items()}


@pytest.mark.parametrize(
    "name",
    [
        "penny_breadful(safe=4,poison=3,talk=False)",
        "penny_breadful(safe=4,poison=3,talk=False,blind_swap=True,crossover=True,spectators=1)",
        "reapers_bridge(players=3,teams=EGG,souls=4,jokers=1,max_rank=2,copies=1,target=3,hand=1)",
        "bread_and_chocolate(ranks=4,copies=1,hand=2)",
        "bread_and_chocolate(ranks=3,copies=2,hand=3)",
    ],
)
def test_worlds_are_drawn_as_often_as_chance_makes_them(name):
    game, rng, draws = bf.load(name), random.Random(0), 600
    uncertain = 0
    while uncertain < 3:
        moment = rng.choice(playout(game, rng, most_moves=40)[8:]).moment
        seat = rng.randrange(game.num_players())
        exact = possible_positions(moment, seat)
        if not 2 <= len(exact) <= 16:
            continue
        uncertain += 1
        drawn = Counter()
        for _ in range(draws // 10):
            worlds = game.rules.worlds(moment, seat, rng)
            drawn.update(worlds.position() for _ in range(10))
        assert set(drawn) <= set(exact)
        assert sum(abs(drawn[position] / draws - p) for position, p in exact.items()) / 2 < 0.08


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(
    "sample", [samples.penny_breadful, samples.reapers_bridge, samples.bread_and_chocolate]
)
def test_a_resampled_history_fits_every_seat_at_any_moment(sample, seed):
    game, rng = bf.load(sample(seed)), random.Random(seed)
    states = playout(game, rng)
    for state in (states[0], *rng.choices(states, k=3), states[-1]):
        seat = rng.randrange(game.num_players())
        twin = state.resample_from_infostate(seat, rng.random)
        assert twin.information_state_string(seat) == state.information_state_string(seat)
        assert twin.observation_tensor(seat) == state.observation_tensor(seat)


def test_resampling_keeps_up_with_a_round_of_very_many_blind_swaps():
    name = "penny_breadful(players=6,full=6,safe=30,poison=15,blind_swap=True,max_rounds=1)"
    state = playout(bf.load(name), rng := random.Random(1))[-1]
    assert str(state).count("swap slice") > 15
    twin = state.resample_from_infostate(0, rng.random)
    assert twin.information_state_string(0) == state.information_state_string(0)


def long_game(turns):
    game, rng = bf.load("bread_and_chocolate"), random.Random(5)
    while True:
        for state in playout(game, rng):
            if state.moment.position.turns == turns:
                return state


def test_resampling_honours_the_order_of_a_turned_over_pile():
    state, rng = long_game(150), random.Random(0)
    assert state.moment.position.resets > 2
    played = [text for text in state.moment.seen_by(0) if " played " in text or "reset" in text]
    last_reset = max(place for place, text in enumerate(played) if "reset" in text)
    twins = [state.resample_from_infostate(0, rng.random).moment.position for _ in range(10)]
    # The card that was on top of the face-up pile is now at the bottom of the stock.
    assert {str(twin.piles.stock[0]) for twin in twins} == {played[last_reset - 1].split(" a ")[1]}
    assert len(set(twins)) > 1


def test_a_seat_that_drew_had_nothing_to_play():
    game, rng = bf.load("bread_and_chocolate", ranks=5, copies=1, hand=1), random.Random(0)
    state = play_labels(game, "red 3", "red 4", "black 3", "black ace", "flip", "draw")
    held = {
        str(state.resample_from_infostate(0, rng.random).moment.position.hands[1][0])
        for _ in range(100)
    }
    # On the ace a two would have been played. A five needs five more cards to pay for it.
    assert held == {"red ace", "red 4", "black 4", "red 5", "black 5"}


def test_a_reaper_who_passed_holds_no_soul_and_no_card_that_fits():
    game = bf.load("reapers_bridge", players=3, teams="EGG", hand=0, target=4, max_rank=6)
    state, rng = play_labels(game, "soul", "lay a soul", "red 6", "pass"), random.Random(0)
    hands = {
        state.resample_from_infostate(0, rng.random).moment.position.hands[1] for _ in range(99)
    }
    assert {str(card) for (card,) in hands} == {"joker", "red 5", "black 5", "red 6", "black 6"}
