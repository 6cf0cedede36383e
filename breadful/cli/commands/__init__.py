"""One module a command. All are imported at start-up, so heavy imports go inside `run`."""
