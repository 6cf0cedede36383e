"""The keys of lessons 1 to 5 are closed forms. Here each is computed from a game instead."""

from fractions import Fraction
from itertools import product

import pytest
import sympy

import breadful as bf
from breadful.lessons.exercises import lesson03, lesson05

SLICES = ["safe", "poison"]
HALF = Fraction(1, 2)


def variants(lesson, name):
    """A student's work and its values, for each variant that 200 ids reach."""
    works = (bf.classroom.start(lesson, student=f"s{n}") for n in range(200))
    return {str(work.variant(name)): (work, work.variant(name)) for work in works}.values()


def duel(poison, keep):
    return {
        "offerer: start": {"push poison": poison, "push safe": 1 - poison},
        "chooser: saw no flinch": {"keep": keep, "swap": 1 - keep},
        "chooser: saw a flinch": {"swap": 1},
    }


def test_information_sets_of_repeated_games():
    for work, given in variants("lesson01", "information_sets"):

        @bf.game(players=2)
        def repeated_bread(table, games=given["games"]):
            for _ in range(games):
                pushed = table.choose(0, SLICES, seen_by=[])
                table.choose(1, ["keep", "swap"])
                table.show(pushed)
            return 0, 0

        work.require("information_sets", len(bf.Strategy.uniform(repeated_bread).of(1)))


def test_matching_a_habit_is_no_best_response():
    for work, given in variants("lesson01", "punish"):
        matching = {"swap": given["poison"], "keep": 1 - given["poison"]}
        assert not work.check("punish", {"chooser: was offered a slice": matching})


def test_exploitability_of_a_chooser():
    for work, given in variants("lesson02", "price_a_habit"):
        game = bf.load("princess_bread", tell=given["tell"])
        reply = bf.best_response(game, duel(HALF, given["keep"]), seat=0)
        taken = bf.evaluate(game, reply).values[0]
        work.require("price_a_habit", taken - bf.solve(game).values[0])
        assert not work.check("price_a_habit", taken)


def test_the_formula_for_a_tell():
    formulas = bf.solve_symbolic("princess_bread", "tell", (0, "999/1000"))
    bf.classroom.start("lesson02").require("any_tell", formulas.values[0].subs("tell", "t"))


@pytest.mark.parametrize("tell", ["1/10", "1/3", "3/4"])
def test_the_formula_for_a_tell_and_a_fine(tell):
    key = sympy.sympify(lesson03.assignment.key()["tell_and_fine"])
    formulas = bf.solve_symbolic("princess_bread", "lie_cost", (0, 1), talk=True, tell=tell)
    difference = key.subs({"t": sympy.Rational(tell), "c": formulas.symbol}) - formulas.values[0]
    assert sympy.simplify(difference) == 0


def test_any_belief_that_justifies_the_swap_is_right():
    work = bf.classroom.start("lesson03")
    beliefs = [Fraction(n, 4) for n in range(5)]
    assert [p for p in beliefs if work.check("surprise", [1 - p, p])] == beliefs[2:]


@pytest.mark.parametrize(
    "rule",
    [
        lambda regrets: [r / (sum(regrets) or 1) for r in regrets],
        lambda regrets: [max(r, 0) for r in regrets],
        lambda regrets: [max(r, 0) / (sum(max(x, 0) for x in regrets) or 1) for r in regrets],
        lambda regrets: [k == regrets.index(max(regrets)) for k in range(len(regrets))],
        lambda regrets: [0.5, 0.5],
    ],
    ids=["keeps negatives", "does not divide", "no fallback", "greedy", "two moves only"],
)
def test_faulty_regret_matching_is_told_which_case_fails(rule):
    for work, given in variants("lesson04", "regret_matching"):
        cases = [given["regrets"], [-2, -1, -4], [0, 0], [0.25, -1]]
        verdict = work.check("regret_matching", [rule(case) for case in cases])
        assert not verdict and verdict.feedback.startswith("For [")


def silent_round(players, **rules):
    return bf.load("meet_your_baker", players=players, max_rounds=1, talk=False, **rules)


def test_the_formula_for_a_table_of_any_size():
    key = sympy.sympify(lesson05.assignment.key()["any_table"])
    for players in range(3, 7):
        game = silent_round(players)
        assert key.subs("n", players) == bf.evaluate(game, bf.Strategy.uniform(game)).values[0]


def test_the_worth_of_a_coin():
    for work, given in variants("lesson05", "coin"):
        game = silent_round(given["players"], ending="collective")
        shared = bf.analysis.correlated_equilibrium(game, range(1, given["players"]))
        separate = bf.evaluate(game, bf.Strategy.uniform(game))
        work.require("coin", shared.values[1] - separate.values[1])


def test_a_leaky_coin_is_obeyed_up_to_the_key_and_no_further():
    @bf.game(players=6)
    def leaky_coin(table, seated=4, leak=0.0):
        guests = list(range(1, seated))
        coin = table.chance(SLICES, seen_by=guests)
        if table.chance({True: leak, False: 1 - leak}, seen_by=[]):
            table.show(coin, to=0)
        baker, *played = [table.choose(seat, SLICES, seen_by=[]) for seat in range(seated)]
        payoffs = [Fraction(1, seated)] * seated
        if len(set(played)) == 1:
            payoffs = [int(baker == played[0]), *[int(baker != played[0])] * len(guests)]
        return payoffs + [0] * (6 - seated)

    def is_obeyed(seated, leak):
        game = leaky_coin(seated=seated, leak=leak)
        uniform = bf.Strategy.uniform(game)
        told = {name: {kind: 1} for name, kind in product(uniform, SLICES) if kind in name}
        return bf.evaluate(game, uniform | told).nash_conv == 0

    for work, given in variants("lesson05", "leak"):
        [key] = [Fraction(n, 30) for n in range(31) if work.check("leak", Fraction(n, 30))]
        assert is_obeyed(given["players"], key)
        assert not is_obeyed(given["players"], key + Fraction(1, 100))
