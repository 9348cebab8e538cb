import json
from pathlib import Path

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.models import Character
from research.rules.odds.luck import Roll, luck
from tests.cast import Game, id_of

CASES = json.loads((Path(__file__).parent / "cases.json").read_text())


def test_the_worked_cases_hold_through_the_api(game):
    for case in CASES:
        team = [game.character(Lore=score, intelligence=3, downtime=0) for score in case["team"]]
        odds = game.anna.get(f"{game.project(**case['project'])}odds/", characters=",".join(map(str, team)))
        figures = {name: case[name] for name in ("chance", "mean", "median", "p90")}
        assert {name: odds[name] for name in figures} == pytest.approx(figures, abs=1e-9), case


def test_a_forecast_starts_from_the_present_state_and_the_attempts_left(game):
    ilse, project = game.character(), game.project(method="tally", die=4, goal=1, limit="fixed", limit_base=2)
    game.roll(project, ilse, 3)
    assert game.gm.get(f"{project}odds/")["by_attempt"] == [0.25]
    game.gm.post(f"{project}extra-attempts/", character=ilse, amount=1)
    assert game.gm.get(f"{project}odds/")["by_attempt"] == [0.25, 0.625]


def test_the_order_given_is_the_order_of_turns(game):
    sure, hopeless = game.character(Lore=30), game.character(Lore=-20)
    path = f"{game.project(method='falling_dc', goal=1, skills=['Lore'])}odds/"
    assert [game.gm.get(path, characters=ids)["median"] for ids in (f"{sure},{hopeless}", f"{hopeless}, {sure}")] == [
        1,
        2,
    ]


def test_a_character_of_another_campaign_is_as_unknown_as_one_who_does_not_exist(game):
    stranger, path = Game("other_").character(), f"{game.project()}odds/"
    assert "characters" in game.gm.get(path, expect=400, characters=stranger)


@pytest.mark.parametrize("characters", ["x", "1,,2", "999999", "9" * 30, "1,1", " "])
def test_a_bad_list_of_characters_names_the_field(game, characters):
    game.character()
    reply = game.gm.call("get", f"{game.project()}odds/", {"characters": characters})
    assert (reply.status_code, "characters" in reply.json()) == (400 if characters.strip() else 200, True)


def test_too_large_a_party_is_asked_to_choose(game):
    Character.objects.bulk_create(Character(campaign_id=game.id, name=f"No. {number}") for number in range(101))
    assert "at most 100" in game.gm.get(f"{game.project()}odds/", expect=400)["characters"][0]


@pytest.mark.parametrize("page", ["odds/", "outlook/"])
def test_hidden_numbers_and_an_npcs_odds_are_for_the_gm(game, page):
    sage, hidden = game.character(npc=True), game.project(hide_numbers=True)
    game.anna.get(hidden + page, expect=403)
    game.gm.get(hidden + page)
    shared = game.project(participants=[sage, ilse := game.character(game.anna)])
    game.anna.get(shared + page, expect=403, characters=sage)
    assert game.anna.get(shared + page)["characters"] == [ilse]
    assert game.gm.get(shared + page)["characters"] == [sage, ilse]


def test_a_player_is_told_only_of_the_milestones_that_they_know(game):
    game.character()
    project = game.project(goal=13)
    before = game.anna.get(f"{project}outlook/")
    game.gm.post(f"{project}discoveries/", at=3, title="The map")
    game.gm.post(f"{project}roadblocks/", at=5, title="A curse")
    assert game.anna.get(f"{project}outlook/") == before
    game.gm.post(f"{project}roadblocks/", at=8, title="A lost page", announced=True)
    assert [each["title"] for each in game.anna.get(f"{project}outlook/")["milestones"]] == ["A lost page"]
    assert [each["at"] for each in game.gm.get(f"{project}outlook/")["milestones"]] == [3, 5, 8]
    assert "warnings" not in before


