"""Choosing work, and why it waits or ends."""

import pytest

from campaigns.rules.dice import SYSTEM_RANDOM
from tests.cast import id_of


def test_work_is_chosen_with_no_time_and_without_auto_only_becomes_ready(week):
    text = week.text(cost=30)
    work = week.keep_at(text)["work"]
    assert work == {
        **{"text": id_of(text), "skill": "Lore", "lesson": None, "project": None, "wanted": None, "auto": False},
        **{"times": None, "cost": 30, "toward": 0, "set_aside": 0, "ready": False, "waiting": None},
        "approach": None,
    }
    week.advance(14)
    assert week.work() == {**work, "toward": 14}
    week.anna.post("downtime/", characters=[week.ilse], amount=-4)
    assert week.work() == {**work, "toward": 10}
    week.advance(50)
    assert (week.work(), week.time(), week.auto_rolls()) == ({**work, "toward": 30, "ready": True}, (60, 0), [])


def test_new_work_replaces_the_old_and_stopping_twice_is_harmless(week):
    week.keep_at(week.text())
    work = week.keep_at(project := week.slog())["work"]
    assert (work["text"], work["skill"], work["project"]) == (None, None, id_of(project))
    for _ in range(2):
        week.anna.delete(f"{week.ILSE}keep-at/")
    assert (week.work(), len(week.gm.list("log/", kind="work_stopped"))) == (None, 1)


def test_only_someone_who_acts_for_a_player_character_sets_work(week):
    project, npc = id_of(week.slog()), week.character(name="Pellam", npc=True)
    week.bert.post(f"{week.ILSE}keep-at/", expect=403, project=project)
    week.gm.post(f"{week.ILSE}keep-at/", project=project)
    week.bert.delete(f"{week.ILSE}keep-at/", 403)
    week.gm.post(f"characters/{npc}/keep-at/", expect=400, project=project)


def test_even_a_gm_chooses_only_from_what_the_player_may_know_of(week):
    private = week.slog(private=True, participants=[week.odo])
    for work in ({"text": week.text(hidden=True)}, {"project": private}, {"project": week.slog(draft=True)}):
        for person in (week.gm, week.anna):
            person.post(f"{week.ILSE}keep-at/", expect=404, **{name: id_of(path) for name, path in work.items()})
    week.keep_at(skill="Lore", wanted=4, expect=400)


def test_work_that_is_badly_named_or_takes_no_time_is_a_400(week):
    two, project = id_of(week.text(skills=["Lore", "Law"])), id_of(week.slog())
    for body in (
        {},
        {"text": two},
        {"text": two, "skill": "Runes"},
        {"text": two, "project": project},
        {"project": project, "skill": "Lore"},
        {"skill": "Lore"},
        {"wanted": 3},
        {"text": id_of(week.text(cost=0))},
        {"project": id_of(week.slog(cost=0))},
        {"lesson": id_of(week.offer(cost=0))},
        {"project": project, "times": 2},
        {"project": project, "auto": True, "times": 0},
    ):
        week.keep_at(expect=400, **body)
    assert week.keep_at(text=two, skill="LORE")["work"]["skill"] == "Lore"


def test_work_that_could_never_be_rolled_is_refused_with_the_usual_code(week):
    done = week.slog(goal=1)
    week.gm.post(f"{done}adjust/", successes=1)
    for path, code in [
        (week.text(die=2), "at_ceiling"),
        (week.text(archived=True), "archived"),
        (week.text(holders=[week.odo]), "not_holder"),
        (week.text(skills=["Law"], die=100, beginner=False), "too_hard"),
        (week.offer(die=2), "at_ceiling"),
        (week.slog(participants=[week.odo]), "not_participant"),
        (week.slog(skills=["Lore"], minimum_skill=5), "below_minimum"),
        (week.slog(method="percentile", team_only=True), "team_only"),
        (week.slog(archived=True), "not_open"),
        (done, "not_open"),
    ]:
        assert week.keep_at(path, expect=409)["code"] == code
    week.text()
    assert week.keep_at(skill="Lore", wanted=2, expect=409)["code"] == "at_ceiling"
    week.gm.patch(week.ILSE, state="retired")
    assert week.keep_at(week.slog(), expect=409)["code"] == "not_active"


