from concurrent.futures import Executor, Future
from contextlib import nullcontext

import pytest

from tests.notices.discord.discord_app import PUBLIC_KEY
from tests.notices.discord.stand_in import StandIn
from yaosc_web.notices.discord import interactions


@pytest.fixture
def discord(settings):
    with StandIn() as stand_in:
        settings.DISCORD_ORIGIN = stand_in.origin
        yield stand_in


class OnThisThread(Executor):
    def submit(self, work):
        future = Future()
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)
        return future


@pytest.fixture
def slash_command(settings, monkeypatch):
    """Its work is done in the test's own transaction, with time to spare."""
    settings.DISCORD_PUBLIC_KEY, settings.PUBLIC_URL = PUBLIC_KEY, "http://testserver"
    for name, value in {"WORKERS": OnThisThread(), "closing": nullcontext, "TO_ACT": 200, "TO_ANSWER": 250}.items():
        monkeypatch.setattr(interactions, name, value)