def test_downtime_and_the_deadline_bound_the_chance(game):
    ilse = game.character(downtime=3)
    project = game.project(method="tally", die=4, goal=1, deadline=1)
    outlook = game.gm.get(f"{project}outlook/")
    assert (outlook["chance_on_downtime"], outlook["chance_by_deadline"]) == (0.625, 0.90625)
    game.gm.patch(project, pace=2)
    game.roll(project, ilse, 4)
    assert game.gm.get(f"{project}outlook/")["chance_on_downtime"] == 0.25
    game.gm.post("advance/", amount=2)
    assert game.gm.get(f"{project}outlook/")["chance_by_deadline"] == 0


@pytest.mark.parametrize(("pace", "deadline"), [(None, 20), (1, 31)])
def test_a_deadline_that_comes_too_soon_is_warned_of_and_the_fix_works(game, pace, deadline):
    game.character(downtime=10)
    project = game.project(goal=13, deadline=5, pace=pace)
    [warning] = game.gm.get(f"{project}outlook/")["warnings"]
    assert (warning["code"], warning["settings"]) == ("too_late", {"deadline": deadline})
    game.gm.patch(project, **warning["settings"])
    outlook = game.gm.get(f"{project}outlook/")
    assert (outlook["warnings"], outlook["chance_by_deadline"] >= 0.9) == ([], True)


@pytest.mark.parametrize(
    ("downtime", "cost", "pace", "cap"),
    [(3, 2, None, None), (9, 3, None, 2), (9, 3, None, 3), (14, 3, 1, 3), (20, 3, 2, 4), (2, 0, 1, 1), (5, 1, 1, 2)],
)
@pytest.mark.parametrize("keeps_at", [True, False])
def test_the_chance_by_the_deadline_counts_the_attempts_that_play_allows(game, downtime, cost, pace, cap, keeps_at):
    game.gm.patch(f"/api/v1/campaigns/{game.id}/", downtime_cap=cap)
    ilse = game.character(downtime=downtime)
    project = game.project(method="falling_dc", dc=20, margin=0, goal=1, cost=cost, pace=pace, deadline=8)
    if cost and (keeps_at or cost > (cap or cost)):
        game.gm.post(f"characters/{ilse}/keep-at/", project=id_of(project))
    foretold, made = game.gm.get(f"{project}outlook/")["chance_by_deadline"], 0
    assert game.gm.post("designer/", project=id_of(project))["chance_by_deadline"] == foretold
    for _ in range(10):
        while game.gm.call("post", f"{project}attempts/", {"character": ilse, "dice": [1]}).status_code == 201:
            made += 1
        game.gm.post("advance/", amount=1)
    assert foretold == pytest.approx(1 - 0.95**made)


def test_a_later_deadline_is_not_offered_where_the_cap_is_below_the_cost_of_a_team_roll(game):
    game.gm.patch(f"/api/v1/campaigns/{game.id}/", downtime_cap=5)
    game.character(downtime=0, Lore=50), game.character(downtime=0, Lore=50)
    project = game.project(method="percentile", team_only=True, skills=["Lore"], goal=2, cost=6, deadline=900)
    [warning] = game.gm.get(f"{project}outlook/")["warnings"]
    assert ("downtime cap" in warning["cause"], warning["settings"]) == (True, {})


def test_a_project_that_was_finished_has_met_its_deadline(game):
    project = game.project(goal=1, deadline=0)
    game.gm.post(f"{project}adjust/", successes=1)
    game.gm.post("advance/", amount=1)
    assert game.gm.get(f"{project}outlook/")["chance_by_deadline"] == 1


@pytest.mark.parametrize("alone", [True, False])
def test_a_player_is_told_when_their_forecast_leaves_out_an_npc(game, alone):
    project = game.project(participants=[game.character(npc=True), *([] if alone else [game.character()])])
    summary = game.anna.get(f"{project}outlook/")["summary"]
    assert (summary.endswith("count on an NPC."), summary.startswith("Half")) == (True, not alone)
    assert "NPC" not in game.gm.get(f"{project}outlook/")["summary"]


