"""People playing games: matches, their records and their coaching. Nothing here draws."""
