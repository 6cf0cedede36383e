"""Backward induction, for games in which every move is seen."""

from fractions import Fraction

from breadful.errors import BreadfulError, quoted
from breadful.games.rules import CHANCE, END
from breadful.loading import GameLike, load
from breadful.solution import Solution, certify
from breadful.solvers.pages import counted
from breadful.solvers.rationality import children_of
from breadful.tree import Profile, tree_of


def backward_induction(game: GameLike) -> Solution:
    """The subgame-perfect solution under perfect information. Ties go to the first action."""
    game = load(game)
    tree = tree_of(game)
    tree.require_recall()
    profile: Profile = [[Fraction(1), *[Fraction(0)] * (size - 1)] for size in tree.sizes]
    children, movers, entries = children_of(tree), tree.mover.tolist(), tree.entry.tolist()
    values: dict[int, tuple[Fraction, ...]] = {}
    decided, ties = set(), 0
    for node in reversed(range(len(movers))):
        mover, entry = movers[node], entries[node]
        options = [values.pop(child) for child in children[node]]
        if mover == END:
            values[node] = tree.payoffs[tree.payoff_id[entry]]
        elif mover == CHANCE:
            pairs = [*zip(tree.draws[entry].chances, options, strict=True)]
            values[node] = tuple(
                sum((p * option[seat] for p, option in pairs), Fraction(0))
                for seat in range(tree.seats)
            )
        else:
            state, own = tree.states[mover][entry], [option[mover] for option in options]
            if state.name in decided and len(options) > 1:
                raise BreadfulError(
                    f"Backward induction needs perfect information, but in {tree.name} the seat "
                    f"at {quoted(state.name)} has not seen every move. Use bf.solve."
                )
            decided.add(state.name)
            best = own.index(max(own))
            ties += own.count(own[best]) > 1
            profile[mover][state.first + best] = Fraction(1)
            values[node] = options[best]
    note = "This is the only subgame-perfect solution."
    if ties:
        note = (
            f"At {counted(ties, 'state')} the mover was indifferent and took the first best "
            "action. Other choices there lead to other subgame-perfect solutions."
        )
    return certify(game, tree, profile, "backward induction", notes=[note])
