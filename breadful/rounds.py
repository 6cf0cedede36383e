"""Questions about whole games of Meet Your Baker and Penny Breadful that `solve` leaves open."""

from breadful.solvers.rounds.cooperation import cooperation
from breadful.solvers.rounds.loyalty import loyal_group
from breadful.solvers.rounds.talking import talking_equilibria

__all__ = ["cooperation", "loyal_group", "talking_equilibria"]
