"""Taking work back, by undo and by deleting what it named."""

import re

import pytest

from campaigns.actions.members import leave_everything
from tests.cast import id_of
from tests.forms import form_at
from tests.markup import words
from tests.transfer.saga import exported, upload


@pytest.fixture
def week(week):
    week.gm.patch("", downtime_cap=10)
    return week


def latest(week, kind):
    return week.gm.list("log/", kind=kind)[0]


@pytest.mark.parametrize("path", ["advance/", "downtime/"])
def test_automatic_rolls_rest_on_the_entry_that_gave_the_time(week, path):
    week.keep_at(week.slog(cost=14, goal=2, fee="2.5 gp"), auto=True)
    week.assert_whole()
    before = week.sheet(week.ilse)
    gift = week.gm.post(path, amount=50, characters=[week.ilse])
    refusal = week.gm.post(f"log/{gift['id']}/void/", expect=409)
    assert refusal["code"] == "not_latest"
    assert {each["id"] for each in week.auto_rolls()} < set(refusal["later"])
    week.void(gift, cascade=True)
    assert week.sheet(week.ilse) == before


def test_a_voided_automatic_roll_is_not_made_again_by_itself(week):
    week.keep_at(week.slog(cost=14), auto=True)
    week.advance(30)
    for roll in reversed(week.auto_rolls()):
        week.void(roll)
    week.gm.patch("", name="Another name")
    assert (week.auto_rolls(), week.time()) == ([], (30, 0))
    week.void(latest(week, "advance"))
    assert week.time() == (0, 0)


def test_undoing_a_change_of_work_brings_back_the_old_work_and_its_time(week):
    week.keep_at(week.slog(cost=14)), week.advance(30)
    before = week.sheet(week.ilse)
    week.keep_at(week.slog(cost=3), auto=True)
    assert week.gm.refused(f"log/{latest(week, 'work')['id']}/void/") == "not_latest"
    week.void(latest(week, "work"), cascade=True)
    assert week.sheet(week.ilse) == before
    week.anna.delete(f"{week.ILSE}keep-at/")
    week.void(latest(week, "work_stopped"))
    assert week.sheet(week.ilse) == before


def test_undoing_a_choice_loses_what_was_set_aside_for_it(week):
    week.keep_at(week.slog(cost=14))
    advance = week.advance(30)
    week.void(latest(week, "work"))
    assert (week.work(), week.time()) == (None, (10, 0))
    week.void(advance)
    assert week.time() == (0, 0)


def test_a_newer_choice_outlasts_the_undoing_of_the_roll_that_ended_the_old(week):
    week.keep_at(week.slog(goal=1), auto=True), week.advance(7)
    work = week.keep_at(week.text())["work"]
    week.void(week.auto_rolls()[0])
    assert week.work()["text"] == work["text"]


@pytest.mark.parametrize(
    ("goal", "times", "kind", "did"),
    [(1, None, "work_ended", "left off"), (5, 1, "auto_stopped", "stopped rolling automatically for")],
)
def test_an_end_of_work_that_outlasts_its_undone_cause_gives_that_reason_no_more(week, goal, times, kind, did):
    week.keep_at(week.slog(goal=goal, title="Mail"), auto=True, times=times)
    advance = week.advance(7)
    week.keep_at(week.text())
    week.void(advance, cascade=True)
    assert latest(week, kind)["summary"] == f"Ilse {did} “Mail”. What caused that has since been undone."
    assert "The project had been finished" not in week.anna.browser().get(week.anna.page("")).text
    week.assert_whole()


def test_an_advance_is_not_held_by_the_loss_of_time_that_it_did_not_give(week):
    project = week.slog(cost=14)
    week.keep_at(project), week.keep_at(project, odo=True), week.advance(12)
    advance = week.advance(5, characters=[week.ilse])
    week.bert.delete(f"{week.ODO}keep-at/")
    week.void(advance)
    assert week.time() == (10, 2)


def test_away_is_undone(week):
    week.gm.patch(week.ILSE, away=True)
    week.void(latest(week, "away"))
    assert not week.sheet(week.ilse)["away"]


@pytest.mark.parametrize("auto", [False, True])
@pytest.mark.parametrize("moved_on", [False, True])
@pytest.mark.parametrize("make", ["text", "slog", "offer"])
def test_deleting_what_is_or_was_someones_work_ends_it_and_leaves_the_log_whole(week, make, moved_on, auto):
    start = week.gm.list("log/")[0]["id"]
    week.keep_at(week.text(cost=90, title="Before")), week.advance(12)
    week.keep_at(path := getattr(week, make)(cost=90), auto=auto), week.advance(5)
    if moved_on:
        week.keep_at(week.slog(cost=90, title="After"))
    week.gm.delete(week.ODO if make == "offer" else path)
    assert (bool(week.work()), week.time()) == (moved_on, (10, 0))
    assert any("no longer keeps at something that has been deleted" in each for each in week.news()) != moved_on
    week.assert_whole()
    for entry in week.gm.list("log/"):
        if entry["id"] > start and entry["kind"] in ("work", "advance"):
            week.void(entry)
            assert (week.work() or {"cost": 90})["cost"] == 90
    assert (week.work(), week.time()) == (None, (0, 0))
    week.assert_whole()


