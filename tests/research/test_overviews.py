"""What a character can do, their journal, what needs the GM, and the demo."""

from django.contrib.auth import get_user_model

from campaigns.models import Campaign
from tests.replay import disagreements


def test_options_give_the_cost_the_fee_and_the_chances_before_rolling(game):
    ilse = game.character(game.anna, downtime=1, Lore=2)
    project = game.project(fee="5 gp")
    game.text(die=8)
    game.text(hidden=True)
    game.text(die=2)
    game.gm.post("lessons/", teacher=game.character(Lore=6), skill="Lore", die=8)
    research, lesson, study = game.anna.list(f"characters/{ilse}/options/")
    assert research.items() >= {"chance": 0, "insight_chance": 1, "cost": 1, "fee": "5 gp", "refusal": None}.items()
    assert (lesson["chance"], lesson["momentum_chance"]) == (6 / 8 * 2 / 8, 6 / 8 * 6 / 8 + 2 / 8 * 2 / 8)
    assert (study["chance"], study["cost"], study["refusal"]["code"]) == (2 / 8, 30, "no_downtime")
    game.bert.get(f"characters/{ilse}/options/", 403)
    game.gm.patch(project, hide_numbers=True)
    assert not {"chance", "insight_chance"} & game.anna.list(f"characters/{ilse}/options/")[0].keys()


def test_a_journal_sums_what_stands_and_names_nothing_hidden(game):
    ilse, sage = game.character(game.anna, Lore=1), game.character(name="Sage", npc=True, Lore=9)
    text, project = game.text(), game.project(crossed=[1])
    lesson = game.gm.post("lessons/", teacher=sage, student=ilse, skill="Lore", die=8)["id"]
    for face in (4, 1):
        game.gm.post(f"{text}study/", character=ilse, dice=[face])
    game.void(game.gm.post(f"{text}study/", character=ilse, dice=[1]))
    game.gm.post("advance/", amount=5)
    game.gm.post(f"lessons/{lesson}/attend/", dice=[1, 1])
    game.gm.post(f"{game.text(hidden=True)}study/", character=ilse, dice=[4])
    for at, title in ((1, "Map"), (2, "Door")):
        game.gm.post(f"{project}discoveries/", at=at, title=title)
    game.roll(project, ilse, 1)
    journal = game.bert.get(f"characters/{ilse}/journal/")
    steps = [{"today": 0, "score": 2}, {"today": 5, "score": 3}]
    assert journal["skills"] == [{"skill": "Lore", "start": 1, "score": 3, "steps": steps}]
    assert [(each["periods"], each["points"]) for each in journal["read"]] == [(2, 1)]
    assert [(each["name"], each["lessons"], each["points"]) for each in journal["teachers"]] == [("Sage", 1, 1)]
    assert [each["discoveries"] for each in journal["found"]] == [["Map"]]
    assert not any(game.bert.get(f"characters/{sage}/journal/").values())


def test_the_gm_is_told_what_waits_for_them_most_pressing_first(game):
    ilse = game.character(downtime=1)
    assert game.gm.list("needs/") == []
    game.project(deadline=3)
    game.roll(game.project(limit="fixed", limit_base=1), ilse, 1)
    game.gm.post(f"{game.project()}roadblocks/", title="Wall")
    game.gm.patch("", sheet_control="gm")
    game.character(game.anna, downtime=0)
    kinds = [need["kind"] for need in game.gm.list("needs/")]
    assert kinds == ["roadblock", "approval", "deadline", "attempts", "downtime"]
    game.anna.get("needs/", 403)


def test_near_deadlines_come_before_what_is_already_over(game):
    game.character()
    done = game.project(title="Done", goal=1)
    game.gm.post(f"{done}adjust/", successes=1)
    for title, deadline in (("Past", 1), ("Later", 8), ("Sooner", 3)):
        game.project(title=title, deadline=deadline)
    game.gm.post("advance/", amount=2)
    assert [need["text"].split("”")[0][1:] for need in game.gm.list("needs/")] == ["Sooner", "Later", "Done", "Past"]


def test_the_demo_is_real_play_and_makes_no_account(game):
    accounts = get_user_model().objects.count()
    game.anna.campaign = game.anna.post("/api/v1/campaigns/demo/")["id"]
    assert {"attempt", "study", "lesson", "team_roll", "advance"} <= {entry["kind"] for entry in game.anna.list("log/")}
    assert list(disagreements(Campaign.objects.get(pk=game.anna.campaign))) == []
    assert get_user_model().objects.count() == accounts


def test_each_of_the_demos_projects_has_its_own_mark(game):
    game.gm.campaign = game.gm.post("/api/v1/campaigns/demo/")["id"]
    assert len({each["mark"] for each in game.gm.list("projects/")}) == 4


def test_an_urgent_need_of_a_personal_project_is_never_folded_away(game):
    template = game.project(template=True, method="steady", goal=5, limit="fixed", limit_base=1)
    for number in range(4):
        character = game.character(game.anna, f"Hero {number}")
        own = game.anna.post(f"{template}start/", character=character)["id"]
        game.roll(f"projects/{own}/", character)
    dashboard = game.gm.browser().get(game.gm.page()).context
    assert ([need["kind"] for need in dashboard["needs"]], dashboard["personal_needs"]) == (["attempts"] * 4, [])
