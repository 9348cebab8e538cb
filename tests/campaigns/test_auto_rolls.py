"""The rolls that the server makes, and what a player has agreed to."""

from datetime import timedelta

import pytest
from django.utils import timezone

from campaigns.actions import auto_rolls
from campaigns.actions.clearing import UNFINISHED
from campaigns.models import AutoRolls, Campaign, Entry, TabLine
from campaigns.models.tabs import MOST_HUNDREDTHS
from tests.cast import Game, id_of
from tests.transfer.saga import exported, upload
from yaosc_web.background import Background


@pytest.fixture
def interrupted(monkeypatch):
    """Makes a request whose server stops after one roll."""
    monkeypatch.setattr(auto_rolls, "BATCH_ROLLS", 1)

    def request(make):
        with monkeypatch.context() as patch:
            patch.setattr(auto_rolls, "finish_rolls", lambda campaign_id: auto_rolls.roll_a_batch(campaign_id))
            return make()

    return request


def make_ticks_due(game, days):
    game.gm.patch("schedule/", amount=7, weekdays=list(range(7)))
    campaign = Campaign.objects.filter(pk=game.id)
    campaign.update(next_tick=campaign.get().next_tick - timedelta(days=days))
    assert campaign.get().next_tick <= timezone.now()


def test_the_server_rolls_when_work_is_set_and_on_a_grant_an_advance_and_a_tick(week):
    week.advance(15)
    assert week.keep_at(week.slog(), auto=True)["downtime"] == 1
    week.gm.post("downtime/", characters=[week.ilse], amount=6)
    week.advance(7)
    make_ticks_due(week, 1)
    Background().make_round()
    assert ([each["kind"] for each in week.auto_rolls()], week.time()) == (["attempt"] * 5, (0, 0))


def test_characters_take_turns_in_the_order_of_their_ids(week):
    project = week.slog()
    week.keep_at(project, odo=True, auto=True), week.keep_at(week.slog(cost=10), auto=True)
    week.gm.post("downtime/", characters=[week.odo, week.ilse], amount=28)
    assert [each["characters"][0] for each in week.auto_rolls()] == [week.ilse, week.odo] * 2 + [week.odo] * 2


def test_choosing_work_brings_at_most_100_rolls_and_the_rest_wait_for_more_time(week):
    week.advance(101)
    week.keep_at(week.slog(cost=1, method="percentile", die=100, skills=["Lore"]), auto=True)
    week.gm.patch("", name="Another name")
    assert week.time() == (1, 0)
    week.advance(1)
    assert week.time() == (0, 0)


def test_a_gms_own_character_rolls_with_a_players_rights(week):
    own = week.character(name="Pellam", downtime=0)
    week.gm.post(f"characters/{own}/keep-at/", project=id_of(week.slog()), auto=True)
    week.gm.patch("", rolls_open=False)
    week.advance(7)
    assert week.auto_rolls() == []


def test_a_run_that_was_cut_short_is_finished_by_the_next_round(week, interrupted):
    project = week.slog()
    week.keep_at(project, auto=True), week.keep_at(project, odo=True, auto=True)
    interrupted(lambda: week.advance(14))
    assert len(week.auto_rolls()) == 1
    Background().make_round()
    assert [each["characters"][0] for each in week.auto_rolls()] == [week.ilse, week.odo] * 2
    assert not AutoRolls.objects.exists()


@pytest.mark.parametrize("then", ["an advance", "a tick", "a new timetable"])
def test_no_more_time_is_given_until_the_last_run_is_over(week, interrupted, then):
    week.keep_at(week.slog(cost=1, pace=3), auto=True)
    first = interrupted(lambda: week.advance(7))
    if then == "an advance":
        week.advance(7), week.advance(7)
    else:
        make_ticks_due(week, 2)
        Background().make_round() if then == "a tick" else week.gm.patch("schedule/", amount=1)
    kinds = [each["kind"] for each in week.gm.list("log/", after=first["id"] - 1)]
    assert kinds == ["advance", "attempt", "attempt", "attempt"] * 3


