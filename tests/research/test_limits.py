import pytest

BOTH = ["Arcana", "Heal"]


def refusal(game, project, character):
    return game.gm.refused(f"{project}attempts/", character=character)


# The sheet gives each skill's score and ranks.
@pytest.mark.parametrize(
    ("settings", "sheet", "attempts"),
    [
        ({}, {}, None),
        ({"limit": "fixed"}, {"Arcana": (5, 0)}, 10),
        ({"limit": "fixed", "limit_base": 0}, {}, 0),
        ({"limit": "skill"}, {"Arcana": (5, 0), "Heal": (3, 0)}, 15),
        ({"limit": "all_skills"}, {"Arcana": (5, 0), "Heal": (5, 0)}, 20),
        ({"limit": "skill", "secondary_skills": BOTH}, {"Arcana": (7, 4), "Heal": (5, 2)}, 19),
        ({"limit": "skill", "secondary_skills": BOTH}, {"Arcana": (5, 1), "Heal": (5, 4)}, 19),
        ({"limit": "skill", "secondary_skills": ["Swim", "Sing"]}, {"Swim": (9, 2), "Sing": (1, 3)}, 13),
        ({"limit": "all_skills", "secondary_skills": ["Swim"]}, {"Swim": (9, 2)}, 10),
        ({"limit": "skill", "skills": ["Arcana"]}, {"Arcana": (-12, 0)}, 0),
        ({"limit": "skill", "bonus": 4}, {"Arcana": (5, 0)}, 15),
    ],
)
def test_each_limit_gives_its_allowance(game, settings, sheet, attempts):
    skills = [{"name": name, "score": score, "ranks": ranks} for name, (score, ranks) in sheet.items()]
    ilse = game.anna.post("characters/", name="Ilse", skills=skills)["id"]
    line = game.researcher(game.project(**{"skills": BOTH, **settings}), ilse)
    assert (line["attempts_left"], line["attempts_used"], line["cost"]) == (attempts, 0, 1)


@pytest.mark.parametrize(("intelligence", "attempts"), [(-1, 1), (0, 1), (3, 3)])
def test_intelligence_gives_at_least_one_attempt(game, intelligence, attempts):
    ilse = game.character(intelligence=intelligence)
    assert game.researcher(game.project(limit="intelligence"), ilse)["attempts_left"] == attempts


@pytest.mark.parametrize(("scores", "cost"), [({"Arcana": 8}, 4), ({"Arcana": 4}, 7), ({}, 28), ({"Arcana": -3}, 28)])
def test_par_skill_sets_the_time_rounded_up_without_the_bonus(game, scores, cost):
    ilse, project = game.character(**scores), game.project(skills=BOTH, cost=7, par_skill=4, bonus=9)
    game.roll(project, ilse, 1)
    assert (game.researcher(project, ilse)["cost"], game.sheet(ilse)["downtime"]) == (cost, 1000 - cost)


def test_the_allowance_is_each_characters_own_and_follows_todays_scores(game):
    project, ilse, odo = game.project(limit="skill", limit_base=1, skills=["Lore"]), game.character(), game.character()
    game.roll(project, ilse, 1)
    assert (refusal(game, project, ilse), game.anna.get(project)["exhausted"]) == ("out_of_attempts", False)
    game.roll(project, odo, 2)
    stuck = game.anna.get(project)
    assert (stuck["status"], stuck["exhausted"]) == ("open", True)
    assert "someone studies Lore" in stuck["reopens"]
    game.gm.post(f"{game.text()}study/", character=ilse, dice=[1])
    assert not game.anna.get(project)["exhausted"]
    game.roll(project, ilse, 3)


def test_extra_attempts_go_on_top_of_an_allowance_that_is_never_below_0(game):
    project, ilse = game.project(limit="skill", skills=["Lore"]), game.character(game.anna, Lore=-15)
    game.anna.post(f"{project}extra-attempts/", 403, character=ilse, amount=2)
    game.gm.post(f"{project}extra-attempts/", character=ilse, amount=2)
    assert game.researcher(project, ilse)["attempts_left"] == 2
    assert "amount" in game.gm.post(f"{project}extra-attempts/", 400, character=ilse, amount=-3)


