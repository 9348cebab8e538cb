from datetime import UTC, datetime

import pytest
from django.utils import timezone

from tests.remote.stand_in import StandIn
from tests.servers import either_site, postgres, postgres_site, sqlite_site  # noqa: F401


@pytest.fixture
def discord(settings):
    with StandIn() as stand_in:
        settings.DISCORD_ORIGIN = stand_in.origin
        yield stand_in


@pytest.fixture
def set_clock(monkeypatch):
    """Stops Django's clock at a time in UTC."""

    def set_to(moment):
        monkeypatch.setattr(timezone, "now", lambda: datetime.fromisoformat(moment).replace(tzinfo=UTC))

    return set_to
