import random
from fractions import Fraction

import pytest
from open_spiel.python.algorithms import expected_game_score, exploitability

import breadful as bf
from tests.helpers import (
    Node,
    brute_gain,
    brute_value,
    leaf,
    nested_game,
    random_table,
    random_tree,
)


@pytest.mark.parametrize("seats", [1, 2, 3])
def test_values_gains_and_best_responses_match_brute_force(seats):
    rng, compared = random.Random(seats), 0
    for _ in range(25):
        root = random_tree(rng, lambda: [rng.randint(-3, 3) for _ in range(seats)], seats)
        game = nested_game(root, seats)
        table = random_table(rng, bf.Strategy.uniform(game))
        result = bf.evaluate(game, bf.Strategy(game, table))
        assert result.exact
        for seat in range(seats):
            assert result.values[seat] == brute_value(root, table, seat)
            reply = bf.best_response(game, table, seat)
            assert brute_value(root, reply, seat) == result.values[seat] + result.gains[seat]
            if (gain := brute_gain(root, table, seat, most=300)) is not None:
                assert result.gains[seat] == gain
                compared += 1
    assert compared >= 10


@pytest.mark.parametrize(
    "name",
    [
        "princess_bread(toss=True,talk=True,lie_cost=1/4,tell=1/3)",
        "meet_your_baker(players=3,max_rounds=1,ending=collective)",
        "kuhn_poker(players=3)",
        "goofspiel(num_cards=3,imp_info=True)",
        "matrix_rpsw",
    ],
)
def test_openspiel_agrees_on_values_and_nash_conv(name):
    game = bf.load(name)
    strategy = bf.Strategy(game, random_table(random.Random(0), bf.Strategy.uniform(game)))
    result, policy = bf.evaluate(game, strategy), strategy.to_policy()
    values = expected_game_score.policy_value(game.new_initial_state(), [policy] * 3)
    assert [float(value) for value in result.values] == pytest.approx(values)
    assert float(result.nash_conv) == pytest.approx(exploitability.nash_conv(game, policy))


def test_floats_in_give_floats_out():
    game = bf.load("princess_bread")
    biased = bf.Strategy.uniform(game) | {"offerer: start": {"push safe": 0.7, "push poison": 0.3}}
    result = bf.evaluate(game, biased)
    assert not result.exact
    assert all(type(number) is float for number in (*result.values, *result.gains))
    assert result.gains == pytest.approx((0, 0.2))


def test_a_best_response_needs_only_the_other_seats():
    offerer = {"offerer: start": {"push safe": "2/3", "push poison": "1/3"}}
    reply = bf.best_response("princess_bread", offerer, 1)
    assert list(reply.of(1).values()) == [{"keep": 1, "swap": 0}]
    with pytest.raises(bf.BreadfulError, match="no probabilities for seat 1"):
        bf.evaluate("princess_bread", offerer)
    with pytest.raises(bf.BreadfulError, match="no seat 2"):
        bf.best_response("princess_bread", offerer, 2)


def test_action_values_are_conditional_on_what_the_seat_saw():
    game = bf.load("princess_bread", tell="1/2")
    values = bf.action_values(game, bf.Strategy.uniform(game))
    assert values["chooser: saw no flinch"] == {"keep": Fraction(2, 3), "swap": Fraction(1, 3)}
    assert values["chooser: saw a flinch"] == {"keep": 0, "swap": 1}
    never_poison = bf.Strategy.uniform(game) | {"offerer: start": {"push safe": 1}}
    assert "chooser: saw a flinch" not in bf.action_values(game, never_poison)


def test_an_absent_minded_driver_has_a_value_but_no_gains():
    game = nested_game(Node(0, "exit?", (leaf(0), Node(0, "exit?", (leaf(4), leaf(1))))), seats=1)
    result = bf.evaluate(game, {"0: exit?": {"0": "1/3", "1": "2/3"}})
    assert (result.values, result.gains, result.nash_conv) == ((Fraction(4, 3),), None, None)
    with pytest.raises(bf.BreadfulError, match=r'perfect recall: at "0: exit\?"'):
        bf.solve(game)


def test_a_strategy_for_another_game_is_refused_but_can_be_carried_over():
    solved = bf.solve("princess_bread(tell=1/3)").strategy
    other = bf.load("princess_bread", tell="1/2")
    with pytest.raises(bf.BreadfulError, match=r"is for princess_bread\(tell=1/3\)"):
        bf.evaluate(other, solved)
    assert bf.evaluate(other, bf.Strategy(other, solved)).nash_conv > 0