def test_a_change_between_two_batches_binds_the_second(week, interrupted):
    week.keep_at(project := week.slog(), auto=True)
    interrupted(lambda: week.advance(70))
    for _ in range(2):
        auto_rolls.roll_a_batch(week.id)
    week.gm.patch(project, paused=True)
    assert (auto_rolls.roll_a_batch(week.id), week.time()) == (False, (49, 0))


def test_voiding_an_advance_in_mid_run_ends_the_run(week, interrupted):
    week.gm.post("downtime/", characters=[week.ilse], amount=6)
    week.keep_at(week.slog(), auto=True)
    week.void(interrupted(lambda: week.advance(70)), cascade=True)
    Background().make_round()
    assert (week.auto_rolls(), week.time(), AutoRolls.objects.exists()) == ([], (6, 0), False)


def test_a_long_run_holds_up_no_other_campaigns_tick(week, interrupted):
    week.keep_at(week.slog(cost=1), auto=True)
    other = Game("other-")
    make_ticks_due(week, 1), make_ticks_due(other, 1)
    Background().make_round()
    assert Entry.objects.latest("pk").auto
    assert other.gm.get("")["today"] == 7


def test_a_roll_that_cannot_be_made_stops_only_that_characters_rolls(week):
    week.keep_at(week.slog(fee="1 gp"), auto=True), week.keep_at(week.slog(), odo=True, auto=True)
    week.advance(7)
    TabLine.objects.update(hundredths=-MOST_HUNDREDTHS)
    week.advance(14)
    assert (week.work()["auto"], week.time(), week.time(week.odo)) == (False, (14, 0), (0, 0))


@pytest.mark.parametrize("make", ["text", "slog", "offer"])
@pytest.mark.parametrize(
    ("change", "stays_on"), [({"cost": 8}, False), ({"fee": "6 gp"}, False), ({"fee": ""}, False), ({"cost": 6}, True)]
)
def test_a_higher_cost_or_another_fee_needs_a_new_yes(week, make, change, stays_on):
    week.keep_at(path := getattr(week, make)(cost=7, fee="5 gp"), auto=True)
    week.gm.patch(path, **change)
    assert any("needs a new yes" in each for each in week.news()) != stays_on
    week.advance(8)
    assert len(week.auto_rolls()) == stays_on
    week.keep_at(path, auto=True)
    assert len(week.auto_rolls()) == 1


def test_a_higher_usual_cost_of_study_needs_a_new_yes(week):
    week.keep_at(week.text(), auto=True)
    week.gm.patch("", study_cost=31)
    assert not week.work()["auto"]


@pytest.mark.parametrize("change", [{"skill": "Law"}, {"die": 20}, {"fee": "a soul"}])
def test_a_teacher_who_changes_the_offer_needs_a_new_yes(week, change):
    week.gm.patch(week.ODO, skills=[{"name": "Law", "score": 9}])
    week.keep_at(offer := week.offer(cost=None), auto=True)
    week.bert.patch(offer, count=5)
    assert week.work()["auto"]
    week.bert.patch(offer, **change)
    week.advance(60)
    assert (week.work()["auto"], week.auto_rolls()) == (False, [])


def test_a_plan_pays_the_fees_that_it_showed_and_no_other(week):
    week.text(points=1, cost=2, fee="1 gp"), week.text(points=9, cost=3, fee="2 sp")
    week.keep_at(skill="Lore", wanted=9, auto=True)
    week.advance(5)
    assert week.tab() == {"gp": -1, "sp": -2}
    week.text(points=9, cost=1, fee="900 gp")
    week.advance(50)
    assert (week.tab(), week.work()["auto"]) == ({"gp": -1, "sp": -2}, False)


def test_a_plan_stops_short_of_a_later_text_whose_fee_has_changed(week):
    week.text(points=1, cost=1, ceiling=3)
    later = week.text(points=9, cost=3)
    week.keep_at(skill="Lore", wanted=9, auto=True)
    week.gm.patch(later, fee="900 gp")
    week.advance(50)
    assert (week.skill(week.ilse)["score"], week.tab(), week.work()["auto"]) == (3, {}, False)


