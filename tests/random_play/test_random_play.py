"""Seeded games of random moves. Both the moves and the server's dice follow the seed.

SEEDS=100-199, in the environment, plays those seeds in place of the usual two.
"""

import os

import pytest
from django.utils import timezone

from tests.random_play import moves
from tests.random_play.books import assert_the_books_balance
from tests.random_play.deck import MOVES, attempt, play, play_every_move
from tests.random_play.invariants import (
    assert_every_roll_was_allowed,
    assert_rewards_stand,
    assert_sound,
    stored_figures,
)
from tests.random_play.opening import opening
from tests.random_play.secrets import assert_secrets_change_nothing, assert_the_gms_pages_open
from tests.random_play.summaries import assert_summaries_equal_their_rolls
from tests.secrets.plot import routes
from tests.secrets.roles import MEMBER, TABLE, C

FIRST, _, LAST = os.getenv("SEEDS", "0-1").partition("-")
API = f"api/v1/{C}"

WITHOUT_A_MOVE = {
    ("post", "designer/"): "It saves nothing.",
    ("post", "discord/test/"): "It calls Discord, for which `tests/notices/discord/` has a stand-in.",
    ("post", "discord/unsent/"): "Only a call to Discord that failed leaves anything unsent.",
    ("delete", "discord/unsent/"): "Only a call to Discord that failed leaves anything unsent.",
}
# The route is open to players, but this method is not.
FOR_GMS = {("delete", f"{API}characters/<id:character_id>/")}


@pytest.fixture(params=range(int(FIRST), int(LAST or FIRST) + 1))
def table(request, db, monkeypatch):
    table = opening(request.param)
    monkeypatch.setattr(timezone, "now", lambda: table.now)
    return table


def assert_every_write_was_made(table):
    views = {route: view.view_class for route, view in routes().items() if route.startswith(API)}
    writes = {
        (how, route) for route in views for how in ("post", "patch", "put", "delete") if hasattr(views[route], how)
    }
    assert writes - {each[:2] for each in table.written} == {(how, API + route) for how, route in WITHOUT_A_MOVE}
    by_players = {(how, route) for how, route, by_player in table.written if by_player}
    assert {each for each in writes if TABLE[each[1]][1] == MEMBER} - by_players == FOR_GMS


def assert_every_undo_has_a_preview(table):
    browser = table.gm.browser()
    for pk in table.voidable():
        assert browser.get(table.gm.page(f"log/{pk}/void/")).status_code == 200


def test_a_game_of_every_move_balances_adds_up_and_keeps_its_secrets_across_an_import(table):
    moving_day, *looks = table.random.sample(range(len(MOVES) // 2, 2 * len(MOVES)), 3)
    for number in play_every_move(table, between=2):
        if number % 15 == 0:
            assert_the_books_balance(table)
        if number == moving_day:
            moves.files.move_to_an_imported_copy(table)
        if number in looks:
            assert_secrets_change_nothing(table)
        if number == looks[0]:
            assert_summaries_equal_their_rolls(table)
            assert_the_gms_pages_open(table)
    assert_the_books_balance(table)
    assert_sound(table)
    assert_summaries_equal_their_rolls(table)
    assert_every_undo_has_a_preview(table)
    assert_every_write_was_made(table)


def test_play_breaks_no_rule_and_voiding_it_all_restores_the_start(table):
    def as_shown():
        """Less the faction, which stays known once it has rolled in the open, even if that roll is voided."""
        lists = [person.list(path) for person in (table.gm, table.anna) for path in ("characters/", "lessons/")]
        return [row for rows in lists for row in rows if not row.get("name", "").startswith("Faction")]

    start, shown = stored_figures(table), as_shown()
    projects = table.gm.list("projects/")
    undoable, [void] = (
        [each for each in MOVES if each.undoable],
        [each for each in MOVES if each.make is moves.log.void],
    )
    for number in play(table, undoable, 130):
        if number % 15 == 0:
            assert_the_books_balance(table)
    assert_every_roll_was_allowed(table)
    assert_summaries_equal_their_rolls(table)
    # A table at which nearly everything was refused would prove nothing.
    assert len({each.kind for each in table.standing(pk__gt=table.opened)}) >= 12

    for number in play(table, undoable, 40):
        if number % 2 == 0 and not attempt(table, void):
            assert_rewards_stand(table)
    assert_the_books_balance(table)
    assert_sound(table)

    while entries := table.voidable(after=table.opened):
        table.void({"id": entries[0]})
    assert_rewards_stand(table)
    assert_sound(table)
    # A project that was started stays, archived, with the shape that it was made with.
    old = {each["id"] for each in projects}
    kept = {key: value for key, value in stored_figures(table).items() if key[0] != "project.method" or key[1] in old}
    assert kept == start
    assert as_shown() == shown
    assert [each for each in table.gm.list("projects/") if each["id"] in old] == projects
