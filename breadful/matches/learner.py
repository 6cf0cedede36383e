"""An opponent that learns a person's habits from the finished games, and punishes them."""

from collections.abc import Mapping
from random import Random

from breadful.errors import one_line
from breadful.loading import Game, State
from breadful.matches.poker import readable
from breadful.matches.readers import READERS, REPLIES
from breadful.matches.reference import Reference
from breadful.matches.situations import (
    Situation,
    Tally,
    as_information_state,
    knowledge,
    situation_of,
)
from breadful.solution import Solution
from breadful.strategy.table import profile_of
from breadful.tree import InfoState, Profile, Tree, tree_of
from breadful.tree.values import Valuation

_DOUBT = 2  # imagined games in which the person played the solved strategy
_MOST_NOTICED = 4
_SURPRISE = 0.01  # the chance, under the solved strategy, below which a habit counts as clear


def has_reader(game: Game) -> bool:
    return type(getattr(game, "rules", None)) in READERS


def can_learn(reference: Reference) -> bool:
    return has_reader(reference.game) or reference.is_plausible


def tracked(reference: Reference, state: State) -> Situation | None:
    """The name under which a person's choice here is counted for the learner."""
    if len(state.legal_actions()) < 2 or not can_learn(reference):
        return None
    return situation_of(state) if has_reader(reference.game) else as_information_state(state)


def counts_at(tally: Tally, info: InfoState) -> list[int]:
    return [tally.get(info.text, {}).get(label, 0) for label in info.labels]


def with_habits(tree: Tree, solved: Profile, tallies: Mapping[int, Tally], doubt: float) -> Profile:
    """The solved strategy, moved towards what each person has been seen to do."""
    profile: Profile = [[*map(float, plan)] for plan in solved]
    for seat, tally in tallies.items():
        for info in tree.states[seat]:
            if visits := sum(counts := counts_at(tally, info)):
                pairs = zip(counts, profile[seat][info.span], strict=True)
                profile[seat][info.span] = [(n + doubt * p) / (visits + doubt) for n, p in pairs]
    return profile


class TreeLearner:
    """A best response to the habits. Among equally good moves it plays as the solved strategy."""

    def __init__(self, solution: Solution, tallies: Mapping[int, Tally], seat: int) -> None:
        self._game = solution.game
        self._tree = tree = tree_of(solution.game)
        self._solved, self._tallies, self._seat = profile_of(solution.strategy, tree), tallies, seat
        believed = Valuation(tree, with_habits(tree, self._solved, tallies, _DOUBT))
        self._values = believed.sequence_values(seat, best=True)
        self._slack = 1e-12 * float(tree.largest_payoff) + float(solution.nash_conv or 0)
        self._states = {info.text: info for info in tree.states[seat]}

    def _weights(self, info: InfoState) -> list[float]:
        values = self._values[info.span]
        is_best = [value >= max(values) - self._slack for value in values]
        solved = self._solved[self._seat][info.span]
        usual = [float(p) * best for p, best in zip(solved, is_best, strict=True)]
        return usual if any(usual) else [*map(float, is_best)]

    def step(self, state: State, rng: Random) -> int:
        info = self._states[knowledge(state, self._seat)]
        return rng.choices(info.actions, self._weights(info))[0]

    def _title(self, info: InfoState) -> str:
        return f"“{readable(self._game, info.text)}”"

    def noticed(self, person: int) -> list[str]:
        habits = []
        for info in self._tree.states[person]:
            counts = counts_at(self._tallies.get(person, {}), info)
            solved = self._solved[person][info.span]
            for label, count, p in zip(info.labels, counts, solved, strict=True):
                habits.append((f"At {self._title(info)}", label, count, sum(counts), float(p)))
        if not (lines := _striking(habits)):
            return []
        changes = []
        for info in self._tree.states[self._seat]:
            values, weights = self._values[info.span], self._weights(info)
            usual = sum(
                p * v for p, v in zip(self._solved[self._seat][info.span], values, strict=True)
            )
            if (gain := max(values) - usual) > self._slack:
                label = one_line(info.labels[weights.index(max(weights))], 60)
                changes.append((-gain, f"So at {self._title(info)} it now plays “{label}”."))
        replies = [change for _, change in sorted(changes)[:_MOST_NOTICED]]
        return [line for _, line in lines] + (replies or ["It has found no way to profit by that."])


class ReadingLearner:
    def __init__(self, game: Game, tallies: Mapping[int, Tally]) -> None:
        self._reader = READERS[type(game.rules)](game.rules, tallies)

    def step(self, state: State, rng: Random) -> int:
        moment = state.moment
        move = self._reader.move(moment.position, [*moment.options.values()], rng)
        return int(moment.rules.move_numbers[move])

    def noticed(self, person: int) -> list[str]:
        habits = [
            (f"When {name}", choice, count, sum(counts.values()), 0.5)
            for name, counts in self._reader.tallies.get(person, {}).items()
            if name.split()[0] in REPLIES
            for choice, count in counts.items()
        ]
        return [f"{line} It {REPLIES[where.split()[1]]}." for where, line in _striking(habits)]


Learner = TreeLearner | ReadingLearner


def learner(reference: Reference, tallies: Mapping[int, Tally], seat: int) -> Learner | None:
    if has_reader(reference.game):
        return ReadingLearner(reference.game, tallies)
    solution = reference.solution()
    return None if solution is None else TreeLearner(solution, tallies, seat)


def _striking(habits: list[tuple[str, str, int, int, float]]) -> list[tuple[str, str]]:
    """Of (where, choice, count, visits, expected share), the choices most surely made too often."""
    from scipy.special import bdtrc

    frequent = [habit for habit in habits if habit[2] > max(habit[3] * habit[4] + 0.5, 1)]
    ranked = sorted((bdtrc(habit[2] - 1, *habit[3:]), habit) for habit in frequent)
    return [
        (
            where,
            f"{where} you chose “{one_line(choice, 60)}” {count} of {visits} times"
            + (
                ": a clear habit."
                if chance < _SURPRISE and visits > 10
                else ", which could be chance."
            ),
        )
        for chance, (where, choice, count, visits, _) in ranked[:_MOST_NOTICED]
    ]
