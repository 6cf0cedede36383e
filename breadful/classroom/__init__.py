"""Exercises graded by property, and the work of a whole class. See docs/instructors.md."""

from breadful.classroom.assignment import Assignment
from breadful.classroom.work import start

__all__ = ["Assignment", "start"]
