"""A tree rearranged so that eight information states are updated at once.

States of one seat with the same depth and number of actions go in *bundles* of eight lanes. Each
action of a bundle is a *block*: eight adjacent *slots*, one per lane. States that meet the same
opposing sequences (the hands that one betting history may hide) share a bundle, so a payoff
*term* is one opposing probability times eight stakes. Those columns of stakes repeat, and are
stored once each, which keeps them in the processor's cache.
"""

from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from breadful.tree.arrays import Floats, Ints, Tree

LANES = 8


class Arrays(NamedTuple):
    """Each seat's first bundle has one block, whose first slot is the empty sequence."""

    seat_start: Ints  # [seat + 1]: its first bundle; parents come before children
    bundle_start: Ints  # [bundle + 1]: its first block
    parent_slots: Ints  # [bundle * LANES + lane]: the slot of the sequence before that state
    parent_block: Ints  # [bundle]: the first slot of the block that holds them lane by lane, or -1
    block_start: Ints  # [block + 1]: its first term
    term_slots: Ints  # [term * max(1, seats - 1) + k]: the other seats' sequences
    term_stakes: Ints  # [term]: where its column starts in `stakes`
    stakes: Floats


class Layout(NamedTuple):
    arrays: Arrays
    slots: list[Ints]  # by seat and sequence
    size: int  # slots in all


def aligned_zeros(size: int) -> Floats:
    """So that no block straddles two cache lines."""
    buffer = np.zeros(size + LANES)
    skip = -buffer.ctypes.data % (8 * LANES) // 8
    return buffer[skip : skip + size]


def lay_out(tree: Tree) -> Layout:
    opposing = [_opposing(tree, seat) for seat in range(tree.seats)]
    seat_start, bundle_start, parent_slots, slots = [0], [0], [], []
    for seat, states in enumerate(tree.states):
        root = bundle_start[-1] * LANES
        slot = [root] * tree.sizes[seat]
        bundle_start.append(bundle_start[-1] + 1)
        parent_slots.append([root] * LANES)
        for bundle in _bundles(tree, seat, opposing[seat]):
            start, blocks = bundle_start[-1], len(states[bundle[0]].actions)
            for lane, entry in enumerate(bundle):
                slot[states[entry].span] = range(
                    start * LANES + lane, (start + blocks) * LANES, LANES
                )
            bundle_start.append(start + blocks)
            # A spare lane earns nothing, so any parent will do; this one keeps lanes in line.
            parents = [slot[states[entry].parent] for entry in bundle]
            block = parents[0] - parents[0] % LANES
            parent_slots.append(parents + [block + lane for lane in range(len(bundle), LANES)])
        seat_start.append(len(parent_slots))
        slots.append(np.array(slot, np.int32))

    above = np.array(parent_slots, np.int32)
    in_line = (above == above[:, :1] // LANES * LANES + np.arange(LANES)).all(axis=1)
    terms = [_terms(tree, seat, slots, opposing[seat]) for seat in range(tree.seats)]
    term_blocks, term_slots, columns = (np.concatenate(part) for part in zip(*terms, strict=True))
    distinct, column_ids = _distinct_rows(columns)
    stakes = aligned_zeros(distinct.size)
    stakes[:] = distinct.ravel()
    arrays = Arrays(
        seat_start=np.array(seat_start, np.int32),
        bundle_start=np.array(bundle_start, np.int32),
        parent_slots=above.ravel(),
        parent_block=np.where(in_line, above[:, 0], -1).astype(np.int32),
        block_start=np.searchsorted(term_blocks, np.arange(bundle_start[-1] + 1)).astype(np.int32),
        term_slots=term_slots.ravel(),
        term_stakes=(column_ids * LANES).astype(np.int32),
        stakes=stakes,
    )
    return Layout(arrays, slots, bundle_start[-1] * LANES)


def _opposing(tree: Tree, seat: int) -> NDArray[np.int64]:
    """By ending, one number for the combination of the other seats' sequences."""
    ids = np.zeros(len(tree.sequences), np.int64)
    for other in range(tree.seats):
        if other != seat:
            combined = ids * tree.sizes[other] + tree.sequences[:, other]
            ids = np.unique(combined, return_inverse=True)[1]
    return ids


def _bundles(tree: Tree, seat: int, opposing: NDArray[np.int64]) -> list[list[int]]:
    states = tree.states[seat]
    owner, depth = [len(states)], [0]  # by sequence
    for entry, state in enumerate(states):
        owner += [entry] * len(state.actions)
        depth += [depth[state.parent] + 1] * len(state.actions)
    links = np.array(owner)[tree.sequences[:, seat]], len(states) + 1 + opposing
    size = int(links[1].max()) + 1
    graph = coo_array((np.ones(len(opposing), bool), links), shape=(size, size))
    family = connected_components(graph, directed=False)[1].tolist()
    keys = [(depth[s.first], len(s.actions), family[entry]) for entry, s in enumerate(states)]

    bundles: list[list[int]] = []
    shape = None
    for key, group in groupby(sorted(range(len(states)), key=keys.__getitem__), keys.__getitem__):
        members = list(group)
        if key[:2] == shape and len(bundles[-1]) + len(members) <= LANES:
            bundles[-1] += members
        else:
            bundles += [members[k : k + LANES] for k in range(0, len(members), LANES)]
        shape = key[:2]
    return bundles


def _terms(
    tree: Tree, seat: int, slots: list[Ints], opposing: NDArray[np.int64]
) -> tuple[Ints, Ints, Floats]:
    """The block, the opposing slots and the eight stakes of each of a seat's terms."""
    stakes = tree.float_stakes[:, seat]
    endings = np.flatnonzero(stakes)
    blocks, lanes = np.divmod(slots[seat][tree.sequences[endings, seat]], LANES)
    keys = blocks.astype(np.int64) * len(opposing) + opposing[endings]
    _, examples, term_ids = np.unique(keys, return_index=True, return_inverse=True)
    columns = np.bincount(term_ids * LANES + lanes, stakes[endings], len(examples) * LANES)
    sequences = tree.sequences[endings[examples]]
    others = [slots[other][sequences[:, other]] for other in range(tree.seats) if other != seat]
    alone = [np.zeros(len(examples), np.int32)]  # the empty sequence, whose probability is 1
    return blocks[examples], np.stack(others or alone, 1), columns.astype(float).reshape(-1, LANES)


def _distinct_rows(rows: Floats) -> tuple[Floats, NDArray[np.int64]]:
    """As np.unique(axis=0), which takes ten times as long."""
    ids: dict[bytes, int] = {}
    as_bytes = rows.view(f"V{8 * LANES}").ravel().tolist()
    index = np.array([ids.setdefault(row, len(ids)) for row in as_bytes], np.int64)
    return np.frombuffer(b"".join(ids)), index
