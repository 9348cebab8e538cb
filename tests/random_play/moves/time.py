"""Time, standing work and tabs."""

from datetime import timedelta

from campaigns.actions.schedule import play_on
from campaigns.models import Character, Work
from tests.cast import id_of
from tests.random_play.deck import move
from tests.random_play.moves.rolls import at_project
from tests.random_play.opening import party
from tests.random_play.summaries import assert_the_aftermath_is_summed_up
from tests.random_play.table import NotNow


@move(14, undoable=True)
def advance(table):
    how = table.pick([{}, {}, {}, {"downtime": False}, {"characters": table.some(party(table), 2)}])
    entry = table.post("advance/", amount=table.pick([1, 4, 7, 20]), open_table=table.chance(0.7), **how)
    assert_the_aftermath_is_summed_up(table, entry["id"])


@move(6, undoable=True)
def grant(table):
    characters = table.some(table.ids(Character, state="active"), 3)
    entry = table.post("downtime/", characters=characters, amount=table.pick([-3, 2, 6, 15]))
    assert_the_aftermath_is_summed_up(table, entry["id"])


@move(1, gm=False, players=True, undoable=True)
def spend(table):
    table.post("downtime/", characters=[table.any_character()], amount=-1, note="Carousing")


@move(0.5)
def set_the_real_time_clock(table):
    weekdays, zone = table.some(range(7), 3), table.pick(["UTC", "Europe/Berlin"])
    table.patch("schedule/", running=table.chance(0.8), amount=3, weekdays=weekdays, time="19:30", zone=zone)


@move(2)
def let_real_time_pass(table):
    if not table.campaign.next_tick:
        table.patch("schedule/", running=True, amount=3)
    before = table.campaign.today
    table.now += timedelta(days=table.pick([2, 8]))
    while play_on(table.id):
        pass
    if table.campaign.today == before:
        raise NotNow("No tick fell due.")


@move(0.5)
def set_the_calendar(table):
    months = [{"name": "Thaw", "days": 30}, {"name": "Frost", "days": 11}]
    calendars = [None, {"date": "2026-02-27"}, {"date": "1491-01-03", "months": months, "era": "AR"}]
    table.patch("", calendar=table.pick(calendars))


@move(2)
def change_the_house_rules(table):
    pick = table.pick
    rules = {
        "downtime_cap": pick([None, 0, 3, 16]),
        "study_cost": pick([1, 2, 6]),
        "starting_downtime": pick([0, 5]),
        "rolls_open": table.chance(0.6),
        "sheet_control": pick(["open", "open", "gm"]),
    }
    table.patch("", **dict(table.some(rules.items(), 3)))


@move(20, players=True, undoable=True)
def keep_at(table):
    path = table.pick([table.any_project] * 3 + [table.any_text, table.any_lesson])()
    if path.startswith("projects"):
        work = {"project": id_of(path), **at_project(table, path)}
    elif path.startswith("texts"):
        work = table.pick([{"text": id_of(path), "skill": "Lore"}, {"skill": "Lore", "wanted": 15}])
    else:
        work = {"lesson": id_of(path)}
    how = table.pick([{}, {"auto": True, "times": 4}, {"auto": True}, {"auto": True}])
    table.post(f"characters/{table.any_character(npc=False)}/keep-at/", **work, **how)


@move(1, players=True, undoable=True)
def stop_work(table):
    busy = table.rows(Work).values("character")
    table.delete(f"characters/{table.any_character(pk__in=busy)}/keep-at/")


@move(2, undoable=True)
def send_away(table):
    until = table.pick([None, *[table.campaign.today + table.pick([2, 9])] * 3])
    table.patch(f"characters/{table.any_character()}/", away=True, away_until=until)


@move(2, undoable=True)
def bring_back(table):
    if not table.ids(Character, away=True):
        send_away(table)
    table.patch(f"characters/{table.one(Character, away=True)}/", away=False)


@move(3, undoable=True)
def charge_or_pay(table):
    tab = table.pick(["-25 gp", "2d6 sp", "-(1d4+1) gp", "1.5 gp 3 sp"])
    table.post("tabs/", characters=table.some(party(table), 3), tab=tab)


@move(2, players=True, undoable=True)
def settle(table):
    table.post(f"characters/{table.any_character()}/settle/")
