import gc

import pytest

pytest.register_assert_rewrite("tests.cast")

from campaigns.queries.recent import RECENT  # noqa: E402
from tests.cast import Game  # noqa: E402
from tests.copies import copy_of  # noqa: E402


def pytest_configure():
    # At Python's own pace, looking for garbage takes a tenth of the suite's time.
    gc.set_threshold(100_000)


@pytest.hookimpl(tryfirst=True)
def pytest_xdist_auto_num_workers(config):
    """Only the whole quick suite gets every core. Browsers and servers need theirs, and one file is done sooner."""
    quick = config.option.markexpr == "not browser and not server"
    return None if quick and not config.option.file_or_dir else 0


@pytest.fixture(autouse=True)
def no_recent_rows():
    """Another test's campaign may have had the same id and version."""
    RECENT.clear()


@pytest.fixture
def game(db):
    return copy_of(Game)
