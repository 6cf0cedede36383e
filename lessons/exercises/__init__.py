"""The exercises of each lesson, one module for each, with its `assignment`."""
