import pytest

from tests.notices.stand_in import StandIn
from tests.servers import either_site, postgres, postgres_site, sqlite_site  # noqa: F401


@pytest.fixture
def discord(settings):
    with StandIn() as stand_in:
        settings.DISCORD_ORIGIN = stand_in.origin
        yield stand_in
