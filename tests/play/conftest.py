import pytest

from tests.copies import copy_of
from tests.play.week import Week


@pytest.fixture
def week(db):
    return copy_of(Week)