def test_luck_counts_standing_rolls_against_the_chances_that_they_had(game):
    ilse, sage, project = game.character(), game.character(npc=True), game.project(method="tally", die=10)
    game.roll(project, ilse, 5)
    assert game.gm.get(f"{project}outlook/")["luck"] is None
    for character in (ilse, ilse, sage):
        game.roll(project, character, 1)
    game.void(game.roll(project, ilse, 9))
    seen = game.gm.get(f"{project}outlook/")["luck"]
    assert (seen["rolls"], seen["hits"], seen["verdict"]) == (4, 3, "very lucky")
    assert seen["expected_hits"] == pytest.approx(0.3)
    assert game.anna.get(f"{project}outlook/")["luck"]["rolls"] == 3


def test_a_team_roll_counts_toward_luck(game):
    team = [game.character(Lore=50), game.character(Lore=50)]
    project = game.project(method="percentile", skills=["Lore"])
    game.gm.post(f"{project}team-rolls/", characters=team, dice=[99, 99])
    seen = game.gm.get(f"{project}outlook/")["luck"]
    assert (seen["blanks"], seen["expected_blanks"], seen["verdict"]) == (1, pytest.approx(0.25), "unlucky")


def test_as_many_successes_as_expected_is_ordinary_luck():
    assert luck([Roll(0.5, 0.5, 1, 0), Roll(0.5, 0.5, 0, 1)])["verdict"] == "about as lucky as most"


def test_the_designer_foretells_the_project_that_saving_would_make(game):
    game.character(Lore=7), game.character(Lore=2)
    settings = {"method": "extra_rolls", "goal": 6, "skills": [" LORE"], "crossed": [3, 9], "limit": "skill"}
    tried = game.gm.post("designer/", **settings, landmarks=[{"kind": "discovery", "at": 2}])
    assert tried["by_attempt"] == game.gm.get(f"{game.project(**settings)}odds/")["by_attempt"]
    assert (len(tried["methods"]), [each["at"] for each in tried["milestones"]]) == (8, [2])


@pytest.mark.parametrize(
    "change", [{"goal": 4}, {"head_start": 7}, {"crossed": [1]}, {"crossed": []}, {"method": "tally"}, {"die": None}]
)
@pytest.mark.parametrize("start", [{"crossed": [2, 4, 6]}, {"head_start": 2}])
def test_the_designer_foretells_what_an_edit_would_do(game, start, change):
    game.character()
    project = game.project(goal=6, die=12, **start)
    game.gm.post(f"{project}adjust/", insight=1, successes=1)
    tried = game.gm.post("designer/", project=id_of(project), **change)
    game.gm.patch(project, **change)
    assert tried["by_attempt"] == game.gm.get(f"{project}odds/")["by_attempt"]


def test_a_proposal_once_saved_grants_the_wish(game):
    game.character(Lore=7), game.character(Lore=2)
    settings = {"method": "two_dc", "goal": 13, "skills": ["Lore"]}
    proposals = game.gm.post("designer/", **settings, wish_time=30)["proposals"]
    assert [proposal["summary"] for proposal in proposals] == ["A goal of 24 successes", "DC 33"]
    for proposal in proposals:
        outlook = game.gm.get(f"{game.project(**settings | proposal['settings'])}outlook/")
        assert outlook["p90_time"] <= 30


def test_no_forecast_writes_or_takes_the_lock(game):
    game.character()
    project = game.project(goal=5)
    with CaptureQueriesContext(connection) as queries:
        game.gm.post("designer/", skills=["A new skill"], wish_time=30)
        game.gm.get(f"{project}outlook/")
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


