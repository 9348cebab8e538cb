import pytest

from tests.cast import Person
from tests.copies import copy_of
from tests.transfer.saga import Saga


@pytest.fixture
def saga(db):
    return copy_of(Saga)


@pytest.fixture
def heir(db):
    """Someone with no campaign, who imports one."""
    return Person("heir")