HOLD_UPS = {
    "a closed table": ("table_closed", "", {"rolls_open": False}, {"rolls_open": True}),
    "being away": ("away", "ILSE", {"away": True}, {"away": False}),
    "a pause": ("not_open", "P", {"paused": True}, {"paused": False}),
    "an archive": ("not_open", "P", {"archived": True}, {"archived": False}),
    "no attempts": ("out_of_attempts", "P", {"limit": "skill", "limit_base": 0, "skills": ["Law"]}, {"limit": "none"}),
    "too little skill": ("below_minimum", "P", {"minimum_skill": 9}, {"minimum_skill": None}),
    "no gain": ("no_gain", "P", {"method": "falling_dc", "dc": 90, "margin": 0}, {"method": "steady"}),
    "a draft": ("not_open", "P", {"draft": True}, {"draft": False}),
    "a lower cost": ("costs_no_time", "P", {"cost": 0}, {"cost": 7}),
}


@pytest.mark.parametrize(("code", "what", "hold", "release"), HOLD_UPS.values(), ids=HOLD_UPS)
def test_work_waits_with_its_time_and_rolls_as_soon_as_the_wait_ends(week, code, what, hold, release):
    project = week.slog(skills=["Lore"])
    path = {"": "", "ILSE": week.ILSE, "P": project}[what]
    week.keep_at(project, auto=True)
    week.gm.patch(path, **hold)
    week.gm.post("downtime/", characters=[week.ilse], amount=14)
    work = week.work()
    assert (work["waiting"]["code"], work["ready"], work["auto"], week.time()) == (code, False, True, (14, 0))
    week.gm.patch(path, **release)
    assert (len(week.auto_rolls()), week.time()) == (2, (0, 0))


def test_work_waits_at_a_roadblock_until_it_is_cleared(week):
    project = week.slog()
    wall = week.gm.post(f"{project}roadblocks/", at=2, title="A wall")
    week.keep_at(project, auto=True)
    week.advance(27)
    assert (week.work()["waiting"]["code"], week.time()) == ("not_open", (13, 0))
    week.gm.post(f"{project}roadblocks/{wall['id']}/clear/")
    assert week.time() == (6, 0)
    week.advance(1)
    assert week.time() == (0, 0)


def test_the_pace_holds_automatic_rolls_until_time_next_passes(week):
    week.keep_at(week.slog(pace=2), auto=True)
    week.advance(70)
    week.gm.post("downtime/", characters=[week.ilse], amount=7)
    assert (len(week.auto_rolls()), week.work()["waiting"]["code"]) == (2, "too_soon")
    week.advance(1)
    assert len(week.auto_rolls()) == 4


def test_a_locked_project_starts_in_the_run_in_which_another_character_unlocks_it(week):
    first = week.slog(goal=2)
    week.keep_at(week.slog(prerequisites=[id_of(first)]), auto=True)
    week.keep_at(first, odo=True, auto=True)
    assert week.work()["waiting"]["code"] == "not_open"
    week.advance(14)
    assert [each["characters"] for each in week.auto_rolls()] == [[week.odo]] * 2 + [[week.ilse]] * 2


def test_lessons_wait_for_a_teacher_with_no_time_or_who_is_away(week):
    week.keep_at(week.offer(), auto=True)
    week.gm.post("downtime/", characters=[week.ilse], amount=14)
    assert (week.work()["waiting"]["code"], week.time()) == ("no_downtime", (14, 0))
    week.advance(7)
    assert (len(week.auto_rolls()), week.time(), week.time(week.odo)) == (1, (14, 0), (0, 0))
    week.gm.patch(week.ODO, away=True)
    assert week.work()["waiting"]["code"] == "away"


def test_hidden_numbers_never_say_that_a_roll_would_gain_nothing(week):
    week.keep_at(week.slog(method="falling_dc", dc=90, margin=0, hide_numbers=True), auto=True)
    week.advance(7)
    assert (week.work()["waiting"], len(week.auto_rolls())) == (None, 1)


