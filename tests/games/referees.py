"""The three large games again, each as one plain script that shares no code with the rules.

A referee asks the dealer for every choice and draw, and returns the payoffs.
"""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import count

import pytest

from tests.games.contract import legal_labels


class Dealer:
    """Plays a real game in step with a referee, and fails when they offer different moves."""

    def __init__(self, game, rng):
        self.state, self.rng = game.new_initial_state(), rng
        # Lopsided tastes reach what even play seldom does, such as three spectators agreeing.
        self.taste = defaultdict(lambda: rng.choice([1, 1, 20]))

    def ask(self, seat, moves):
        """`moves` maps each label to what it means to the referee."""
        legal = legal_labels(self.state)
        assert (self.state.current_player(), set(legal)) == (seat, set(moves)), str(self.state)
        (label,) = self.rng.choices(list(legal), [self.taste[label] for label in legal])
        self.state.apply_action(legal[label])
        return moves[label]

    def draw(self, pile, name=str):
        """Takes a random item out of the list."""
        legal, chances = legal_labels(self.state), dict(self.state.chance_outcomes())
        odds = {name(item): copies / len(pile) for item, copies in Counter(pile).items()}
        assert {label: chances[action] for label, action in legal.items()} == odds, str(self.state)
        item = pile.pop(self.rng.randrange(len(pile)))
        self.state.apply_action(legal[name(item)])
        return item


def compare(referee, game, rng):
    dealer = Dealer(game, rng)
    payoffs = referee(dealer, **game.rules.parameters)
    assert dealer.state.is_terminal(), str(dealer.state)
    assert dealer.state.returns() == pytest.approx([*map(float, payoffs)]), str(dealer.state)
    return dealer.state


def shared(winners, seats):
    return [Fraction(seat in winners, len(winners) or 1) for seat in range(seats)]


def clockwise(living, after):
    return sorted(living, key=lambda seat: (seat <= after, seat))


def penny_breadful(dealer, *, players, safe, poison, full, spectators, max_rounds, **oddities):
    seats, living = players + spectators, list(range(players))
    aside = survived = 0
    last = -1
    for _ in range(max_rounds):
        if len(living) < 2:
            break
        if len(living) == 2:
            return shared([_epilogue(dealer, living)], seats)
        if safe - aside + poison < len(living) * full:
            aside = 0
        outside = [seat for seat in range(seats) if seat not in living and oddities["crossover"]]
        names = {"predict nobody": None} | {f"predict seat {seat}": seat for seat in living}
        guesses = {seat: dealer.ask(seat, names) for seat in outside}
        centre = ["safe"] * (safe - aside) + ["poison"] * poison
        plates = {seat: [] for seat in living}
        while any(len(plate) < full for plate in plates.values()):
            last = clockwise(living, last)[0]
            _serve(dealer, last, centre, plates, full, oddities["talk"], oddities["blind_swap"])
        menus = {s: {f"eat slice {n}": k for n, k in enumerate(plates[s], 1)} for s in living}
        dead = [seat for seat in living if dealer.ask(seat, menus[seat]) == "poison"]
        if dead:
            safe = max(0, safe - len(dead) * oddities["dwindling"])
            living = [seat for seat in living if seat not in dead]
            arriving = [seat for seat in outside if guesses[seat] in dead]
        else:
            aside, survived = aside + len(living), survived + 1
            if oddities["group_win"] and len(living) != 5 and len(living) * survived == 12:
                return [oddities["group_prize"] * (seat in living) for seat in range(seats)]
            if len(outside) < 3 or any(guess is not None for guess in guesses.values()):
                continue
            living, arriving = [], outside
        aside = survived = 0
        for seat in arriving:
            if len(living) < 6 and (len(living) + 1) * full <= safe + poison:
                living = sorted([*living, seat])
    return shared(living, seats)


def _serve(dealer, seat, centre, plates, full, talk, blind_swap):
    own, words = plates[seat], {"say safe": None, "say poison": None}
    is_full = len(own) == full
    if is_full and blind_swap:
        swaps = {f"swap slice {slot + 1}": slot for slot in range(full) if centre}
        if (slot := dealer.ask(seat, {"pass": None} | swaps)) is not None:
            old, own[slot] = own[slot], dealer.draw(centre)
            centre.append(old)
        return
    kind = dealer.draw(centre)
    if talk and not is_full:
        for other in clockwise(plates, seat)[:-1]:
            dealer.ask(other, words)
    room = {f"place on seat {s}": plate for s, plate in plates.items() if len(plate) < full}
    dealer.ask(seat, room).append(kind)
    if talk and is_full:
        dealer.ask(seat, words)


def _epilogue(dealer, living):
    offerer = dealer.draw(living, "seat {} offers".format)
    (chooser,) = living
    gets_safe = dealer.ask(offerer, {"push safe": True, "push poison": False})
    return chooser if dealer.ask(chooser, {"keep": gets_safe, "swap": not gets_safe}) else offerer


def _card_name(card):
    if isinstance(card, str):
        return card
    colour, rank = card
    return f"{colour} {({1: 'ace', 11: 'jack', 12: 'queen', 13: 'king'}).get(rank, rank)}"


