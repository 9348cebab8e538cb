import re
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaigns.actions.schedule import play_on
from campaigns.models import Campaign, Schedule
from campaigns.rules.ticks import Timetable
from campaigns.rules.time import MOST_IN_ALL
from campaigns.rules.zones import zone_names
from tests.cast import Game
from tests.forms import form_at
from yaosc_web.background import Background

DAILY = list(range(7))
ZONES = ["UTC", "Europe/Berlin", "America/Santiago", "America/Nuuk", "Australia/Lord_Howe", "Pacific/Kiritimati"]


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


@pytest.fixture
def at(set_clock):
    """Goes to that time, and lets the server make a round."""

    def go(moment):
        set_clock(moment)
        Background().make_round()

    return go


@pytest.fixture
def weekly(game, set_clock):
    """7 days every Monday at 18:00 in Berlin. The first tick is on 5 January 2026, at 17:00 UTC."""
    game.ilse = game.character(game.anna, downtime=0)
    set_clock("2026-01-01 12:00")
    game.gm.patch("schedule/", amount=7, weekdays=[0], time="18:00", zone="Europe/Berlin")
    return game


def today(game):
    return game.gm.get("")["today"]


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("2026-03-28 00:00", ["2026-03-28 01:30", "2026-03-29 01:30", "2026-03-30 00:30"]),
        ("2026-10-24 00:00", ["2026-10-24 00:30", "2026-10-25 00:30", "2026-10-26 01:30"]),
    ],
    ids=["skipped", "repeated"],
)
def test_a_time_that_daylight_saving_skips_or_repeats_ticks_once(start, expected):
    timetable, tick = Timetable(DAILY, time(2, 30), ZoneInfo("Europe/Berlin")), utc(start)
    assert [tick := timetable.after(tick) for _ in expected] == list(map(utc, expected))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.sets(st.integers(0, 6), min_size=1), st.sampled_from([0, 1, 2, 3, 18, 23]), st.sampled_from(ZONES))
def test_a_year_has_one_tick_for_each_chosen_day_and_restarting_loses_none(weekdays, hour, zone):
    timetable = Timetable(weekdays, time(hour, 15), ZoneInfo(zone))
    ticks = [timetable.after(utc("2026-01-01"))]
    while len(ticks) <= 52 * len(weekdays):
        ticks.append(timetable.after(ticks[-1]))
        assert timetable.first(ticks[-2], last_tick=ticks[-2]) == ticks[-1]
    assert ticks[-1] - ticks[0] == timedelta(weeks=52)


def test_a_tick_comes_at_its_time_in_the_campaigns_zone_and_once(weekly, at):
    at("2026-01-05 16:59")
    assert today(weekly) == 0
    at("2026-01-05 17:00")
    assert not play_on(weekly.id)
    assert (today(weekly), weekly.sheet(weekly.ilse)["downtime"]) == (7, 7)
    assert [entry["actor"] for entry in weekly.anna.list("log/", kind="advance")] == [""]
    assert weekly.anna.get("schedule/")["next_tick"] == "2026-01-12T17:00:00Z"


def test_ticks_missed_while_the_server_was_off_are_each_made_up(weekly, at):
    at("2026-01-27 09:00")
    assert [entry["today"] for entry in weekly.gm.list("log/", kind="advance")] == [28, 21, 14, 7]


def test_no_more_than_a_year_is_made_up(weekly, at):
    at("2036-01-04 09:00")
    assert today(weekly) == 7 * 52


def test_a_voided_tick_is_not_repeated(weekly, at):
    at("2026-01-05 17:00")
    weekly.void(weekly.gm.list("log/")[0])
    at("2026-01-05 17:01")
    assert today(weekly) == 0
    at("2026-01-12 17:00")
    assert today(weekly) == 7


@pytest.mark.parametrize(
    ("change", "next_tick"),
    [
        ({"amount": 3}, "2026-01-12T17:00"),
        ({"time": "19:00"}, "2026-01-12T18:00"),
        ({"zone": "America/Los_Angeles"}, "2026-01-13T02:00"),
        ({"weekdays": [1]}, "2026-01-13T17:00"),
        ({"weekdays": [5]}, "2026-01-10T17:00"),
        ({"weekdays": DAILY, "time": "23:00"}, "2026-01-06T22:00"),
        ({"weekdays": [0, 1]}, "2026-01-06T17:00"),
    ],
)
@pytest.mark.parametrize("stopped_between", [False, True])
def test_changing_the_timetable_does_not_award_the_last_tick_again(weekly, at, change, next_tick, stopped_between):
    at("2026-01-05 17:05")
    if stopped_between:
        weekly.gm.patch("schedule/", running=False)
    assert weekly.gm.patch("schedule/", running=True, **change)["next_tick"] == f"{next_tick}:00Z"
    assert today(weekly) == 7


def test_a_tick_that_fell_due_before_a_change_is_made_by_the_old_timetable(weekly, set_clock):
    set_clock("2026-01-05 17:00:01")
    weekly.gm.patch("schedule/", amount=30, time="20:00")
    assert [(entry["today"], entry["actor"]) for entry in weekly.gm.list("log/", kind="advance")] == [(7, "")]


