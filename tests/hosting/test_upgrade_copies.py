"""The copy that `serve` saves before it migrates a SQLite database."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from yaosc_web.hosting.releases import is_whole

FIXTURES = Path(__file__).parents[1] / "fixtures"
# Upgrades as `serve` does, and dies once it has applied so many migrations.
INTERRUPT = """
import itertools, os
from django.db.migrations.executor import MigrationExecutor
from yaosc_web.hosting.upgrades import upgrade_safely
apply, counter = MigrationExecutor.apply_migration, itertools.count()
MigrationExecutor.apply_migration = lambda *a, **k: os._exit(0) if next(counter) == {} else apply(*a, **k)
upgrade_safely(report=lambda line: print(line, flush=True))
"""


def thaw(frozen, file):
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(gzip.decompress(frozen.read_bytes()))
    return file


def applied(file):
    with closing(sqlite3.connect(file)) as database:
        return database.execute("SELECT app, name FROM django_migrations ORDER BY id").fetchall()


@pytest.mark.parametrize("frozen", sorted(FIXTURES.glob("*/database.sqlite3.gz")), ids=lambda file: file.parent.name)
def test_each_releases_database_is_whole_and_one_migration_less_is_not(frozen, tmp_path):
    migrations = applied(thaw(frozen, tmp_path / "frozen"))
    assert is_whole(migrations)
    assert not is_whole(migrations[:-1])


@pytest.mark.server
def test_however_often_an_upgrade_is_interrupted_only_the_whole_database_is_called_before_upgrade(sqlite_site):
    original = applied(thaw(FIXTURES / "1.0.0" / "database.sqlite3.gz", sqlite_site.data / "yaosc.sqlite3"))
    *_, resumed = [sqlite_site.shell(INTERRUPT.format(steps)) for steps in (0, 2, 0)]
    log = sqlite_site.serve().log
    [whole] = sqlite_site.data.glob("backups/before-upgrade-*")
    [half] = sqlite_site.data.glob("backups/mid-upgrade-*")
    assert (applied(whole), len(applied(half))) == (original, len(original) + 2)
    for said in (resumed, log):
        assert "interrupted" in said
        assert f"To go back, restore {whole}" in said
