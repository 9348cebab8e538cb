"""An advance's time arrives a day at a time."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.utils import timezone

from campaigns.actions import auto_rolls, time
from campaigns.models import AutoRolls, Campaign, Entry
from tests.cast import Person, id_of
from tests.transfer.saga import upload
from yaosc_web.background import Background
from yaosc_web.hosting.copying import sqlite_file
from yaosc_web.hosting.upgrades import upgrade

RELEASE = Path(__file__).parent.parent / "fixtures/1.1.0"


@pytest.fixture
def capped(week):
    week.gm.patch("", downtime_cap=14)
    return week


def days(week):
    return [each["today"] for each in week.auto_rolls()]


def test_one_long_advance_finishes_work_before_its_deadline(week):
    week.keep_at(project := week.slog(goal=3, cost=5, deadline=28), auto=True)
    advance = week.advance(30)
    assert (days(week), week.time(), week.gm.get(project)["status"]) == ([5, 10, 15], (15, 0), "complete")
    assert (advance["today"], week.gm.get("")["today"]) == (30, 30)


def test_a_deadline_is_judged_on_the_rolls_own_day(week):
    week.keep_at(week.slog(cost=5, deadline=10), auto=True), week.advance(30)
    assert (days(week), week.time()) == ([5, 10], (20, 0))


def test_rolls_come_in_order_of_day_and_then_by_id(week):
    week.keep_at(week.slog(cost=6), auto=True), week.keep_at(week.slog(cost=4), odo=True, auto=True)
    week.advance(12)
    rolls = [(each["today"], *each["characters"]) for each in week.auto_rolls()]
    assert rolls == [(4, week.odo), (6, week.ilse), (8, week.odo), (12, week.ilse), (12, week.odo)]


def test_the_cap_takes_what_arrives_while_work_is_locked(capped):
    first = capped.slog(goal=1, cost=40)
    capped.keep_at(capped.slog(cost=5, prerequisites=[id_of(first)]), auto=True)
    capped.keep_at(first, odo=True, auto=True), capped.advance(42)
    assert (days(capped), capped.time()) == ([40, 40, 40, 40, 41], (1, 0))
    assert capped.anna.list("log/", kind="time_lost")[0]["summary"] == "Ilse lost 21 days to the cap."
    capped.assert_whole()


def test_opening_the_table_sets_the_waiting_rolls_off(capped):
    capped.keep_at(capped.slog(cost=5), auto=True), capped.gm.patch("", rolls_open=False), capped.advance(60)
    capped.gm.patch("", rolls_open=True)
    assert (days(capped), capped.time(), capped.work()["ready"]) == ([60] * 3, (4, 0), False)
    capped.assert_whole()


def test_extra_attempts_set_rolls_off_which_rest_on_them(week):
    week.keep_at(project := week.slog(limit="fixed", limit_base=1), auto=True), week.advance(28)
    extra = week.gm.post(f"{project}extra-attempts/", character=week.ilse, amount=2)
    assert days(week) == [7, 28, 28]
    week.void(extra, cascade=True)
    assert (days(week), week.time()) == ([7], (21, 0))


def test_a_roll_by_hand_that_unlocks_work_sets_it_off(week):
    first = week.slog(goal=1)
    week.keep_at(week.slog(prerequisites=[id_of(first)]), auto=True), week.advance(14)
    week.bert.post(f"{first}attempts/", character=week.odo)
    assert week.time() == (0, 0)


def test_half_a_year_on_a_one_day_project_drops_no_day(capped):
    capped.keep_at(capped.slog(cost=1, endless=True), auto=True), capped.advance(180)
    assert (days(capped), capped.time()) == (list(range(1, 181)), (0, 0))


def test_one_advance_makes_a_limited_number_of_rolls_for_each_character(week, monkeypatch):
    monkeypatch.setattr(time, "MOST_IN_A_RUN", 5)
    week.keep_at(week.slog(cost=1), auto=True), week.advance(8)
    assert (days(week), week.time()) == ([1, 2, 3, 4, 5], (3, 0))
    week.advance(1)
    assert week.time() == (0, 0)


@pytest.mark.parametrize(("every", "party", "amount"), [(30, 0, 100_000), (1, 11, 3660)])
def test_an_advance_that_would_make_too_many_rolls_is_refused_whole(week, every, party, amount):
    for number in range(party):
        week.character(name=f"Extra {number}", downtime=0)
    week.slog(every=every, endless=True, whole_party=True)
    assert week.gm.refused("advance/", amount=amount) == "too_much"
    assert week.gm.get("")["today"] == 0


def test_the_longest_advance_skips_the_days_on_which_nothing_happens(week, django_assert_max_num_queries):
    week.keep_at(week.slog(cost=30_000), auto=True)
    with django_assert_max_num_queries(100):
        week.advance(100_000)
    assert days(week) == [30_000, 60_000, 90_000]


def test_a_tick_that_would_make_too_many_rolls_stops_the_clock_and_says_why(week):
    week.slog(every=1, endless=True, whole_party=True)
    week.gm.patch("schedule/", amount=100_000)
    Campaign.objects.update(next_tick=timezone.now())
    Background().make_round()
    schedule = week.gm.get("schedule/")
    assert (schedule["running"], "shorter parts" in schedule["failure"]) == (False, True)


def test_the_clock_is_undone_from_its_end(capped):
    _, second, third = (capped.advance(7) for _ in range(3))
    refusal = capped.gm.post(f"log/{second['id']}/void/", expect=409)
    assert (refusal["code"], refusal["later"]) == ("not_latest", [third["id"]])
    capped.void(second, cascade=True)
    assert (capped.gm.get("")["today"], capped.time()) == (7, (7, 0))


@pytest.mark.parametrize("rolling", [False, True])
def test_an_advance_rests_on_an_earlier_grant_only_where_the_cap_cut_it(capped, rolling):
    if rolling:
        capped.keep_at(capped.slog(cost=11, limit="fixed", limit_base=1), auto=True)
    cut = capped.gm.post("downtime/", characters=[capped.ilse], amount=10)
    advance = capped.advance(30, characters=[capped.ilse])
    uncut = capped.gm.post("downtime/", characters=[capped.odo], amount=1)
    capped.advance(3)
    capped.void(uncut)
    assert advance["id"] in capped.gm.post(f"log/{cut['id']}/void/", expect=409)["later"]
    capped.void(cut, cascade=True)
    assert (capped.gm.get("")["today"], capped.time()) == (0, (0, 0))


MISHAPS = {
    "archived": ({"archived": True}, {"archived": False}),
    "a mistyped cost": ({"cost": 3}, {"cost": 30}),
    "taken away": ({"holders": [2]}, {"holders": []}),
    "another skill": ({"skills": ["Law"]}, {"skills": ["Lore"]}),
}


@pytest.mark.parametrize(("mishap", "mend"), MISHAPS.values(), ids=MISHAPS)
def test_time_set_aside_outlasts_a_mishap_to_the_book(capped, mishap, mend):
    capped.keep_at(book := capped.text(cost=30)), capped.advance(35)
    capped.gm.patch(book, **mishap), capped.gm.patch(book, **mend)
    assert (capped.time(), capped.work()["text"]) == ((14, 21), id_of(book))


@pytest.mark.parametrize("plan", [False, True])
@pytest.mark.parametrize("setting", ["cost", "study_cost"])
def test_a_mistyped_cost_sets_off_no_automatic_rolls_before_it_is_corrected(capped, plan, setting):
    book = capped.text(points=3)
    capped.keep_at(skill="Lore", wanted=4, auto=True) if plan else capped.keep_at(book, auto=True)
    capped.advance(28)
    for cost in (3, 30):
        capped.gm.patch(book if setting == "cost" else "", **{setting: cost}), capped.gm.patch(book, title=f"{cost}")
        assert (capped.time(), capped.work()["auto"], capped.auto_rolls()) == ((14, 14), True, [])


def test_work_that_has_become_cheaper_rolls_when_time_next_passes_and_then_after_any_wait(capped):
    capped.keep_at(project := capped.slog(cost=30), auto=True), capped.advance(10)
    capped.gm.patch(project, cost=5), capped.advance(1)
    assert days(capped) == [11, 11]
    capped.gm.patch("", rolls_open=False), capped.advance(4), capped.gm.patch("", rolls_open=True)
    assert days(capped) == [11, 11, 15]


@pytest.mark.parametrize("plan", [False, True])
def test_work_on_an_archived_book_waits_as_time_passes_and_goes_on_when_it_is_back(capped, plan):
    book = capped.text(cost=30, points=3)
    capped.keep_at(skill="Lore", wanted=4, auto=True) if plan else capped.keep_at(book, auto=True)
    capped.advance(29), capped.gm.patch(book, archived=True), capped.advance(1)
    assert (capped.work()["waiting"]["code"], capped.time()) == ("archived", (14, 16))
    assert capped.anna.browser().get(capped.anna.page()).status_code == 200
    capped.gm.patch(book, archived=False), capped.advance(1)
    assert len(capped.auto_rolls()) == 1


def test_a_teacher_saves_up_for_a_lesson_that_costs_more_than_the_cap(capped):
    capped.keep_at(offer := capped.offer(cost=30), auto=True), capped.advance(30)
    assert "only by keeping at teaching" in capped.work()["waiting"]["detail"]
    assert not capped.keep_at(offer, odo=True, auto=True)["work"]["auto"]
    capped.advance(20)
    assert (days(capped), capped.time(capped.odo)) == ([46], (4, 0))
    capped.assert_whole()


def test_automatic_rolls_turn_off_after_so_many_and_an_undo_gives_them_back(week):
    week.keep_at(week.slog(fee="250 gp"), auto=True, times=3), week.advance(7)
    assert week.work()["times"] == 2
    advance = week.advance(70)
    assert (week.tab(), week.work()["auto"], week.work()["times"]) == ({"gp": -750}, False, None)
    assert any("last of the rolls" in each for each in week.news())
    week.assert_whole()
    week.void(advance, cascade=True)
    assert (week.work()["auto"], week.work()["times"]) == (True, 2)


def test_someone_away_comes_back_on_their_day_and_gains_the_time_after_it(week):
    week.keep_at(week.slog(), auto=True), week.gm.patch(week.ILSE, away=True, away_until=12)
    week.gm.post("downtime/", characters=[week.ilse], amount=7), week.advance(5)
    advance, sheet = week.advance(16), week.sheet(week.ilse)
    assert (days(week), sheet["downtime"], sheet["away"], sheet["away_until"]) == ([12, 19], 2, False, None)
    week.assert_whole()
    week.void(advance, cascade=True)
    assert [week.sheet(week.ilse)[name] for name in ("downtime", "away", "away_until")] == [7, True, 12]


def test_a_day_of_return_is_a_later_day_that_a_gm_gives_to_someone_away(week):
    week.advance(5)
    week.gm.patch(week.ILSE, expect=400, away_until=9), week.gm.patch(week.ILSE, expect=400, away=True, away_until=5)
    week.gm.patch(week.ILSE, away=True, away_until=9), week.anna.patch(week.ILSE, expect=403, away_until=6)
    assert week.gm.patch(week.ILSE, away=False)["away_until"] is None


def test_work_chosen_in_the_middle_of_a_run_spends_no_time_before_it_has_arrived(week, monkeypatch):
    week.keep_at(week.slog(), auto=True)
    with monkeypatch.context() as patch:
        patch.setattr(auto_rolls, "BATCH_ROLLS", 1)
        patch.setattr(auto_rolls, "finish_rolls", auto_rolls.roll_a_batch)
        week.advance(27), week.keep_at(week.slog(cost=10), auto=True)
    Background().make_round()
    assert days(week) == [7, 17, 27]


def test_a_run_that_1_1_0_left_in_its_database_goes_on_at_the_present_reading(tmp_path, django_db_blocker):
    file = tmp_path / "old.sqlite3"
    file.write_bytes(gzip.decompress((RELEASE / "database.sqlite3.gz").read_bytes()))
    with closing(sqlite3.connect(file)) as old, old:
        [(campaign, today)] = old.execute("SELECT id, today FROM campaigns_campaign ORDER BY id LIMIT 1")
        insert = "INSERT INTO campaigns_autorolls (turns, passes, campaign_id) VALUES (?, 1, ?)"
        old.execute(insert, ["[[2, 40, 9], [1, 39, 9]]", campaign])
    with django_db_blocker.unblock(), sqlite_file(file) as database:
        upgrade(database)
        run = AutoRolls.objects.using("file").get()
    assert (run.cause, run.day, run.routines_run) == (9, today, today)
    assert run.turns == [[2, 40, today, 0], [1, 39, today, 0]]


def test_a_run_in_a_1_1_0_export_is_taken_up_and_finished(db):
    document = json.loads((RELEASE / "campaign.json").read_bytes())
    cause = next(each["id"] for each in document["entries"] if each["kind"] == "advance" and "voided_by" not in each)
    upload(Person("mover"), document | {"auto_rolls": {"turns": [[1, 40, cause]]}})
    run = AutoRolls.objects.get()
    assert (Entry.objects.get(pk=run.cause).kind, run.turns[0][1:]) == ("advance", [40, run.campaign.today, 0])
    assert not auto_rolls.roll_a_batch(run.campaign_id)


def test_a_return_is_logged_after_the_rolls_of_earlier_days_and_is_undone_with_its_advance(week):
    week.keep_at(week.slog(), odo=True, auto=True), week.gm.patch(week.ILSE, away=True, away_until=10)
    advance = week.advance(15)
    since = week.gm.list("log/", after=advance["id"])
    assert [(each["kind"], each["today"]) for each in since] == [("attempt", 7), ("came_back", 10), ("attempt", 14)]
    week.void(advance, cascade=True)
    assert week.sheet(week.ilse)["away_until"] == 10
    week.assert_whole()
