"""What the preview of an undo says in plain sight, and how the log words what was undone or ended."""

import pytest

from tests.cast import id_of
from tests.forms import Form, form_at
from tests.research.rewarding import PAY, is_known, tome


def undoing(week, entry):
    return form_at(week.gm, f"log/{entry['id']}/void/")


def latest(week, kind):
    return week.gm.list("log/", kind=kind)[0]


def test_it_names_the_discovery_and_the_finish_that_are_taken_back(week):
    project = tome(week, PAY, goal=3, cost=7)
    week.keep_at(project, auto=True)
    week.advance(7)
    assert not undoing(week, latest(week, "advance")).complaints
    found = week.advance(7)
    assert "The discovery “The end” will be hidden again." in undoing(week, found).complaints
    said = undoing(week, week.advance(7)).complaints
    assert ("“The Codex” will no longer be finished." in said, "discovery" in said) == (True, False)
    form = undoing(week, found)
    assert len(week.anna.get(project)["discoveries"]) == 1
    form.save()
    assert week.anna.get(project)["discoveries"] == []


@pytest.mark.parametrize("revealed_twice", [False, True])
def test_it_names_the_text_that_is_hidden_again_and_whoever_keeps_at_it(week, revealed_twice):
    book = week.text(hidden=True, title="The Translation", die=20)
    rolls = [week.roll(tome(week, {"text": id_of(book)}, at=1, cost=0), week.ilse) for _ in range(1 + revealed_twice)]
    week.keep_at(book, odo=True)
    form = undoing(week, rolls[0])
    assert ("The text “The Translation” will be hidden again." in form.complaints) != revealed_twice
    assert ("Odo will be unable to keep at “The Translation”." in form.complaints) != revealed_twice
    assert ("This is hidden from Odo, who cannot work at it until" in form.complaints) != revealed_twice
    form.save()
    assert is_known(week, book) == revealed_twice


def test_it_names_the_work_that_ends_with_an_undone_start(week):
    copy = week.anna.post(f"{week.slog(title='A sword', template=True)}start/", character=week.ilse)
    week.keep_at(project=copy["id"])
    warning = "Ilse will be unable to keep at “A sword”. The reason will be: “This project is archived.”"
    assert warning in undoing(week, latest(week, "start")).complaints


def test_a_start_is_undone_for_someone_who_never_kept_at_anything(week):
    copy = week.anna.post(f"{week.slog(template=True)}start/", character=week.ilse)
    undoing(week, latest(week, "start")).save()
    assert week.gm.get(f"projects/{copy['id']}/")["archived"]


def test_it_does_not_promise_back_work_that_ends_with_an_undone_start(week):
    week.advance(7)
    copy = week.anna.post(f"{week.slog(title='A sword', template=True, goal=1)}start/", character=week.ilse)
    week.keep_at(project=copy["id"], auto=True)
    assert "Project kept at" in undoing(week, latest(week, "attempt")).html
    preview = undoing(week, latest(week, "start"))
    assert ("Project kept at" in preview.html, "Roll for me" in preview.html) == (False, False)
    preview.save()
    assert week.work() is None


@pytest.mark.parametrize("until", [None, 3])
def test_it_says_that_an_undone_absence_gives_no_time_back(week, until):
    week.gm.patch(week.ILSE, away=True, away_until=until)
    away = latest(week, "away")
    assert not undoing(week, away).complaints
    week.advance(7)
    assert "Ilse will not get the time that passed while they were away." in undoing(week, away).complaints
    assert not undoing(week, latest(week, "advance")).complaints


def test_it_is_silent_about_work_that_is_held_up_already_or_only_by_the_pace(week):
    week.keep_at(paused := week.slog()), week.gm.patch(paused, paused=True)
    week.keep_at(week.slog(pace=1), odo=True, auto=True)
    week.advance(7)
    assert not undoing(week, week.advance(3)).complaints
    assert not undoing(week, week.advance(7)).complaints


