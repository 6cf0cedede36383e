"""The revised simplex method in exact arithmetic, from any starting basis."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from flint import fmpq

from breadful.games.rules import Exact
from breadful.solvers.lp.factors import Factors, dot
from breadful.solvers.lp.guess import guess_basis
from breadful.solvers.lp.program import (
    Infeasible,
    LinearProgram,
    Optimum,
    Sparse,
    Unbounded,
    from_fmpq,
    to_fmpq,
)

_ZERO, _ONE = fmpq(0), fmpq(1)
_REFACTOR_AFTER = 40
_STALLS_BEFORE_BLAND = 200
_SMALL = 40  # rows and columns together; below this, exact pivots are quicker than calling HiGHS


def maximise(
    program: LinearProgram,
    objective: Mapping[int, Exact],
    basis: Sequence[int] | None = None,
    check: Callable[[], None] = lambda: None,
) -> Optimum:
    """An optimal vertex. `check` is called often, and may raise to give up."""
    costs = {variable: to_fmpq(cost) for variable, cost in objective.items() if cost}
    variables, rows = len(program.columns), len(program.bounds)
    if basis is None and variables + rows > _SMALL:
        basis = guess_basis(program, costs, check)
    if basis is None:
        basis = range(variables, variables + rows)
    return _Simplex(program, basis, check).run(costs)


class _Simplex:
    """Each constraint has a slack, fixed at 0 in an equation. Variables outside the basis are 0."""

    def __init__(
        self, program: LinearProgram, basis: Sequence[int], check: Callable[[], None]
    ) -> None:
        self.variables, rows = len(program.columns), len(program.bounds)
        self.columns = program.columns + [{row: _ONE} for row in range(rows)]
        self.is_free = program.is_free + [False] * rows
        self.is_fixed = [False] * self.variables + program.is_equation
        self.bounds = {row: bound for row, bound in enumerate(program.bounds) if bound}
        self.basis, self.check = list(basis), check
        self._factorise()

    def _factorise(self) -> None:
        while True:
            self.factors = Factors([self.columns[j] for j in self.basis], self.check)
            if not self.factors.dependent:
                break
            for place, row in self.factors.dependent:  # floats can miss that a basis is singular
                self.basis[place] = self.variables + row
        self.levels = self.factors.solve(self.bounds)

    def run(self, objective: Sparse) -> Optimum:
        pivots = stalls = 0
        while True:
            self.check()
            repairs = self._repair_costs()
            costs = repairs or objective
            basic_costs = {place: costs[j] for place, j in enumerate(self.basis) if j in costs}
            duals = self.factors.solve_transposed(basic_costs)
            cautious = stalls > _STALLS_BEFORE_BLAND  # Bland's rule is slow but cannot cycle
            entering = self._entering(costs, duals, cautious)
            if entering is None:
                if repairs:
                    raise Infeasible
                return self._optimum(dot(basic_costs, self.levels), duals, pivots)
            stalls = 0 if self._pivot(*entering) else stalls + 1
            pivots += 1

    def _repair_costs(self) -> Sparse:
        """The objective that brings variables back within their bounds; empty if all are."""
        costs = {}
        for place, level in self.levels.items():
            j = self.basis[place]
            if level < 0 and not self.is_free[j]:
                costs[j] = _ONE
            elif level > 0 and self.is_fixed[j]:
                costs[j] = -_ONE
        return costs

    def _entering(self, costs: Sparse, duals: Sparse, cautious: bool) -> tuple[int, int] | None:
        """A variable that improves the objective, and the direction in which to move it."""
        basic, best, best_gain = set(self.basis), None, _ZERO
        for j, column in enumerate(self.columns):
            if j in basic or self.is_fixed[j]:
                continue
            slope = costs.get(j, _ZERO) - dot(column, duals)
            if (gain := abs(slope) if self.is_free[j] else slope) > best_gain:
                best, best_gain = (j, 1 if slope > 0 else -1), gain
                if cautious:
                    break
        return best

    def _pivot(self, entering: int, direction: int) -> bool:
        """Move until a basic variable reaches 0. Returns whether that was any way at all."""
        rates = self.factors.solve(self.columns[entering])
        blocks = []
        for place, rate in rates.items():
            j, level = self.basis[place], self.levels.get(place, _ZERO)
            falls = rate * direction > 0
            reaches_zero = falls == (level > 0) if level else falls or self.is_fixed[j]
            if reaches_zero and not self.is_free[j]:
                blocks.append((level / rate * direction, not self.is_fixed[j], j, place))
        if not blocks:
            raise Unbounded
        distance, _, _, leaving = min(blocks)
        if step := distance * direction:
            for place, rate in rates.items():
                self.levels[place] = self.levels.get(place, _ZERO) - step * rate
        self.levels[leaving], self.basis[leaving] = step, entering
        self.factors.swap(leaving, rates)
        if self.factors.swaps >= _REFACTOR_AFTER:
            self._factorise()
        return bool(step)

    def _optimum(self, value: fmpq, duals: Sparse, pivots: int) -> Optimum:
        variables, prices = [Fraction(0)] * self.variables, [Fraction(0)] * len(self.basis)
        for place, level in self.levels.items():
            if self.basis[place] < self.variables:
                variables[self.basis[place]] = from_fmpq(level)
        for row, dual in duals.items():
            prices[row] = from_fmpq(dual)
        return Optimum(from_fmpq(value), variables, prices, self.basis, pivots)