def test_a_run_that_was_exported_half_way_is_finished_after_the_import(week, interrupted):
    week.gm.patch("", downtime_cap=3)
    project, gone = week.slog(), week.character(name="Gone", downtime=0)
    week.keep_at(project, auto=True), week.keep_at(project, odo=True, auto=True)
    week.gm.post(f"characters/{gone}/keep-at/", project=id_of(project), auto=True)
    interrupted(lambda: week.advance(30))
    week.gm.delete(f"characters/{gone}/")
    week.gm.campaign = upload(week.gm, exported(week.gm))["id"]
    for _ in range(10):
        Background().make_round()
    assert [(each["downtime"], each["set_aside"]) for each in week.gm.list("characters/")] == [(2, 0)] * 2
    assert len(week.auto_rolls()) == 8
    week.void(week.gm.list("log/", kind="advance")[0], cascade=True)
    assert week.auto_rolls() == []


def test_no_roll_is_made_in_a_campaign_that_is_still_being_imported(week, interrupted):
    week.keep_at(week.slog(), auto=True)
    interrupted(lambda: week.advance(30))
    Campaign.objects.update(version=UNFINISHED)
    Background().make_round()
    assert Entry.objects.filter(auto=True).count() == 1


@pytest.mark.parametrize(
    "run",
    [{"turns": turns} for turns in ([[1, 1001, 0, 0]], [[9, 1, 0, 0]], [[1, 1, 0, -1]], [[1, 1, 0, 0]] * 2, [[1]])]
    + [{"cause": 999}, {"day": 1}, {"turns": [[1, 1, 0, 5]]}],
)
def test_a_file_with_an_impossible_run_is_refused(week, run):
    assert "auto_rolls" in upload(week.gm, exported(week.gm) | {"auto_rolls": run}, expect=400)["file"][0]


@pytest.mark.parametrize("how", ["removed", "leaves", "handed to nobody"])
def test_a_character_who_is_left_with_no_player_stops_rolling_automatically(week, how):
    week.keep_at(week.slog(fee="5 gp"), auto=True)
    if how == "handed to nobody":
        week.gm.patch(week.ILSE, owner=None)
    else:
        [anna] = [each["id"] for each in week.gm.list("members/") if each["username"] == "anna"]
        (week.gm if how == "removed" else week.anna).delete(f"members/{anna}/")
    week.advance(14)
    assert (week.auto_rolls(), week.tab(), week.time(), week.work()["auto"]) == ([], {}, (14, 0), False)


@pytest.mark.parametrize("how", ["a spend", "a roll", "several rolls"])
def test_time_that_the_cap_has_yet_to_judge_cannot_be_spent_in_mid_run(week, interrupted, how):
    week.gm.patch("", downtime_cap=14)
    other = week.slog(cost=30)
    week.keep_at(week.slog(), auto=True, times=1)
    interrupted(lambda: week.advance(49))
    path, body = {
        "a spend": ("downtime/", {"characters": [week.ilse], "amount": -30}),
        "a roll": (f"{other}attempts/", {"character": week.ilse}),
        "several rolls": (f"{other}attempts/run/", {"character": week.ilse, "times": 2}),
    }[how]
    assert week.anna.post(path, expect=409, **body)["code"] == "no_downtime"
    Background().make_round()
    assert week.time() == (14, 7)


def test_time_that_was_in_hand_before_a_run_can_be_spent_during_it(week, interrupted):
    week.gm.patch("", downtime_cap=14)
    week.gm.post("downtime/", characters=[week.ilse], amount=5)
    week.keep_at(week.slog(cost=10), auto=True), week.keep_at(week.slog(cost=1), odo=True, auto=True)
    other = week.slog(cost=2)
    interrupted(lambda: week.advance(7))
    week.anna.post(f"{other}attempts/run/", character=week.ilse, times=5)
    Background().make_round()
    assert week.time() == (8, 0)
    week.assert_whole()
