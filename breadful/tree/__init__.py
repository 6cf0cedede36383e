"""A game walked once into flat arrays, which is all that the general solvers see."""

from breadful.tree.arrays import Draw, InfoState, Profile, Tree
from breadful.tree.walk import tree_of

__all__ = ["Draw", "InfoState", "Profile", "Tree", "tree_of"]
