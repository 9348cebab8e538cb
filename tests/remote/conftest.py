from datetime import UTC, datetime

import pytest
from django.utils import timezone


@pytest.fixture
def set_clock(monkeypatch):
    """Stops Django's clock at a time in UTC."""

    def set_to(moment):
        monkeypatch.setattr(timezone, "now", lambda: datetime.fromisoformat(moment).replace(tzinfo=UTC))

    return set_to