def test_a_lowered_limit_leaves_no_attempts_rather_than_fewer_than_none(game):
    project, ilse = game.project(limit="fixed"), game.character()
    game.roll(project, ilse, 1)
    assert game.gm.patch(project, limit_base=0)["researchers"][0]["attempts_left"] == 0


def test_the_minimum_reads_the_skill_without_the_bonus(game):
    project = game.project(skills=["Lore"], minimum_skill=3, bonus=5)
    assert refusal(game, project, game.character(Lore=2)) == "below_minimum"
    game.roll(project, game.character(Lore=3), 1)


def test_pace_is_each_characters_own_on_each_project_until_the_clock_moves(game):
    project, ilse = game.project(pace=2), game.character()
    game.roll(project, ilse, 1)
    game.void(game.roll(project, ilse, 2))
    game.roll(project, ilse, 2)
    game.gm.post("downtime/", characters=[ilse], amount=5)
    assert refusal(game, project, ilse) == "too_soon"
    game.roll(project, game.character(), 3)
    game.roll(game.project(pace=1), ilse, 3)
    game.void(game.gm.post("advance/", amount=1))
    assert refusal(game, project, ilse) == "too_soon"
    game.gm.post("advance/", amount=1)
    assert len(game.gm.post(f"{project}attempts/run/", character=ilse, times=9)["results"]) == 2


def test_a_project_expires_once_the_clock_is_past_its_deadline(game):
    project, ilse = game.project(deadline=0), game.character()
    game.roll(project, ilse, 1)
    game.gm.post("advance/", amount=1)
    assert (game.anna.get(project)["status"], refusal(game, project, ilse)) == ("expired", "not_open")
    assert game.gm.patch(project, deadline=1)["status"] == "open"


def test_an_npc_and_a_cost_of_0_need_no_downtime_and_only_player_characters_are_listed(game):
    sage, ilse, project = game.character(npc=True), game.character(downtime=0), game.project(fee="5 gp")
    assert game.roll(project, sage, 1)["fee"] == "5 gp"
    game.gm.patch(project, cost=0)
    game.roll(project, ilse, 1)
    assert [each["character"] for each in game.anna.get(project)["researchers"]] == [ilse]


def test_refusals_come_in_order_and_cost_nothing(game):
    ilse, other = game.character(game.anna, downtime=1), game.character()
    project = game.project(method="percentile", pace=1)
    game.roll(project, ilse, 100)
    game.gm.patch(
        project, paused=True, team_only=True, participants=[other], minimum_skill=1, limit="fixed", limit_base=1
    )
    game.gm.patch(f"characters/{ilse}/", state="retired")
    game.gm.patch("", rolls_open=False)
    for code, path, remedy in (
        ("table_closed", "", {"rolls_open": True}),
        ("not_active", f"characters/{ilse}/", {"state": "active"}),
        ("not_open", project, {"paused": False}),
        ("team_only", project, {"team_only": False}),
        ("not_participant", project, {"participants": []}),
        ("below_minimum", project, {"minimum_skill": 0}),
        ("out_of_attempts", project, {"limit_base": 2}),
        ("too_soon", project, {"pace": 2}),
        ("no_downtime", project, {"cost": 0}),
    ):
        assert game.anna.refused(f"{project}attempts/", character=ilse) == code
        assert game.anna.refused(f"{project}help/", character=ilse, helping=other) == code
        game.gm.patch(path, **remedy)
    game.anna.post(f"{project}attempts/", character=ilse)
    assert game.researcher(project, ilse)["attempts_used"] == 2


@pytest.mark.parametrize(("limit", "advised"), [("fixed", False), ("skill", True), ("all_skills", True)])
def test_someone_out_of_attempts_is_advised_to_study_only_where_that_would_help(game, limit, advised):
    project = game.project(limit=limit, limit_base=0, skills=["Lore"])
    detail = game.gm.post(f"{project}attempts/", 409, character=game.character())["detail"]
    assert ("Study" in detail) == advised