def _pack(highest, copies):
    return [(colour, n) for colour in ("red", "black") for n in range(1, highest + 1)] * copies


def reapers_bridge(dealer, *, players, rapture, teams, target, hand, **deck):
    sides = {"choose Good": "G", "choose Evil": "E"}
    teams = teams or [dealer.ask(seat, sides) for seat in range(players)]
    stock = _pack(deck["max_rank"], deck["copies"])
    stock += ["soul"] * deck["souls"] + ["joker"] * deck["jokers"]
    hands = [[] for _ in range(players)]
    for held in hands * hand:
        held.append(dealer.draw(stock, _card_name))
    souls, numbers, piles, claimed = {}, count(1), Counter(), Counter()
    seat = passes = 0
    while passes < players:
        held = hands[seat]
        while stock and len(held) < hand + 1:
            held.append(dealer.draw(stock, _card_name))
        card, soul, pile = dealer.ask(seat, _reaping(held, souls, target))
        passes = 0 if card else passes + 1
        if card:
            held.remove(card)
        if card == "soul":
            souls[next(numbers)] = []
        elif isinstance(card, tuple):
            souls[soul].append(card[1])
        if pile:
            piles[pile] += 1 + len(souls.pop(soul))
            claimed[seat] += 1
        seat = (seat + 1) % players
    if len(set(teams)) == 1:
        return [rapture if "G" in teams else 0] * players
    winning = [s for s, team in enumerate(teams) if 2 * piles[team] > piles.total()]
    return shared([s for s in winning if all(claimed[s] >= claimed[t] for t in winning)], players)


def _reaping(held, souls, target):
    if "soul" in held:
        return {"lay a soul": ("soul", None, None)}
    moves = {}
    for card in set(held) - {"joker"}:
        for soul, ranks in souls.items():
            label, ranks = f"{_card_name(card)} on soul {soul}", [*ranks, card[1]]
            if sum(ranks) < target:
                moves[label] = card, soul, None
            if target in (sum(ranks), sum(ranks) + 10 * (1 in ranks)):
                moves[f"{label} and claim"] = card, soul, "G" if card[0] == "red" else "E"
    moves = moves or {"pass": (None, None, None)}
    for soul in souls if "joker" in held else ():
        for pile in ("Good", "Evil"):
            moves[f"joker on soul {soul} for {pile}"] = "joker", soul, pile[0]
    return moves


class _Piles:
    """Of Bread and Chocolate, each from bottom to top."""

    def __init__(self, dealer, stock):
        self.dealer, self.stock, self.up, self.down = dealer, stock, [], []
        self.is_shuffled, self.spread = True, False

    def top_of_stock(self):
        return self.dealer.draw(self.stock, _card_name) if self.is_shuffled else self.stock.pop()

    def reset(self):
        while len(self.stock) == 1 and max(len(self.up), len(self.down)) > 1:
            self.stock, self.up, self.down = self.up[::-1], self.down[::-1], self.stock
            self.is_shuffled = self.spread = False

    def draw(self, held):
        self.reset()
        if len(self.stock) > 1:
            held.append(self.top_of_stock())
            self.spread = False
        self.reset()

    def open(self):
        """Returns the seat that takes the first turn."""
        self.up, self.down = [self.top_of_stock()], [self.top_of_stock()]
        choices = ["flip", "pass"] + ["spread"] * (self.up[0][0] == "red")
        for seat in (0, 1):
            choice = self.dealer.ask(seat, {choice: choice for choice in choices})
            if choice == "flip":
                self.up, self.down = self.down, self.up
            while choice == "spread" and self.up[-1][0] == "red" and len(self.stock) > 1:
                self.up.append(self.top_of_stock())
            if choice != "pass":
                self.reset()
                return 1 - seat
        return 0


def bread_and_chocolate(dealer, *, ranks, copies, hand, max_turns):
    piles, hands = _Piles(dealer, _pack(ranks, copies)), [[], []]
    for held in hands * hand:
        held.append(piles.top_of_stock())
    seat = piles.open()
    for _ in range(max_turns):
        held, (top_colour, top), plays = hands[seat], piles.up[-1], {}
        for card in held:
            colour, rank = card
            step, worth = (rank - top) % ranks, rank * (rank < 11)
            matches = step == 0 and (piles.spread or (colour, top_colour) == ("black", "red"))
            if matches or step == 1 or (step == ranks - 1 and worth < len(held)):
                plays[f"play {_card_name(card)}"] = card, step, worth
        card, step, worth = dealer.ask(seat, plays or {"draw": (None, 1, 1)})
        if card:
            held.remove(card)
            piles.up.append(card)
            piles.spread = step == 0
        for _ in range(worth if step else 0):
            if step == 1:
                piles.draw(held)
            else:
                piles.down.append(dealer.ask(seat, {f"discard {_card_name(c)}": c for c in held}))
                held.remove(piles.down[-1])
        if not held:
            return shared([seat], 2)
        seat = 1 - seat
    return shared([0, 1], 2)
