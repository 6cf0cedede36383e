from tests.games.conftest import game, pytest_generate_tests

__all__ = ["game", "pytest_generate_tests"]
