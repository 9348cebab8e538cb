"""Setting a project to run by itself: who it needs, what players may not do, its forecast and its starting points."""

import pytest
from django.utils.html import strip_tags

from tests.cast import Game
from tests.forms import form_at


@pytest.fixture
def ilse(game):
    return game.character(game.anna, downtime=0)


def advance(game, amount, **options):
    return game.gm.post("advance/", amount=amount, **options)


def test_it_needs_participants_unless_it_is_a_template_a_draft_or_for_the_whole_party(game, ilse):
    assert "participants" in str(game.gm.post("projects/", expect=400, title="Rent", every=7))
    game.project(every=7, template=True), game.project(every=7, whole_party=True)
    draft = game.project(every=7, draft=True)
    game.gm.patch(draft, expect=400, draft=False)
    game.gm.patch(game.project(draft=True, prerequisites=[game.gm.get(draft)["id"]]), expect=400, draft=False)
    running = game.project(every=7, participants=[ilse])
    game.gm.patch(running, expect=400, participants=[])
    game.gm.patch(running, expect=400, whole_party=True)
    game.gm.patch(running, expect=400, method="percentile", team_only=True)


@pytest.mark.parametrize("every", [0, 100_001])
def test_every_is_from_1_to_100_000(game, ilse, every):
    game.gm.post("projects/", expect=400, title="Rent", every=every, participants=[ilse])


def test_a_player_can_do_no_work_on_it_and_a_gm_rolls_for_no_time(game, ilse):
    other = game.character(game.bert, "Bo")
    project = game.project(every=7, method="percentile", cost=5, participants=[ilse, other])
    for path, more in {"attempts/": {}, "help/": {"helping": other}, "volunteers/": {}}.items():
        assert game.anna.refused(project + path, character=ilse, **more) == "runs_itself"
    for person in (game.anna, game.gm):
        kept = person.call("post", f"characters/{ilse}/keep-at/", {"project": game.gm.get(project)["id"]}, expect=409)
        assert kept.json()["code"] == "runs_itself"
    assert game.anna.list(f"characters/{ilse}/options/") == []
    assert not game.gm.post(f"{project}attempts/", character=ilse)["auto"]


def test_turns_are_counted_from_when_it_was_opened(game, ilse):
    project = game.project(every=7, participants=[ilse], draft=True)
    advance(game, 3)
    assert game.gm.get(project)["next_turn"] is None
    assert game.gm.patch(project, draft=False)["next_turn"] == 10
    advance(game, 5)
    assert game.gm.patch(project, every=4)["next_turn"] == 11
    assert game.gm.patch(project, deadline=10)["next_turn"] is None


def test_undoing_the_day_on_which_it_was_opened_counts_it_from_the_present(game, ilse):
    mistake = advance(game, 73)
    project = game.project(every=7, participants=[ilse])
    game.void(mistake)
    assert game.gm.get(project)["next_turn"] == 7


@pytest.mark.parametrize(("deadline", "chance"), [(20, 0), (21, 1)])
def test_its_forecast_is_in_the_clocks_time_whoever_is_away_or_has_downtime(game, ilse, deadline, chance):
    rich = game.character(game.bert, "Bo")
    project = game.project(every=7, method="steady", goal=5, cost=30, participants=[ilse, rich], deadline=deadline)
    advance(game, 2)
    game.gm.patch(f"characters/{ilse}/", away=True)
    odds = game.gm.get(f"{project}outlook/")
    assert (odds["median_time"], odds["chance_on_downtime"], odds["chance_by_deadline"]) == (19, 0, chance)
    assert odds["summary"] == "The work ahead takes 19 days."


def test_its_chart_is_in_days_and_counts_everyones_attempt_on_each(game, ilse):
    coin = [{"from": None, "steps": 0}, {"from": 2, "steps": 1}]
    table = {"method": "table", "roll": "1d2", "adds_mod": False, "outcomes": coin, "goal": 1}
    project = game.project(**table, every=7, participants=[ilse, game.character(game.bert, "Bo")])
    shown = " ".join(strip_tags(game.gm.browser().get(game.gm.page(f"{project}odds/")).text).split())
    assert "within 7 days; nine times in ten within 14 days" in shown
    assert "Within this many days Finished 775% 1494%" in shown
    assert "downtime in hand" not in shown


def test_a_copy_in_another_campaign_keeps_its_rhythm_in_that_unit(game, ilse):
    project = game.project(every=14, participants=[ilse])
    weekly = game.gm.post("/api/v1/campaigns/", name="Weekly", time_unit="weeks")["id"]
    assert game.gm.post(f"{project}duplicate/", campaign=weekly)["every"] == 2


def start(game, name, **typed):
    form_at(game.gm, f"projects/ready/?start={name}").save(**typed)
    return game.gm.get(f"projects/{max(each['id'] for each in game.gm.list('projects/'))}/")


@pytest.mark.django_db
@pytest.mark.parametrize(("unit", "every"), [("days", 7), ("weeks", 1)])
def test_living_costs_come_weekly_and_can_be_set_up_before_anyone_has_joined(unit, every):
    project = start(Game(time_unit=unit), "living")
    assert (project["every"], project["fee"], project["next_turn"]) == (every, "7 gp", every)


def test_a_faction_has_one_npc_and_each_clock_is_secret_unless_shown(game, ilse):
    secret = start(game, "faction", faction="The Red Hand", project_title="Seize the harbour")
    shown = start(game, "faction", faction="the red hand", project_title="Buy the watch", shown="on")
    assert secret["participants"] == shown["participants"]
    assert game.sheet(*shown["participants"])["npc"]
    assert [each["title"] for each in game.anna.list("projects/")] == ["Buy the watch"]
