"""The search for an equilibrium of Penny Breadful, from the last rounds back to the first.

With three seats or more, regret matching need not converge. Here its current plan mostly does,
and often lands exactly. So each round gets many short attempts from seeded starts, several at
once. The first in order to succeed is taken, and the result does not depend on timing.
"""

import os
import threading
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing

import numpy as np

from breadful.progress import Progress
from breadful.solvers.budget import Budget
from breadful.solvers.rounds.certificate import Values, solve_chain, spots_of, worth_to
from breadful.solvers.rounds.graph import Chances, Stage
from breadful.solvers.rounds.kernels import PREDICT, REGRET
from breadful.solvers.rounds.learner import Draft, Learner, Problem
from breadful.solvers.rounds.penny import PennyChart, PlannedPlay
from breadful.solvers.rounds.planned_round import is_exact
from breadful.solvers.rounds.public_tree import Array, public_tree, round_size

_ROUGH = 40  # iterations that every round gets before any gets more
_SHORT, _LONG = 400, 4000  # iterations in an attempt
_SHORT_ATTEMPTS, _LONG_ATTEMPTS = 60, 12
_QUICK_ROUND = 50_000  # up to this size, an exact plan is sought whatever the target
_EXACT_LAPS, _MOST_LAPS = 8, 20  # round a cycle of rounds
_MOST_THREADS = 4


