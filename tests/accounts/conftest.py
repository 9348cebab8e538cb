import pytest

from tests.servers import PASSWORD
from yaosc_web.accounts.models import User


@pytest.fixture
def ada(db):
    return User.objects.create_user("ada", password=PASSWORD, email="ada@example.org")


@pytest.fixture
def as_ada(client, ada):
    client.force_login(ada)
    return client
