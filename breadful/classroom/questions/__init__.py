"""The kinds of question. Each is one student's variant of an exercise, and judges answers to it."""