class Search:
    def __init__(
        self, chart: PennyChart, budget: Budget, seed: int | None, talk: bool = False
    ) -> None:
        self._chart, self._budget, self._seed, self._talk = chart, budget, seed, talk
        self._plans: dict[Stage, Array] = {}
        self._learners: dict[Stage, Learner] = {}  # the one that found each plan
        self._spent = dict.fromkeys(chart.tables, 0)
        self._attempts = dict.fromkeys(chart.tables, 0)
        self._chances: dict[Stage, Chances] = {}
        self._values: Values = {spot: 1 / spot.stage.seats for spot in spots_of(chart.stages)}
        self._may_be_exact = True
        # A deviation can gain a little in each round of a game.
        self._allowed = budget.tolerance / min(len(chart.tables), 10)

    @property
    def iterations(self) -> int:
        """The most that any one kind of round was given."""
        return max(self._spent.values())

    def run(self) -> PlannedPlay:
        groups = [group for group in self._chart.groups if group[0].seats > 2]
        with Progress("Solving", "kinds of round", len(self._spent)) as self._progress:
            self._done = 0
            for group in groups:
                for stage in group:
                    self._begin(stage)
                    self._revalue(stage, group)
            for group in groups:
                self._settle(group)
                self._done += len(group)
        return PlannedPlay(self._chart, self._plans, self._talk)

    def _problem(self, stage: Stage) -> Problem:
        chart = self._chart
        ways, links = np.array(chart.ways(stage), float), chart.links(stage)
        worth = [
            [
                worth_to(seat, self._values)(link)
                for d, link in enumerate(links)
                if not d >> seat & 1
            ]
            for seat in range(stage.seats)
        ]
        tree = public_tree(stage.seats, chart.rules.full, self._talk)
        return Problem(tree, ways / ways.sum(), np.array(worth, float))

    def _new_learner(self, stage: Stage, problem: Problem, number: int) -> Learner:
        rng = None
        if number or self._seed is not None:
            rng = np.random.default_rng([self._seed or 0, number, *stage])
        return Learner(problem.tree, REGRET if number % 2 else PREDICT, rng)

    def _begin(self, stage: Stage) -> None:
        """A rough plan, so that a search that is cut short has something for every round."""
        problem, limit = self._problem(stage), self._budget.iterations
        learner = self._learners[stage] = self._new_learner(stage, problem, 0)
        iterations = _ROUGH if limit is None else min(_ROUGH, limit)
        learner.run(problem, iterations, self._budget.is_out_of_time)
        self._plans[stage], self._spent[stage] = learner.plan.copy(), learner.iterations
        self._progress.update(0, "a first look at each")

    def _revalue(self, stage: Stage, group: Sequence[Stage]) -> None:
        if self._budget.is_out_of_time():
            return
        play = PlannedPlay(self._chart, {stage: self._plans[stage].astype(float)}, self._talk)
        self._chances[stage] = play.round(stage).chances()
        spots = spots_of([known for known in group if known in self._chances])
        self._values |= solve_chain({s: self._chances[s.stage] for s in spots}, self._values)

    def _settle(self, group: Sequence[Stage]) -> None:
        """Go round the group until every plan suits the values that all of them lead to."""
        for lap in range(_MOST_LAPS):
            self._may_be_exact &= lap < _EXACT_LAPS
            has_changed = False
            for stage in group:
                if self._budget.is_out_of_time():
                    return
                plan = self._improved(stage)
                self._may_be_exact &= is_exact(plan)
                is_new = not np.array_equal(plan, self._plans[stage])
                self._plans[stage], has_changed = plan, has_changed or is_new
                if is_new or not lap:
                    self._revalue(stage, group)
            if not has_changed:
                return

    def _improved(self, stage: Stage) -> Array:
        problem, learner, plan = self._problem(stage), self._learners[stage], self._plans[stage]
        budget = self._budget
        if is_exact(plan) and (repaired := learner.repair(problem, plan.astype(float))) is not None:
            return repaired
        floats = plan / problem.tree.row_totals(plan)
        best = Draft(floats if is_exact(plan) else plan, learner.gain(problem, floats))
        if budget.iterations is not None:  # one attempt, of that length
            enough = -1.0 if budget.target is None else self._allowed
            left = budget.iterations - self._spent[stage]
            draft, spent = self._attempt(problem, learner, left, enough, threading.Event())
            self._spent[stage] += spent
            return draft.plan if draft.gain <= best.gain else best.plan
        is_quick = round_size(stage.seats, self._chart.rules.full, self._talk) <= _QUICK_ROUND
        wants_exact = self._may_be_exact and (is_quick or not budget.target)
        if not wants_exact and best.gain <= self._allowed:
            return best.plan
        if self._attempts[stage] > _MOST_LAPS * _SHORT_ATTEMPTS // 4:
            return best.plan
        with closing(self._drafts(stage, problem, wants_exact)) as drafts:
            for count, (draft, learner) in enumerate(drafts, 1):
                if draft.gain < best.gain or is_exact(draft.plan):
                    best, self._learners[stage] = draft, learner
                self._progress.update(self._done, f"attempt {count}, gain {best.gain:.1e}")
                if is_exact(best.plan) or budget.is_out_of_time():
                    break
                if best.gain <= self._allowed and (count >= _SHORT_ATTEMPTS or not wants_exact):
                    break
        return best.plan

    def _drafts(
        self, stage: Stage, problem: Problem, wants_exact: bool
    ) -> Generator[tuple[Draft, Learner], None, None]:
        """The results of one attempt after another. The first goes on from the present plan."""
        threads = min(_MOST_THREADS, os.cpu_count() or 1)
        cancelled, first = threading.Event(), self._attempts[stage]
        present = self._learners[stage]

        def attempt(count: int) -> tuple[Draft, int, Learner]:
            learner = self._new_learner(stage, problem, first + count) if count else present
            is_short = count < _SHORT_ATTEMPTS
            enough = 0.0 if wants_exact and is_short else self._allowed
            length = _SHORT if is_short else _LONG
            return *self._attempt(problem, learner, length, enough, cancelled), learner

        with ThreadPoolExecutor(threads) as pool:
            running: deque[Future[tuple[Draft, int, Learner]]] = deque()
            total = _SHORT_ATTEMPTS + _LONG_ATTEMPTS
            try:
                for count in range(total):
                    ahead = range(count + len(running), min(total, count + threads + 1))
                    running += [pool.submit(attempt, number) for number in ahead]
                    draft, spent, learner = running.popleft().result()
                    self._spent[stage] += spent
                    self._attempts[stage] = first + count
                    yield draft, learner
            finally:
                cancelled.set()

    def _attempt(
        self,
        problem: Problem,
        learner: Learner,
        length: int,
        enough: float,
        cancelled: threading.Event,
    ) -> tuple[Draft, int]:
        """The best draft on the way, and the iterations spent. It stops at a gain of `enough`."""

        def should_stop() -> bool:
            return cancelled.is_set() or self._budget.is_out_of_time()

        start, spent = learner.iterations, 0
        best = learner.draft(problem) if start or not length else Draft(learner.plan, np.inf)
        while spent < length and not should_stop():
            if best.gain <= enough and (enough or is_exact(best.plan)):
                break
            learner.run(problem, min(max(_ROUGH, spent // 8), length - spent), should_stop)
            spent = learner.iterations - start
            if not cancelled.is_set() and (draft := learner.draft(problem)).gain <= best.gain:
                best = draft if is_exact(draft.plan) or not is_exact(best.plan) else best
        return best, spent
