import pytest

from tests.cast import Person
from tests.transfer.saga import Saga


@pytest.fixture
def saga(db):
    return Saga()


@pytest.fixture
def heir(db):
    """Someone with no campaign, who imports one."""
    return Person("heir")
