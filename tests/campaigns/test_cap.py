"""Time beyond the cap, and time that not everyone gets."""

import pytest

from tests.cast import id_of


@pytest.fixture
def capped(week):
    week.gm.patch("", downtime_cap=10)
    return week


def test_automatic_work_spends_what_the_cap_would_take(capped):
    capped.keep_at(capped.slog(cost=14), auto=True)
    capped.advance(30)
    assert (len(capped.auto_rolls()), capped.time(), capped.time(capped.odo)) == (2, (2, 0), (10, 0))


def test_without_auto_one_roll_is_set_aside_and_is_spent_first(capped):
    capped.keep_at(project := capped.slog(cost=14))
    capped.advance(30), capped.advance(30)
    assert (capped.time(), capped.work()["ready"]) == ((10, 14), True)
    capped.anna.post(f"{project}attempts/", character=capped.ilse)
    assert capped.time() == (10, 0)


def test_a_long_book_can_be_read_a_week_at_a_time(capped):
    capped.keep_at(capped.text(cost=30), auto=True)
    for _ in range(5):
        capped.advance(7)
    assert (len(capped.auto_rolls()), capped.time()) == (1, (5, 0))


@pytest.mark.parametrize("settings", [{"paused": True}, {"pace": 1}])
def test_work_that_waits_keeps_no_more_than_one_rolls_cost(capped, settings):
    capped.keep_at(capped.slog(cost=14, **settings), auto=True)
    capped.advance(500)
    assert capped.time() == (10, 14)


def test_time_set_aside_pays_for_nothing_else(capped):
    capped.keep_at(text := capped.text(cost=14, skills=["Lore", "Law"], beginner=True), skill="Lore")
    capped.advance(30)
    who = {"character": capped.ilse}
    assert capped.anna.refused(f"{text}study/", skill="Law", **who) == "no_downtime"
    assert capped.anna.refused(f"{capped.slog(cost=11)}attempts/", **who) == "no_downtime"
    assert capped.anna.refused("downtime/", characters=[capped.ilse], amount=-11) == "no_downtime"
    capped.anna.post(f"{capped.slog(cost=3)}attempts/", **who)
    assert capped.time() == (7, 14)


def test_time_set_aside_is_lost_with_the_work_and_shrinks_to_a_lower_cost_as_time_passes(capped):
    capped.keep_at(project := capped.slog(cost=14))
    capped.advance(30)
    capped.gm.patch(project, paused=True)
    assert capped.keep_at(project, auto=True)["set_aside"] == 14
    capped.gm.patch(project, cost=5)
    assert capped.time() == (10, 14)
    capped.advance(1)
    assert capped.time() == (10, 5)
    assert capped.keep_at(capped.slog(cost=14))["set_aside"] == 0
    capped.advance(30)
    capped.anna.delete(f"{capped.ILSE}keep-at/")
    assert capped.time() == (10, 0)
    assert "14 days set aside went unused" in capped.anna.list("log/")[0]["summary"]


def test_what_is_left_when_work_ends_in_a_run_is_lost(capped):
    capped.keep_at(capped.slog(cost=14, goal=1), auto=True)
    capped.advance(500)
    assert (capped.work(), capped.time()) == (None, (10, 0))


def test_help_and_team_rolls_spend_what_was_set_aside_and_pay_the_fee(capped):
    project = capped.slog(cost=14, method="percentile", fee="2 gp")
    capped.keep_at(project), capped.keep_at(project, odo=True), capped.advance(30)
    capped.anna.post(f"{project}help/", character=capped.ilse, helping=capped.odo)
    capped.advance(4)
    for player, character in ((capped.anna, capped.ilse), (capped.bert, capped.odo)):
        player.post(f"{project}volunteers/", character=character)
    capped.anna.post(f"{project}team-rolls/")
    assert (capped.time(), capped.time(capped.odo)) == ((0, 0), (10, 0))
    assert (capped.tab(), capped.tab(capped.odo)) == ({"gp": -4}, {"gp": -2})


def test_the_clock_gives_nothing_to_someone_away_but_a_grant_does(capped):
    capped.keep_at(capped.slog(cost=30))
    capped.anna.patch(capped.ILSE, expect=403, away=True)
    assert capped.gm.patch(capped.ILSE, away=True)["away"]
    assert capped.advance(30)["characters"] == [capped.odo]
    capped.gm.post("downtime/", characters=[capped.ilse], amount=3)
    assert capped.time() == (3, 0)


def test_every_roll_is_refused_to_someone_away_after_not_active(week):
    project, who = week.slog(method="percentile"), {"character": week.ilse}
    rolls = [
        (f"{project}attempts/", who),
        (f"{project}help/", {**who, "helping": week.odo}),
        (f"{project}team-rolls/", {"characters": [week.odo, week.ilse]}),
        (f"{week.text()}study/", who),
        (f"{week.offer()}attend/", who),
        (f"{week.offer(teacher=week.ilse)}attend/", {"character": week.odo}),
        ("checks/", {**who, "skill": "Lore"}),
    ]
    for change, code in (({"away": True}, "away"), ({"state": "retired"}, "not_active")):
        week.gm.patch(week.ILSE, **change)
        assert [week.gm.refused(path, **body) for path, body in rolls] == [code] * len(rolls)


def test_an_advance_without_downtime_moves_only_the_clock_and_deadlines(capped):
    capped.keep_at(capped.slog(deadline=20), auto=True)
    capped.advance(21, downtime=False)
    assert (capped.gm.get("")["today"], capped.time(), capped.time(capped.odo)) == (21, (0, 0), (0, 0))
    assert capped.gm.get(f"projects/{capped.work()['project']}/")["status"] == "expired"


def test_an_advance_may_name_who_gains_it(week):
    week.advance(5, characters=[week.odo])
    assert (week.time(), week.time(week.odo)) == ((0, 0), (5, 0))
    week.advance(5, characters=[id_of(week.ODO) + 99], expect=400)
