"""Setting up a game through the API is slow, so a fixture's game is set up once, and each test gets a copy of it."""

from copy import deepcopy
from datetime import time
from functools import cache

from django.apps import apps
from django.contrib.auth import get_user_model
from django.core.management.color import no_style
from django.db import connection, transaction

from tests.seeded import seeded_dice


@cache
def original(set_up, *arguments):
    """The game and its rows. Django's own tables are filled by the migrations, and are left out."""
    models = [each for each in apps.get_models(include_auto_created=True) if not each.__module__.startswith("django.")]
    with transaction.atomic(), connection.cursor() as cursor, seeded_dice(set_up.__name__):
        game, tables = set_up(*arguments), {}
        for model in models:
            cursor.execute(f"SELECT * FROM {model._meta.db_table}")
            # SQLite's driver gives out times of day, and does not take them back.
            if rows := [[str(cell) if isinstance(cell, time) else cell for cell in row] for row in cursor.fetchall()]:
                tables[model._meta.db_table] = rows
        transaction.set_rollback(True)
    return game, tables


def copy_of(set_up, *arguments):
    """What `set_up(*arguments)` returns, with the database as that leaves it."""
    if get_user_model().objects.exists():
        # Another fixture came first, and has taken some of the ids.
        return set_up(*arguments)
    game, tables = original(set_up, *arguments)
    with transaction.atomic(), connection.cursor() as cursor:
        for table, rows in tables.items():
            cursor.executemany(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(rows[0]))})", rows)
    rewind_ids()
    return deepcopy(game)


def rewind_ids():
    """PostgreSQL's next ids follow neither a rollback nor rows that bring their own. This puts them after the last."""
    if statements := connection.ops.sequence_reset_sql(no_style(), apps.get_models()):
        with connection.cursor() as cursor:
            cursor.execute("".join(statements))
