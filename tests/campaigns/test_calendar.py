import csv
import io

import pytest

from tests.cast import Game, id_of
from tests.forms import form_at
from tests.transfer.saga import download, exported, upload

MONTHS = [{"name": "Frost", "days": 30}, {"name": "Midwinter", "days": 1}, {"name": "Thaw", "days": 28}]
REALM = {"date": "1491-01-24", "months": MONTHS, "era": "AR", "days": 1}


@pytest.fixture
def game(db):
    return Game(calendar=REALM)


def dates(person):
    return [entry["date"] for entry in person.list("log/", kind="advance")][::-1]


def test_without_a_calendar_nothing_has_a_date(db):
    game = Game()
    assert game.gm.post("advance/", amount=7)["date"] is None
    assert (game.anna.get("")["date"], game.anna.get("")["calendar"]) == (None, None)
    assert "Date" not in download(game.anna, "log/csv/").decode()


def test_the_date_follows_the_clock_also_when_it_is_undone(game):
    game.gm.post("advance/", amount=7)
    last = game.gm.post("advance/", amount=3)
    assert last["summary"].startswith("3 days passed, to 3 Thaw 1491 AR.")
    assert game.anna.get("")["calendar"] == {**REALM, "date": "1491-03-03"}
    game.void(last)
    assert game.anna.get("")["date"] == "Midwinter 1491 AR"


def test_setting_it_again_redates_the_log_and_moves_nothing(game):
    for _ in range(2):
        game.gm.post("advance/", amount=7)
    campaign = game.gm.patch("", calendar={"date": "0001-01-03"})
    assert campaign["today"] == 14
    assert campaign["calendar"] == {"date": "0001-01-03", "months": None, "era": "", "days": 1}
    assert dates(game.anna) == ["27 December 1 BC", "3 January 1"]
    game.gm.patch("", name="Saltmarsh")
    assert game.gm.patch("", calendar=game.gm.get("")["calendar"])["date"] == "3 January 1"
    game.gm.patch("", calendar=None)
    assert dates(game.anna) == [None, None]


@pytest.mark.parametrize(
    ("unit", "days", "date"),
    [("weeks", None, "29 January 1925"), ("watches", None, "17 January 1925"), ("turns", 30, "16 March 1925")],
)
def test_a_unit_is_so_many_days(db, unit, days, date):
    game = Game(time_unit=unit, calendar={"date": "1925-01-15", "days": days})
    assert game.gm.post("advance/", amount=2)["date"] == date


@pytest.mark.parametrize(
    "calendar",
    [
        *({}, "1925-01-15", {"era": "AR"}, {"date": "15 January 1925"}, {"date": "1925-02-29"}),
        *({**REALM, "date": date} for date in ("1491-04-01", "1491-02-02", "1491-00-01", "1491-01-00")),
        *({**REALM, "months": months} for months in ([], MONTHS * 14, [{"name": "Frost"}], [{"days": 30}], [None])),
        {**REALM, "months": [{"name": "Frost", "days": 401}]},
        {**REALM, "days": 0},
    ],
)
def test_a_calendar_that_cannot_be_is_refused(game, calendar):
    assert "calendar" in game.gm.patch("", calendar=calendar, expect=400)
    assert game.gm.get("")["calendar"] == REALM


def test_only_a_gm_sets_it(game):
    game.anna.patch("", calendar=None, expect=403)


def test_it_travels_in_an_export(game):
    game.gm.post("advance/", amount=7)
    game.gm.patch("", calendar={**REALM, "date": "-0002-03-28", "days": 7})
    game.gm.post("advance/", amount=1)
    before = game.gm.get("")["calendar"], dates(game.gm)
    game.gm.campaign = upload(game.gm, exported(game.gm))["id"]
    assert (game.gm.get("")["calendar"], dates(game.gm)) == before


