"""Setting up a game through the API is slow, so a fixture's game is set up once, and each test gets a copy of it."""

from copy import deepcopy
from functools import cache

from django.apps import apps
from django.contrib.auth import get_user_model
from django.core.management.color import no_style
from django.db import connection, transaction


@cache
def original(game_class):
    """The game and its rows. Django's own tables are filled by the migrations, and are left out."""
    models = [each for each in apps.get_models(include_auto_created=True) if not each.__module__.startswith("django.")]
    with transaction.atomic():
        game = game_class()
        rows = {model: list(model._base_manager.order_by("pk")) for model in models}
        transaction.set_rollback(True)
    return game, rows


def copy_of(game_class):
    if get_user_model().objects.exists():
        # Another fixture came first, and has taken some of the ids.
        return game_class()
    game, rows = original(game_class)
    with transaction.atomic():
        for model, each in rows.items():
            model._base_manager.bulk_create(each)
    return deepcopy(game)


def rewind_ids():
    """PostgreSQL does not take back the ids that a rolled-back transaction used."""
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), apps.get_models()):
            cursor.execute(statement)
