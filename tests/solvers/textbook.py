"""Games whose answers are in the textbooks."""

import breadful as bf


@bf.game(players=["entrant", "incumbent"])
def textbook_entry(table):
    if table.choose("entrant", ["stay out", "enter"]) == "stay out":
        return 0, 2
    return (-1, -1) if table.choose("incumbent", ["fight", "yield"]) == "fight" else (1, 1)


@bf.game(players=["diner", "bully"])
def textbook_quiche(table):
    """Cho and Kreps (1987)."""
    is_strong = table.chance({"strong": 9, "weak": 1}, seen_by="diner") == "strong"
    enjoys = (table.choose("diner", ["beer", "quiche"]) == "beer") == is_strong
    duels = table.choose("bully", ["duel", "leave"]) == "duel"
    return enjoys + 2 * (not duels), duels != is_strong


EMPTY_THREAT = {"entrant: start": {"stay out": 1}, "incumbent: entrant chose enter": {"fight": 1}}
ALL_DRINK_BEER = {
    "diner: saw strong": {"beer": 1},
    "diner: saw weak": {"beer": 1},
    "bully: diner chose beer": {"leave": 1},
    "bully: diner chose quiche": {"duel": 1},
}