@pytest.mark.parametrize("damage", [{"date": "1491-09-01"}, {"days": 0}, {"months": [{"name": 1}]}, {"reading": "x"}])
def test_a_file_with_a_damaged_calendar_is_refused(game, damage):
    file = exported(game.gm)
    file["campaign"]["calendar"] |= damage
    assert "calendar" in str(upload(game.gm, file, expect=400))


def test_pages_recaps_and_the_csv_speak_in_dates(game):
    game.character(game.anna)
    game.gm.post("advance/", amount=10, note="Snow")
    for person, path in [(game.gm, ""), (game.anna, ""), (game.anna, "log/"), (game.anna, "table/")]:
        page = person.browser().get(person.page(path)).text
        assert "3 Thaw 1491 AR" in page
        assert "days so far" not in page
    recap = game.anna.get("recap/")["markdown"]
    assert recap.startswith("# Saltmarket: 24 Frost 1491 AR to 3 Thaw 1491 AR\n")
    assert "3 Thaw 1491 AR: “Snow”" in recap
    rows = list(csv.DictReader(io.StringIO(download(game.anna, "log/csv/").decode())))
    assert (rows[0]["Date"], rows[-1]["Date"]) == ("24 Frost 1491 AR", "3 Thaw 1491 AR")


def test_setup_says_a_calendar_back_before_it_saves(db):
    gm = Game().gm
    months = "1. Frost (30 days)\r\nMidwinter\r\n2. Thaw - 28"
    asked = form_at(gm, "settings/calendar/").fail(409, kind="pasted", months=months, date="24th of frost, 1491 AR")
    assert "Today is 24 Frost 1491 AR. After 1 day it will be 25 Frost 1491 AR." in asked.complaints
    assert "A year has 59 days: Frost (30), Midwinter (a festival) and Thaw (28)." in asked.complaints
    assert gm.get("")["calendar"] is None
    asked.save()
    assert gm.get("")["calendar"] == REALM
    form_at(gm, "settings/calendar/").fail(409).save()
    assert gm.get("")["calendar"] == REALM
    form_at(gm, "settings/calendar/").fail(409, kind="none").save()
    assert gm.get("")["calendar"] is None


def test_a_form_opened_before_time_passed_does_not_put_the_date_back(game):
    asked = form_at(game.gm, "settings/calendar/").fail(409)
    game.gm.post("advance/", amount=1)
    assert "has changed" in asked.fail(409).complaints


def test_a_campaign_in_weeks_is_offered_seven_days_and_warned_when_its_unit_changes(db):
    gm = Game(time_unit="weeks").gm
    form_at(gm, "settings/calendar/").fail(409, kind="even", date="28 Twelfthmonth 9").save()
    assert gm.post("advance/", amount=1)["date"] == "5 Firstmonth 10"
    assert "still counts 1 day as 7 days" in form_at(gm, "settings/rules/").fail(409, time_unit="days").complaints


def test_a_recap_is_asked_for_by_dates(game):
    for note in ("Snow", "Ice", "Mud"):
        game.gm.post("advance/", amount=5, note=note)
    page = game.anna.browser().get(game.anna.page("recap/"), {"start": "29 Frost", "end": "3 thaw"}).text
    assert [note in page for note in ("Snow", "Ice", "Mud")] == [False, True, False]
    assert 'value="29 Frost 1491 AR"' in page


def test_a_deadline_is_typed_and_shown_as_a_date(game):
    project = game.project()
    form_at(game.gm, f"{project}edit/").save(deadline="Thaw 3rd")
    assert game.gm.get(project)["deadline"] == 10
    assert "3 Thaw 1491 AR. It is now 24 Frost 1491 AR." in game.anna.browser().get(game.anna.page(project)).text
    assert game.gm.list("log/")[0]["summary"].endswith("Deadline set to 3 Thaw 1491 AR.")
    game.gm.post("advance/", amount=5)
    assert game.gm.list("needs/")[-1]["text"].endswith("is due in 5 days, on 3 Thaw 1491 AR")
    form = form_at(game.gm, f"{project}tune/")
    assert form.values["deadline"] == "3 Thaw 1491 AR"
    assert "before the campaign began" in form.fail(deadline="1 Frost 1491").complaints
    form.save(deadline="")
    assert game.gm.get(project)["deadline"] is None


