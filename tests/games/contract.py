"""The suite that every game inherits.

A subclass lists `games` and writes `witnessed`: the rulebook's account of what a seat learns
from one move, kept apart from the rules' own so that the two can be compared.
"""

import copy
import pickle
import random
from itertools import pairwise

import numpy as np
import pyspiel
import pytest
from open_spiel.python import rl_environment

import breadful as bf


def random_action(state, rng):
    if state.is_chance_node():
        actions, weights = zip(*state.chance_outcomes(), strict=True)
        return rng.choices(actions, weights)[0]
    return rng.choice(state.legal_actions())


def playout(game, rng, script=(), most_moves=None):
    """Every state of one game, which follows the script wherever that is legal."""
    states = [game.new_initial_state()]
    while not states[-1].is_terminal() and len(states) != most_moves:
        state, turn = states[-1], len(states) - 1
        scripted = turn < len(script) and script[turn] in state.legal_actions()
        states.append(state.child(script[turn] if scripted else random_action(state, rng)))
    return states


def play_labels(game, *labels):
    """The state after these moves, chance's included."""
    state = game.new_initial_state()
    for label in labels:
        state.apply_action(legal_labels(state)[label])
    return state


def legal_labels(state):
    mover = state.current_player()
    return {state.action_to_string(mover, action): action for action in state.legal_actions()}


class Contract:
    games = ()  # game strings; conftest.py turns each into the `game` argument
    playouts = 12
    most_moves = 120  # where the checks that read whole information states stop

    def witnessed(self, game, before, label, after, seat):
        """What `seat` learns from the move between two positions: hashable, or None for nothing."""
        raise NotImplementedError

    def histories(self, game):
        """Random games, each with near twins that differ in one move: leaks show between twins."""
        rng = random.Random(0)
        for _ in range(self.playouts):
            states = playout(game, rng, most_moves=self.most_moves)
            yield states
            for _ in range(4):
                script = states[-1].history()
                turn = rng.randrange(len(script))
                script[turn] = rng.choice(states[turn].legal_actions())
                yield playout(game, rng, script, self.most_moves)

    def views(self, game):
        """(seat, all that it has witnessed, state) at each decision of each history."""
        seats = range(game.num_players())
        for states in self.histories(game):
            records = [() for _ in seats]
            for state, following in pairwise(states):
                mover = state.current_player()
                if mover >= 0:
                    yield mover, records[mover], state
                label = state.action_to_string(mover, following.history()[-1])
                step = state.moment.position, label, following.moment.position
                for seat in seats:
                    if (news := self.witnessed(game, *step, seat)) is not None:
                        records[seat] += (news,)

    def test_passes_openspiels_random_simulation_with_serialisation(self, game):
        pyspiel.random_sim_test(game, num_sims=3, serialize=True, verbose=False)

    def test_loads_again_from_its_own_string(self, game):
        assert pyspiel.load_game(str(game)).rules == game.rules
        assert bf.load(game.get_type().short_name, **game.get_parameters()).rules == game.rules

    def test_games_and_states_survive_pickling_and_copying(self, game):
        assert pickle.loads(pickle.dumps(game)).rules == game.rules
        states = playout(game, random.Random(1))
        for state in (states[0], states[len(states) // 2], states[-1]):
            for twin in (pickle.loads(pickle.dumps(state)), copy.deepcopy(state), state.clone()):
                assert twin.history() == state.history()
                assert twin.moment.position == state.moment.position
                assert twin.information_state_string(0) == state.information_state_string(0)

    def test_nothing_unseen_leaks(self, game):
        shown = {}
        for seat, record, state in self.views(game):
            view = (
                state.information_state_string(seat),
                state.observation_string(seat),
                state.observation_tensor(seat),
                legal_labels(state),
            )
            assert shown.setdefault((seat, record), view) == view

    def test_nothing_seen_is_lost(self, game):
        known = {}
        for seat, record, state in self.views(game):
            text = state.information_state_string(seat)
            assert known.setdefault(text, (seat, record)) == (seat, record)

    def test_recall_is_perfect(self, game):
        pasts = {}
        for states in self.histories(game):
            own_moves = [() for _ in range(game.num_players())]
            for state, following in pairwise(states):
                if (seat := state.current_player()) >= 0:
                    text = state.information_state_string(seat)
                    assert pasts.setdefault(text, own_moves[seat]) == own_moves[seat]
                    own_moves[seat] += ((hash(text), following.history()[-1]),)

    def test_illegal_moves_are_refused_and_change_nothing(self, game):
        beyond = max(game.num_distinct_actions(), game.max_chance_outcomes())
        rng = random.Random(2)
        for state in playout(game, rng, most_moves=self.most_moves):
            history, moment = state.history(), state.moment
            illegal = sorted(set(range(beyond + 1)) - set(state.legal_actions()))
            for apply in (state.apply_action, state.apply_action_with_legality_check):
                with pytest.raises(bf.BreadfulError, match="not legal"):
                    apply(rng.choice([*illegal, -7]))
                assert (state.history(), state.moment) == (history, moment)

    def test_resampling_fits_the_seats_view_and_uses_nothing_else(self, game):
        rng = random.Random(3)
        for _ in range(3):
            states = playout(game, rng, most_moves=self.most_moves)
            decisions = [state for state in states if state.current_player() >= 0]
            for state in rng.sample(decisions, min(4, len(decisions))):
                mover = state.current_player()
                for seat in {mover, rng.randrange(game.num_players())}:
                    twin = state.resample_from_infostate(seat, rng.random)
                    assert twin.current_player() == mover
                    for view in ("information_state_string", "observation_tensor"):
                        assert getattr(twin, view)(seat) == getattr(state, view)(seat)
                twin = state.resample_from_infostate(mover, rng.random)
                assert twin.legal_actions() == state.legal_actions()
                again = [s.resample_from_infostate(mover, lambda: 0.25) for s in (state, twin)]
                assert again[0].history() == again[1].history()

    def test_reinforcement_learning_environment_runs(self, game):
        sampler = rl_environment.ChanceEventSampler(seed=4)
        environment = rl_environment.Environment(game, chance_event_sampler=sampler)
        rng, step = random.Random(4), environment.reset()
        while not step.last():
            seat = step.observations["current_player"]
            tensor = np.array(step.observations["info_state"][seat])
            assert tensor.shape == (game.observation_tensor_size(),)
            assert np.isfinite(tensor).all() and tensor.any()
            step = environment.step([rng.choice(step.observations["legal_actions"][seat])])
        assert step.rewards == environment.get_state.returns()
