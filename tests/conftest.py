import pytest

pytest.register_assert_rewrite("tests.cast")

from tests.cast import Game  # noqa: E402


@pytest.fixture
def game(db):
    return Game()