@pytest.mark.parametrize("page", ["edit/", "tune/"])
@pytest.mark.parametrize("calendar", [{**REALM, "date": "1491-01-27"}, {"date": "1925-01-15"}, None])
def test_a_form_left_open_while_the_calendar_is_set_again_moves_no_deadline(game, page, calendar):
    project = game.project(deadline=10)
    form = form_at(game.gm, project + page)
    game.gm.patch("", calendar=calendar)
    form.fail(goal=0).save(goal=12)
    assert [game.gm.get(project)[name] for name in ("goal", "deadline")] == [12, 10]


def test_a_date_typed_after_the_calendar_is_set_again_is_read_by_the_new_one(game):
    project = game.project(deadline=10)
    form = form_at(game.gm, f"{project}tune/")
    game.gm.patch("", calendar={**REALM, "date": "1491-01-27"})
    form.save(deadline="4 Thaw")
    assert game.gm.get(project)["deadline"] == 8


def test_a_later_deadline_is_proposed_as_a_date(game):
    game.character(game.anna, downtime=0)
    [late] = game.gm.get(f"{game.project(method='steady', goal=2, cost=5, deadline=3)}outlook/")["warnings"]
    assert late["fix"].startswith("A deadline of 3 Thaw 1491 AR ")


@pytest.mark.parametrize(("kind", "said"), [("DateField", "22 January 1925: 1 week"), ("LaterDateField", "29 January")])
def test_a_date_field_says_which_reading_it_comes_to(db, kind, said):
    gm = Game(time_unit="weeks", calendar={"date": "1925-01-15"}).gm
    reply = gm.browser().get(gm.page("dates/reading/"), {"field": "until", "as": kind, "until": "jan 25"})
    assert reply.text.startswith(f"That is {said}")


@pytest.mark.parametrize(("days", "today"), [(1, 10), (7, 2)])
def test_time_passes_until_a_date_has_come(db, days, today):
    gm = Game(calendar={**REALM, "days": days}).gm
    form_at(gm, "advance/").save(until="3 Thaw")
    assert gm.get("")["today"] == today


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ({}, "Give a number or a date."),
        ({"amount": 3, "until": "3 Thaw"}, "not both"),
        ({"until": "24 Frost 1491"}, "after today"),
        ({"until": "1492"}, "Write it like “15 Frost 1491”"),
        ({"until": "3 Thaw", "clock": "stays"}, "only if the clock moves"),
        ({"until": "3 Thaw 14910"}, "At most 100,000 days"),
    ],
)
def test_no_time_passes_until_a_date_that_is_in_doubt(game, typed, complaint):
    assert complaint in form_at(game.gm, "advance/").fail(**typed).complaints
    assert game.gm.get("")["today"] == 0


def test_a_day_of_return_is_typed_and_shown_as_a_date(game):
    ilse = game.character(game.anna, downtime=0)
    form_at(game.gm, f"characters/{ilse}/away/").save(away_until="midwinter")
    assert game.sheet(ilse)["away_until"] == 7
    assert game.anna.list("log/")[0]["summary"] == "Ilse is away until Midwinter 1491 AR."
    assert form_at(game.gm, f"characters/{ilse}/away/?open=away_until").values["away_until"] == "Midwinter 1491 AR"
    assert "Ilse comes back on Midwinter 1491 AR." in form_at(game.gm, "advance/").fail(409, amount=9).complaints


def test_work_says_on_what_date_it_will_be_ready(game):
    ilse, project = game.character(game.anna, downtime=2), id_of(game.project(cost=12))
    form = form_at(game.anna, f"characters/{ilse}/keep-at/?project={project}")
    assert "enough for a roll on 3 Thaw 1491 AR." in " ".join(form.html.split())
    form.save()
    assert "Ready on 3 Thaw 1491 AR" in game.anna.browser().get(game.anna.page()).text
