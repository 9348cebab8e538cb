"""Rolls, and the GM's hand on a project."""

from campaigns.models import Character
from research.models import Approach, Roadblock
from tests.cast import id_of
from tests.random_play.deck import move
from tests.random_play.summaries import assert_a_run_is_summed_up


def at_project(table, path):
    """What a roll or standing work there must name."""
    listed = table.rows(Approach, project=id_of(path), place__isnull=False)
    return {"approach": table.pick(listed).name} if listed else {}


def team_project(table):
    return table.any_project(method="percentile", successes__lt=30)


@move(22, players=True, undoable=True)
def attempt(table):
    path = table.any_project()
    table.post(f"{path}attempts/", character=table.any_character(), **at_project(table, path))


@move(10, players=True, undoable=True)
def run_of_attempts(table):
    path = table.any_project()
    run = table.post(f"{path}attempts/run/", character=table.any_character(), times=5, **at_project(table, path))
    assert_a_run_is_summed_up(table, run)


@move(3, players=True, undoable=True)
def help_someone(table):
    helped = table.one(Character, state="active")
    table.post(f"{team_project(table)}help/", character=table.any_character(), helping=helped)


@move(3, players=True, undoable=True)
def volunteer(table):
    table.post(f"{team_project(table)}volunteers/", character=table.any_character(), rolls=table.pick([0, 1, 3]))


@move(2, players=True, undoable=True)
def team_roll(table):
    path, team = team_project(table), [table.any_character(), table.one(Character, state="active", away=False)]
    if table.actor is table.gm and table.chance(0.5):
        table.post(f"{path}team-rolls/", characters=team)
        return
    for character in team:
        table.post(f"{path}volunteers/", by=table.gm, character=character, rolls=2)
    table.post(f"{path}team-rolls/")


@move(5, players=True, undoable=True)
def study(table):
    table.post(f"{table.any_text()}study/", character=table.any_character(), skill="Lore")


@move(4, players=True, undoable=True)
def run_of_study(table):
    run = table.post(f"{table.any_text()}study/run/", character=table.any_character(), skill="Lore", times=4)
    assert_a_run_is_summed_up(table, run)


@move(5, players=True, undoable=True)
def attend(table):
    table.post(f"{table.any_lesson()}attend/", character=table.any_character())


@move(1, players=True, undoable=True)
def check(table):
    how = table.pick([{}, {"die": 100}, {"dc": 12, "modifier": 2}])
    table.post("checks/", character=table.any_character(), skill=table.pick(["Lore", "Heal", "Luck"]), **how)


@move(5, undoable=True)
def adjust(table):
    change = table.pick([{"insight": table.pick([-2, 1, 3])}, {"successes": table.pick([-2, -1, 1, 2])}])
    table.post(f"{table.any_project()}adjust/", **change)


@move(2, undoable=True)
def extra_attempts(table):
    table.post(f"{table.any_project()}extra-attempts/", character=table.any_character(), amount=table.pick([-1, 2, 6]))


@move(3, undoable=True)
def clear_a_roadblock(table):
    wall = table.pick(table.rows(Roadblock, cleared=False))
    table.post(f"projects/{wall.project_id}/roadblocks/{wall.pk}/clear/", note="Picked")
