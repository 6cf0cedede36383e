import random
from collections import Counter
from fractions import Fraction

import pytest

import breadful as bf
from tests.games.contract import Contract, legal_labels, play_labels


class TestContract(Contract):
    games = (
        "princess_bread",
        "princess_bread(toss=True)",
        "princess_bread(tell=1)",
        "princess_bread(talk=True,lie_cost=2)",
        "princess_bread(toss=True,talk=True,lie_cost=1/4,tell=1/3)",
    )

    def witnessed(self, game, before, label, after, seat):
        return "a push" if label.startswith("push") and seat != before.offerer else label


@pytest.mark.parametrize(
    ("push", "choice", "returns"),
    [
        ("push safe", "keep", [0, 1]),
        ("push safe", "swap", [1, 0]),
        ("push poison", "keep", [1, 0]),
        ("push poison", "swap", [0, 1]),
    ],
)
def test_whoever_ends_with_the_safe_slice_wins(push, choice, returns):
    assert play_labels(bf.load("princess_bread"), push, choice).returns() == returns


def test_the_toss_decides_who_offers():
    game = bf.load("princess_bread", toss=True)
    assert game.new_initial_state().chance_outcomes() == [(0, 0.5), (1, 0.5)]
    assert play_labels(game, "seat 1 offers").current_player() == 1
    assert play_labels(game, "seat 1 offers", "push poison", "keep").returns() == [0, 1]


def test_only_a_false_claim_moves_the_lie_cost_to_the_chooser():
    game = bf.load("princess_bread", talk=True, lie_cost=0.25)
    assert play_labels(game, "push poison", "say safe", "keep").returns() == [0.75, 0.25]
    assert play_labels(game, "push safe", "say poison", "keep").returns() == [-0.25, 1.25]
    assert play_labels(game, "push poison", "say poison", "keep").returns() == [1, 0]


def test_the_flinch_follows_the_claim_and_only_poison_causes_it():
    game = bf.load("princess_bread", talk=True, tell=Fraction(1, 4))
    poisoned = play_labels(game, "push poison", "say safe")
    assert dict(poisoned.chance_outcomes())[legal_labels(poisoned)["flinch"]] == 0.25
    assert list(legal_labels(play_labels(game, "push safe", "say safe"))) == ["no flinch"]


def test_resampling_follows_bayes_rule():
    state = play_labels(bf.load("princess_bread", tell="3/4"), "push poison", "no flinch")
    rng = random.Random(0)
    drawn = Counter(str(state.resample_from_infostate(1, rng.random)) for _ in range(2000))
    assert drawn["push poison; no flinch"] / 2000 == pytest.approx(1 / 5, abs=0.03)


@pytest.mark.parametrize("tell", [Fraction(1, 5), Fraction(1, 2), Fraction(9, 10)])
def test_check_values_with_a_tell(tell):
    solution = bf.solve(bf.load("princess_bread", tell=tell))
    assert solution.values[0] == (1 - tell) / (2 - tell)
    assert solution.strategy["offerer: start"]["push poison"] == 1 / (2 - tell)


@pytest.mark.parametrize("cost", [Fraction(0), Fraction(1, 3), Fraction(1), Fraction(5, 2)])
def test_check_value_with_a_cost_of_lying(cost):
    solution = bf.solve(bf.load("princess_bread", talk=True, lie_cost=cost))
    assert solution.values[0] == max(0, (1 - cost) / 2)


def test_statistics_tell_what_happened():
    game = bf.load("princess_bread", talk=True, tell="1/2")
    state = play_labels(game, "push poison", "say safe", "no flinch", "keep")
    happened = [name for name, did in game.rules.statistics(state.moment.position).items() if did]
    assert happened == ["offerer won", "poison pushed", "offerer lied"]
