"""Where a CFR run begins."""

import numpy as np

from breadful.tree import Profile, Tree
from breadful.tree.values import behaviour


def random_profile(tree: Tree, seed: int) -> Profile:
    """At each information state, a point drawn uniformly from all the ways to mix."""
    rng = np.random.default_rng(seed)
    draws = (rng.exponential(size=size).tolist() for size in tree.sizes)
    return [behaviour(tree, seat, weights) for seat, weights in enumerate(draws)]
