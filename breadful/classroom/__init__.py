"""Exercises graded by property, and the work of a whole class. See docs/classroom.md."""

from breadful.classroom.assignment import Assignment
from breadful.classroom.grading import grade
from breadful.classroom.pooling import pool
from breadful.classroom.strategy_files import template
from breadful.classroom.tournaments import tournament
from breadful.classroom.work import start

__all__ = ["Assignment", "grade", "pool", "start", "template", "tournament"]