def test_deleting_a_character_takes_their_work_and_requests(week):
    week.keep_at(week.slog(cost=90, paused=True), auto=True), week.advance(500)
    request = week.anna.post("requests/", character=week.ilse, text="Why?")
    week.gm.post(f"requests/{request['id']}/answer/", text="So.")
    week.gm.delete(week.ILSE)
    assert week.gm.list("requests/") == []
    week.void(latest(week, "advance"))
    week.assert_whole()


def test_deleting_a_project_that_ended_work_and_answered_a_request_keeps_the_answer(week):
    week.keep_at(project := week.slog(goal=1), auto=True)
    request = f"requests/{week.anna.post('requests/', character=week.ilse, text='Why?')['id']}/"
    week.gm.post(f"{request}answer/", text="So.", project=id_of(project))
    week.gm.post(f"{project}adjust/", successes=1)
    week.gm.delete(project)
    assert (week.anna.get(request)["answer"], week.anna.get(request)["project"]) == ("So.", None)
    week.assert_whole()
    week.void(latest(week, "answer"))
    week.assert_whole()


@pytest.mark.parametrize("detour", [False, True])
def test_time_that_an_undo_gives_back_to_old_work_is_lost_with_it_until_the_change_is_undone(week, detour):
    week.keep_at(old := week.slog(cost=14)), week.advance(24)
    roll = week.anna.post(f"{old}attempts/", character=week.ilse)
    week.keep_at(week.slog(cost=30))
    change = latest(week, "work")
    if detour:
        week.keep_at(old)
    week.advance(3), week.void(roll)
    assert week.time() == (10, 3)
    week.void(latest(week, "advance"))
    week.assert_whole()
    week.void(change, cascade=True)
    assert (week.work()["project"], week.time()) == (id_of(old), (10, 14))


def test_undoing_part_of_what_old_work_was_given_hands_none_of_the_rest_to_the_new(week):
    week.keep_at(old := week.slog(cost=14)), week.advance(17)
    advance, roll = week.advance(7), week.anna.post(f"{old}attempts/", character=week.ilse)
    week.keep_at(week.slog(cost=30))
    week.void(roll), week.void(advance)
    assert week.time() == (10, 0)


def preview(week, entry):
    effects = week.gm.browser().get(week.gm.page(f"log/{entry['id']}/void/")).context["extra"]["effects"]
    return {each["figure"]: each["then"] for each in effects if each["whose"] == "Ilse"}


@pytest.mark.parametrize("undone", ["attempt", "work"])
@pytest.mark.parametrize("moved_on", [False, True])
def test_the_preview_of_an_undo_shows_the_time_that_will_be_set_aside(week, moved_on, undone):
    week.keep_at(old := week.slog(cost=14)), week.advance(24)
    week.anna.post(f"{old}attempts/", character=week.ilse)
    if moved_on:
        week.keep_at(week.slog(cost=30))
    week.advance(3)
    shown = preview(week, entry := latest(week, undone)).get("time set aside", f"{week.time()[1]} days")
    week.void(entry, cascade=True)
    assert shown == f"{week.time()[1]} days"


def test_the_preview_of_an_undo_leaves_out_bookkeeping(week):
    week.keep_at(week.slog(), auto=True, times=3)
    assert preview(week, latest(week, "work")) == {"project kept at": "none", "“Roll for me”": "no"}


def test_turning_automatic_rolls_off_is_no_change_of_work(week):
    week.keep_at(work := week.slog(cost=14), auto=True), week.advance(14), week.advance(10)
    week.keep_at(work)
    week.gm.patch(work, cost=90)
    before = sum(week.time())
    week.void(week.auto_rolls()[0])
    assert sum(week.time()) == before + 14