def test_a_reading_plan_uses_only_texts_that_the_character_and_the_viewer_can(game):
    ilse, other = game.character(game.anna, Lore=2), game.character()
    primer = game.text()
    game.text(points=5, holders=[other])
    game.text(points=5, archived=True)
    secret = game.text(die=6, hidden=True)
    path = f"characters/{ilse}/reading-plan/"
    plan = game.anna.get(path, skill="lore", wanted=5)
    assert ([stage["text"] for stage in plan["stages"]], plan["stuck_at"]) == ([id_of(primer)] * 2, 4)
    assert plan["time"] == pytest.approx(60 + 40)
    assert game.gm.get(path, skill="Lore", wanted=5)["stages"][-1]["text"] == id_of(secret)
    game.anna.get(f"characters/{game.character(npc=True)}/reading-plan/", expect=403, skill="Lore", wanted=5)


def test_points_already_had_are_not_planned_again(game):
    ilse, text = game.character(), game.text(points=2)
    game.gm.post(f"{text}study/", character=ilse)
    assert game.gm.get(f"characters/{ilse}/reading-plan/", skill="Lore", wanted=9)["stuck_at"] == 2


def test_the_gm_sees_where_the_library_runs_out_and_who_is_there(game):
    game.character(Arcana=4)
    game.text(skills=["Arcana"])
    [gap] = game.gm.list("library-gaps/")
    assert (gap["summary"], gap["waiting"]) == ("Nothing takes Arcana from 4 to 5.", ["Ilse"])
    assert gap["summary"] in game.gm.browser().get(game.gm.page("library/")).text


@pytest.mark.parametrize("npc", [False, True])
def test_expected_lessons_never_give_away_an_npc_teacher(game, npc):
    ilse, teacher = game.character(game.anna, Lore=1), game.character(Lore=6, npc=npc)
    path = f"lessons/{game.gm.post('lessons/', teacher=teacher, skill='Lore', die=2)['id']}/odds/"
    assert game.gm.list(path) == [{"character": ilse, "lessons": 1.5}]
    assert game.anna.list(path) == ([] if npc else game.gm.list(path))
    assert ("<b>1.5</b>" in game.anna.browser().get(game.anna.page("library/")).text) is not npc


@pytest.mark.parametrize("method", ["notecard", "falling_dc", "two_dc", "doubling"])
def test_a_proposal_lasts_about_as_long_as_was_asked_and_says_how_long(game, method):
    for score in (7, 5, 4, 2):
        game.character(Lore=score)
    settings = {"method": method, "goal": 5, "skills": ["Lore"]}
    design = game.gm.post("designer/", **settings, wish_time=20)
    assert (bool(design["proposals"]), design["unmet"]) == (True, "")
    for proposal in design["proposals"]:
        saved = game.gm.get(f"{game.project(**settings | proposal['settings'])}outlook/")
        assert (proposal["time"], proposal["median_time"]) == (saved["p90_time"], saved["median_time"])
        assert 16 <= proposal["time"] <= 20


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"wish_time": 1}, "gets it done in 1 day."),
        ({"wish_time": 900}, "about 900 days. A goal of 100 successes comes nearest, at 120 days."),
        ({"wish_time": 20, "cost": 0}, "comes nearest, at 0 days."),
    ],
)
def test_a_wish_that_cannot_be_met_is_told_so(game, asked, words):
    game.character()
    design = game.gm.post("designer/", goal=5, **asked)
    assert design["proposals"] == []
    assert words in design["unmet"]


@pytest.mark.parametrize(
    "settings",
    [{"method": "falling_dc", "dc": 45}, {"limit": "fixed", "limit_base": 2}, {"minimum_skill": 5}, {"deadline": 1}],
)
def test_a_fix_says_how_long_the_project_then_takes(game, settings):
    game.character(Lore=7, downtime=0), game.character(Lore=2, downtime=0)
    project = game.project(goal=5, skills=["Lore"], cost=3, **settings)
    warning = game.gm.get(f"{project}outlook/")["warnings"][0]
    game.gm.patch(project, **warning["settings"])
    fixed = game.gm.get(f"{project}outlook/")
    assert warning["median_time"] == fixed["median_time"]
    assert warning["fix"].endswith(f"takes {fixed['median']} attempts (about {fixed['median_time']} days).")


