import gc
import re
from datetime import UTC, datetime

import pytest
from django.utils import timezone

pytest.register_assert_rewrite("tests.cast", "tests.random_play")

from campaigns.queries.recent import RECENT  # noqa: E402
from tests.cast import Game  # noqa: E402
from tests.copies import copy_of  # noqa: E402
from tests.seeded import seeded_dice  # noqa: E402
from tests.servers import (  # noqa: E402, F401
    either_site,
    migrated_database,
    migrated_file,
    postgres,
    postgres_site,
    sqlite_site,
)
from tests.week import Week  # noqa: E402

QUICK = "not browser and not server"


def pytest_configure():
    # At Python's own pace, looking for garbage takes a tenth of the suite's time.
    gc.set_threshold(5000, 30, 100)


@pytest.hookimpl(tryfirst=True)
def pytest_xdist_auto_num_workers(config):
    """Only the whole quick suite gets every core. Browsers and servers need theirs, and one file is done sooner."""
    return None if config.option.markexpr == QUICK and not config.option.file_or_dir else 0


def pytest_ignore_collect(collection_path, config):
    """A file that holds no quick test would take a while to load, only to be left out."""
    if config.option.markexpr == QUICK and collection_path.match("test_*.py"):
        return bool(re.search(rb"\npytestmark = pytest.mark.(browser|server)\b", collection_path.read_bytes())) or None


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(autouse=True)
def _same_dice(request):
    with seeded_dice(request.node.name):
        yield


@pytest.fixture(autouse=True)
def no_recent_rows():
    """Another test's campaign may have had the same id and version."""
    RECENT.clear()


@pytest.fixture
def game(db):
    return copy_of(Game)


@pytest.fixture
def set_clock(monkeypatch):
    """Stops Django's clock at a time in UTC."""

    def set_to(moment):
        monkeypatch.setattr(timezone, "now", lambda: datetime.fromisoformat(moment).replace(tzinfo=UTC))

    return set_to


@pytest.fixture
def week(db):
    return copy_of(Week)
