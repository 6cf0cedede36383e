import pytest

import breadful as bf


def pytest_generate_tests(metafunc):
    if games := getattr(metafunc.cls, "games", None):
        metafunc.parametrize("game", games, indirect=True)


@pytest.fixture
def game(request):
    return bf.load(request.param)
