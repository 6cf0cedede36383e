"""Linear programs solved exactly: HiGHS guesses the basis, and exact pivoting has the last word."""

from breadful.solvers.lp.program import Infeasible, LinearProgram, Optimum, Unbounded
from breadful.solvers.lp.simplex import maximise

__all__ = ["Infeasible", "LinearProgram", "Optimum", "Unbounded", "maximise"]