def test_a_roll_that_is_undone_does_not_count_against_the_pace_in_its_preview(week):
    week.keep_at(project := week.slog(pace=1))
    week.gm.post(f"{project}roadblocks/", at=1, title="A cipher")
    week.advance(7)
    assert not undoing(week, week.roll(project, week.ilse)).complaints


def test_an_undo_that_hands_out_a_reward_says_so_and_can_be_confirmed(week):
    project = week.slog(cost=0)
    week.roll(project, week.ilse), week.roll(project, week.ilse)
    setback = week.gm.post(f"{project}adjust/", successes=-1)
    week.gm.post(f"{project}discoveries/", at=2, title="Late", gives=[PAY])
    form = undoing(week, setback)
    asked = Form(form.client, form.url, form.send())
    assert "What “Late” gives goes to Ilse at once." in asked.complaints
    asked.save()
    assert week.tab() == {"gp": 25}


def test_someone_idle_is_not_said_to_lose_what_they_do_not_have(week):
    week.gm.patch("", downtime_cap=10)
    week.keep_at(week.slog(cost=14, goal=5), auto=True)
    week.advance(13)
    advance = week.advance(1)
    week.anna.delete(f"{week.ILSE}keep-at/")
    assert "Ilse will not get back 3 days that they had set aside" in undoing(week, advance).complaints


def test_its_rows_give_the_clock_and_then_each_character_and_project_together(week):
    project = week.slog(title="A tome", fee="1 gp")
    week.keep_at(project, auto=True), week.keep_at(project, odo=True, auto=True)
    page = week.gm.browser().get(week.gm.page(f"log/{week.advance(15)['id']}/void/"))
    whose = [each["whose"].partition(" · ")[0] for each in page.context["extra"]["effects"]]
    assert whose == sorted(whose, key=["Saltmarket", "Ilse", "Odo", "A tome"].index)


def test_the_log_says_how_far_an_undo_put_the_clock_back(week):
    first, _ = week.advance(7), week.advance(3)
    week.void(first, cascade=True)
    assert week.anna.list("log/")[0]["summary"] == "gm undid an entry (time passing). The clock went back 10 days."


def test_a_fee_that_comes_back_after_settling_is_owed_and_not_earned(week):
    roll = week.roll(week.slog(cost=0, fee="20 gp"), week.ilse)
    form_at(week.gm, f"{week.ILSE}settle/").save()
    assert "20 gp owed to them" in undoing(week, roll).html
    week.void(roll)
    assert "Ilse <b>is owed 20 gp</b>" in week.anna.browser().get(week.anna.page()).text


def test_the_end_of_lessons_names_their_teacher(week):
    sage = week.character(name="Sage", npc=True, Lore=20)
    for teacher in (week.odo, sage):
        week.keep_at(week.offer(teacher=teacher, count=1), auto=True)
        week.advance(7)
    assert [each["summary"] for each in week.bert.list("log/", kind="work_ended")] == [
        f"Ilse no longer keeps at lessons in Lore from {name}. All of these lessons had been given."
        for name in ("Sage", "Odo")
    ]


def test_it_warns_of_a_typed_score_that_goes_with_an_earlier_change(week):
    for score in (3, 4):
        week.gm.patch(week.ILSE, skills=[{"name": "Lore", "score": score}])
    last, first = week.gm.list("log/", kind="edit")[:2]
    assert not undoing(week, last).complaints
    assert "Later changes that were typed onto the sheet of Ilse are undone too." in undoing(week, first).complaints


@pytest.mark.parametrize(("private", "fate"), [(False, "shown to the players"), (True, "found")])
def test_it_names_the_discovery_and_the_finish_that_undoing_a_setback_brings_back(week, private, fate):
    project = week.slog(goal=4, private=private)
    week.gm.post(f"{project}discoveries/", at=3, title="A map")
    week.gm.post(f"{project}adjust/", successes=4)
    warned = undoing(week, week.gm.post(f"{project}adjust/", successes=-4)).complaints
    assert f"“A map” will be {fate} at once." in warned
    assert "“The Codex” will be finished again." in warned