def test_an_expired_project_cannot_finish_until_its_deadline_is_moved(game):
    game.character(game.anna)
    project = game.project(goal=3, deadline=4)
    game.gm.post("advance/", amount=4)
    assert game.anna.get(f"{project}odds/")["chance"] == 1
    game.gm.post("advance/", amount=1)
    assert game.anna.get(f"{project}odds/")["chance"] == 0
    design = game.gm.post("designer/", project=id_of(project), wish_time=20)
    for odds in (game.anna.get(f"{project}outlook/"), design):
        assert (odds["chance"], odds["median"], odds["chance_on_downtime"]) == (0, None, 0)
        assert odds["summary"].startswith("The deadline has passed")
    [warning] = design["warnings"]
    assert (warning["cause"], design["proposals"]) == ("The project has expired.", [])
    game.gm.patch(project, **warning["settings"])
    assert game.anna.get(f"{project}outlook/")["chance_by_deadline"] >= 0.9


def test_the_sample_party_adds_nothing_to_a_table_that_names_no_skill(game):
    rows = [{"from": start, "steps": 1} for start in (None, 6, 51, 96)]
    design = game.gm.post("designer/", method="table", roll="1d100", outcomes=rows)
    assert [row["chance"] for row in design["rows"]] == pytest.approx([0.05, 0.45, 0.45, 0.05])
    assert "with no skill" in design["sample_party"]


@pytest.mark.parametrize("skills", [[], ["Lore", "Heal"]])
def test_with_no_characters_the_designer_assumes_a_sample_party_and_says_so(game, skills):
    design = game.gm.post("designer/", goal=5, skills=skills)
    assert "a sample party" in design["summary"]
    assert "skills of 7, 5, 4 and 2" in design["sample_party"]
    for row in design["methods"]:
        assert row["median"] == game.gm.post("designer/", goal=5, skills=skills, method=row["method"])["median"] > 0
    game.character()
    assert game.gm.post("designer/", goal=5, skills=skills)["sample_party"] == ""


@pytest.mark.parametrize("start", [{"head_start": 21}, {"crossed": [21]}, {"crossed": [3, 3]}])
def test_the_designer_refuses_the_head_start_that_saving_would(game, start):
    refused = game.gm.post("projects/", expect=400, title="Codex", **start)
    assert game.gm.post("designer/", expect=400, **start) == refused


def test_each_method_is_forecast_as_it_would_be_once_chosen(game):
    game.character(Lore=9)
    settings = {"goal": 5, "skills": ["Lore"], "crossed": [1, 2, 3, 4, 5, 6]}
    for row in game.gm.post("designer/", **settings)["methods"]:
        assert game.gm.post("designer/", **settings | row["settings"])["median"] == row["median"], row


@pytest.mark.parametrize("waiting", [1, 2, 5])
def test_a_players_odds_tell_nothing_of_successes_waiting_behind_a_roadblock(game, waiting):
    ilse, project = game.character(game.anna), game.project(goal=3, deadline=0, crossed=[1])
    game.gm.post(f"{project}roadblocks/", at=1, title="A curse")
    game.gm.post(f"{project}roadblocks/", at=2, title="A lost page", announced=True)
    game.roll(project, ilse, 1)
    before = [game.anna.get(project + page) for page in ("odds/", "outlook/")]
    game.gm.post(f"{project}adjust/", successes=waiting)
    assert [game.anna.get(project + page) for page in ("odds/", "outlook/")] == before
    assert f"That counts {min(waiting, 2)} success" in game.gm.get(f"{project}outlook/")["summary"]


@pytest.mark.parametrize(("downtime", "said"), [(0, False), (4, True)])
def test_a_proposed_deadline_says_when_it_counts_on_downtime_in_hand(game, downtime, said):
    project = game.project(method="steady", goal=5, cost=1, deadline=1)
    game.gm.post("advance/", amount=2)
    game.character(game.anna, downtime=downtime)
    [warning] = game.gm.get(f"{project}outlook/")["warnings"]
    assert warning["settings"] == {"deadline": 7 - downtime}
    assert (", counting the downtime in hand." in warning["fix"]) == said