def test_a_stopped_clock_does_not_make_up_for_its_rest(weekly, at):
    weekly.gm.patch("schedule/", running=False)
    at("2026-02-01 00:00")
    assert weekly.gm.patch("schedule/", amount=5)["running"] is False
    assert weekly.gm.patch("schedule/", running=True)["next_tick"] == "2026-02-02T17:00:00Z"
    assert today(weekly) == 0


def test_a_broken_campaign_stops_no_other_and_loses_no_tick(weekly, at, caplog):
    other = Game("other-")
    other.gm.patch("schedule/", amount=2)
    Schedule.objects.filter(campaign=weekly.id).update(zone="Atlantis/Lost")
    at("2026-01-06 00:00")
    assert (today(weekly), today(other)) == (0, 2)
    assert f"The clock of campaign {weekly.id} failed" in caplog.text
    Schedule.objects.filter(campaign=weekly.id).update(zone="Europe/Berlin")
    at("2026-01-06 00:00")
    assert today(weekly) == 7


def test_a_change_in_the_zones_own_rules_does_not_repeat_a_tick(weekly, at):
    Schedule.objects.update(zone="UTC")
    at("2026-01-06 00:00")
    assert today(weekly) == 7


def test_a_clock_that_the_rules_refuse_stops_and_tells_the_gm(weekly, at):
    Campaign.objects.update(today=MOST_IN_ALL)
    at("2026-01-06 00:00")
    assert weekly.gm.get("schedule/")["running"] is False
    assert weekly.sheet(weekly.ilse)["downtime"] == 0
    assert "The clock had to stop. That would take a total" in weekly.gm.browser().get(weekly.gm.page("settings/")).text


@pytest.mark.parametrize(
    "bad",
    [{"zone": "../etc"}, {"zone": "localtime"}, {"weekdays": []}, {"weekdays": [7]}, {"time": "24:00"}, {"amount": 0}],
)
def test_a_bad_timetable_is_refused_by_name(game, bad):
    assert game.gm.patch("schedule/", expect=400, **bad).keys() == bad.keys()
    assert game.gm.get("schedule/")["running"] is False


def test_the_form_starts_the_clock_and_everyone_sees_the_next_tick(game, set_clock):
    game.character(game.anna)
    set_clock("2026-01-01 12:00")
    gm, url = game.gm.browser(), game.gm.page("settings/clock/")
    assert "data-own-zone" in gm.get(url).text
    said = gm.post(url, {"amount": 3, "weekdays": [0, 3], "time": "09:30", "zone": "Asia/Tokyo"}, follow=True)
    assert "Time next passes on Monday 5 January at 09:30, Asia/Tokyo time." in said.text
    assert "data-own-zone" not in gm.get(url).text
    assert game.anna.get("schedule/")["summary"] == "3 days every Monday and Thursday at 09:30, Asia/Tokyo time"
    for person, page in [(game.gm, game.gm.page()), (game.anna, "/"), (game.anna, game.anna.page("characters/"))]:
        assert '<time datetime="2026-01-05T00:30:00Z">' in person.browser().get(page).text
    gm.post(game.gm.page("settings/clock/stop/"))
    assert game.gm.get("schedule/")["next_tick"] is None


def zones_offered(game):
    return re.findall(
        r'<option value="([^"]*)"[^>]*>([^<]*)', game.gm.browser().get(game.gm.page("settings/clock/")).text
    )


def test_the_form_offers_places_and_no_name_that_misleads(game):
    offered = dict(zones_offered(game))
    assert (offered["America/New_York"], offered["Europe/Oslo"]) == ("New York, United States", "Oslo, Norway")
    assert [zone for zone in offered if zone.startswith(("Etc/", "US/")) or "/" not in zone] == ["UTC"]
    assert offered.keys() <= zone_names()


@pytest.mark.parametrize(("zone", "words"), [("EST", "EST"), ("Etc/GMT+5", "UTC−5")])
def test_a_zone_that_is_no_longer_offered_keeps_working_and_survives_the_form(game, set_clock, zone, words):
    set_clock("2026-07-01 12:00")
    game.gm.patch("schedule/", weekdays=[0], time="18:00", zone=zone)
    assert zones_offered(game)[0] == (zone, f"{words} (as it is now)")
    form_at(game.gm, "settings/clock/").save(amount=3)
    schedule = game.gm.get("schedule/")
    assert (schedule["zone"], schedule["next_tick"]) == (zone, "2026-07-06T23:00:00Z")
    assert schedule["summary"] == f"3 days every Monday at 18:00, {words} time"


def test_work_is_ready_at_the_tick_that_gives_its_time_after_a_day_of_return(week):
    def ready_at():
        return week.anna.browser().get(week.anna.page()).context["characters"][0]["work"]["ready_at"]

    week.gm.patch("schedule/", amount=7, weekdays=[0]), week.keep_at(week.slog())
    if_present = ready_at()
    week.gm.patch(week.ILSE, away=True, away_until=14)
    assert round((ready_at() - if_present).total_seconds() / 86_400) == 14