ENDINGS = {
    "the ceiling": (lambda week: week.text(die=4, cost=7), 2, "teaches up to 4"),
    "the last point": (lambda week: week.text(points=3, cost=7), 3, "given all"),
    "the last lesson": (lambda week: week.offer(count=2), 2, "had been given"),
    "the teacher's own score": (lambda week: week.offer(), 4, "cannot raise"),
    "the goal": (lambda week: week.slog(goal=3), 3, "had been finished"),
}


@pytest.mark.parametrize(("make", "rolls", "why"), ENDINGS.values(), ids=ENDINGS)
def test_work_ends_when_it_is_done_and_the_player_is_told(week, monkeypatch, make, rolls, why):
    monkeypatch.setattr(SYSTEM_RANDOM, "randint", min)
    week.keep_at(make(week), auto=True)
    week.advance(70)
    assert (week.work(), len(week.auto_rolls()), week.time()) == (None, rolls, (70 - 7 * rolls, 0))
    assert why in week.anna.list("log/", kind="work_ended")[0]["summary"]
    week.void(week.auto_rolls()[-1])
    assert week.work()["auto"]


def test_work_ends_when_it_is_gone(week):
    for make, take_away in [
        (week.text, lambda path: week.gm.patch(path, holders=[week.odo])),
        (week.text, lambda path: week.gm.patch(path, skills=["Law"])),
        (week.slog, lambda path: week.gm.patch(path, participants=[week.odo])),
        (week.slog, lambda path: week.gm.post(f"{path}adjust/", successes=100)),
        (week.offer, week.bert.delete),
        (week.offer, lambda path: week.gm.patch(week.ODO, state="retired")),
    ]:
        week.keep_at(path := make())
        take_away(path)
        assert week.work() is None
    assert len(week.anna.list("log/", kind="work_ended")) == 6
    week.assert_whole()


def test_a_players_own_last_roll_ends_everyones_work_and_is_news_to_them_too(week):
    project = week.slog(goal=1)
    week.keep_at(project), week.keep_at(project, odo=True), week.advance(7)
    week.anna.post(f"{project}attempts/", character=week.ilse)
    assert (week.work(), week.sheet(week.odo)["work"]) == (None, None)
    assert "Ilse no longer keeps at “The Codex”. The project had been finished." in week.news()


def test_a_plan_takes_its_next_text_each_time_and_ends_at_the_score_wanted(week):
    short, long = week.text(points=2, cost=3), week.text(points=5, cost=4)
    week.text(points=9, cost=1, hidden=True)
    week.keep_at(skill="lore", wanted=5, auto=True)
    week.advance(20)
    assert sorted(each["text"] for each in week.auto_rolls()) == [id_of(short), id_of(short), id_of(long)]
    assert (week.skill(week.ilse)["score"], week.time(), week.work()) == (5, (10, 0), None)
    assert (
        week.anna.list("log/")[0]["summary"]
        == "Ilse no longer keeps at the reading plan “Lore to 5”. The score had reached 5."
    )


@pytest.mark.parametrize("change", [{"state": "retired"}, {"npc": True}])
def test_work_ends_for_a_character_who_is_retired_or_made_an_npc(week, change):
    week.gm.patch("", downtime_cap=0)
    week.keep_at(week.slog()), week.advance(5)
    reply = week.gm.patch(week.ILSE, **change)
    assert (reply["work"], reply["set_aside"], "tab" in reply) == (None, 0, "npc" not in change)
    week.assert_whole()


def test_work_and_the_tab_go_with_a_character_to_another_player(week):
    week.keep_at(week.slog(private=True, participants=[week.ilse], fee="3 gp"), auto=True)
    for owner in ("bert", None):
        week.gm.patch(week.ILSE, owner=owner)
        week.advance(7)
        seen = week.anna.get(week.ILSE)
        assert (seen["work"], "tab" in seen) == (None, False)
        seen = week.bert.get(week.ILSE)
        assert (seen["work"] is not None, "tab" in seen) == (bool(owner), bool(owner))
    # The second week has no roll, since automatic rolls stop with no player.
    assert week.tab() == {"gp": -3}


def test_a_score_wanted_needs_its_skill(week):
    assert week.keep_at(wanted=4, expect=400) == {"skill": ["Name the skill that is to reach the score wanted."]}