@pytest.mark.parametrize("undone", ["attempt", "work_stopped", "work"])
@pytest.mark.parametrize("how", ["removed", "handed to nobody", "account deleted"])
def test_an_undo_brings_back_no_automatic_rolls_for_a_character_whose_player_has_gone(week, how, undone):
    week.keep_at(work := week.slog(goal=1, fee="50 gp"), auto=True)
    if undone == "attempt":
        week.advance(7)
    elif undone == "work":
        week.keep_at(week.slog())
    else:
        week.anna.delete(f"{week.ILSE}keep-at/")
    if how == "handed to nobody":
        week.gm.patch(week.ILSE, owner=None)
    elif how == "removed":
        [anna] = [each["id"] for each in week.gm.list("members/") if each["username"] == "anna"]
        week.gm.delete(f"members/{anna}/")
    else:
        leave_everything(user=week.anna.user)
    entry = latest(week, undone)
    assert "“Roll for me”" not in preview(week, entry)
    week.void(entry)
    week.advance(7)
    assert (week.work()["project"], week.work()["auto"], week.auto_rolls(), week.tab()) == (id_of(work), False, [], {})


def test_an_undo_brings_back_automatic_rolls_that_a_gm_chose_for_a_character_with_no_player(week):
    week.gm.patch(week.ILSE, owner=None)
    week.gm.post(f"{week.ILSE}keep-at/", project=id_of(week.slog(goal=1)), auto=True)
    week.void(week.advance(7), cascade=True)
    assert week.work()["auto"]


@pytest.mark.parametrize("claimed", [False, True])
def test_an_undo_brings_back_imported_automatic_rolls_only_until_a_player_has_come_and_gone(week, claimed):
    week.keep_at(week.slog(goal=1, fee="50 gp"), auto=True)
    week.gm.patch(week.ILSE, owner="bert"), week.advance(7)
    week.gm.campaign = upload(week.gm, exported(week.gm))["id"]
    [ilse] = [each["id"] for each in week.gm.list("characters/") if each["name"] == "Ilse"]
    if claimed:
        week.join("cora").post(f"characters/{ilse}/claim/")
        week.gm.post(f"characters/{ilse}/claim/answer/", username="cora", agree=True)
        [cora] = [each["id"] for each in week.gm.list("members/") if each["username"] == "cora"]
        week.gm.delete(f"members/{cora}/")
    roll = latest(week, "attempt")
    assert ("“Roll for me”" in preview(week, roll)) != claimed
    week.void(roll), week.advance(7)
    assert week.tab(ilse) == ({} if claimed else {"gp": -50})


def test_an_undo_brings_back_no_imported_automatic_rolls_of_a_player_who_left_before_the_export(week):
    week.keep_at(week.slog(fee="50 gp"), auto=True, times=1), week.advance(7)
    week.gm.patch(week.ILSE, owner=None)
    week.gm.campaign = upload(week.gm, exported(week.gm))["id"]
    [ilse] = [each["id"] for each in week.gm.list("characters/") if each["name"] == "Ilse"]
    week.void(latest(week, "attempt")), week.advance(7)
    assert week.tab(ilse) == {}


def undoing(week, entry):
    return form_at(week.gm, f"log/{entry['id']}/void/")


def test_the_preview_of_an_undo_warns_of_time_that_is_lost_with_work_that_has_since_changed(week):
    old = week.slog(cost=14)
    for odo in (False, True):
        week.keep_at(old, odo=odo, auto=True)
    week.advance(13)
    advance = week.advance(1)
    assert not undoing(week, advance).complaints
    week.keep_at(week.slog(cost=30))
    form = undoing(week, advance)
    assert "Ilse will not get back 3 days that they had set aside for earlier work." in form.complaints
    assert "Odo" not in form.complaints
    form.save()
    assert (week.time(), week.time(week.odo)) == ((10, 0), (10, 3))


def test_the_preview_of_undoing_a_choice_warns_of_the_time_set_aside_for_it(week):
    week.keep_at(week.slog(cost=14)), week.advance(30)
    assert "Ilse loses 14 days set aside" in undoing(week, latest(week, "work")).complaints


def test_a_long_preview_folds_its_detail_but_not_what_is_lost(week):
    old = week.slog(cost=14, fee="1 gp")
    week.keep_at(old, auto=True), week.keep_at(old, odo=True, auto=True)
    assert "<details" not in undoing(week, week.advance(13)).html.partition("Take this back</h1>")[2]
    advance = week.advance(43)
    week.keep_at(week.slog(cost=30))
    html = undoing(week, advance).html
    in_sight = re.sub("<details.*?</details>", "", html, flags=re.S)
    assert all(each in in_sight for each in ("Ilse will not get back 3 days", "8 later entries rest on it"))
    assert all(each in html and each not in in_sight for each in ("worked on", "Attempts used"))


def test_the_preview_of_an_undo_uses_the_words_of_the_table(week):
    week.keep_at(week.slog(goal=1, step_name="verse"), auto=True)
    said = words(undoing(week, week.advance(7)).html)
    for line in ("Verses gained 1 0", "Its finish is listed under “Needs you” yes no", "“Roll for me” no yes"):
        assert line in said
