"""What discoveries and rows give."""

import io
import json

import pytest

from campaigns.models import Campaign
from tests.cast import id_of
from tests.replay import disagreements
from tests.research.rewarding import PAY, POINTS, is_known, mythos, tome


@pytest.fixture
def ilse(game):
    return game.character(game.anna, Lore=100)


@pytest.fixture
def odo(game):
    return game.character(game.bert, "Odo", Lore=100)


def upload(person, path, content, expect=201):
    return person.call("post", path, {"file": io.BytesIO(content)}, format="multipart", expect=expect).json()


def download(person, path):
    return person.call("get", path, expect=200).getvalue()


def test_a_discovery_rewards_each_player_character_who_has_made_an_attempt(game, ilse, odo):
    idle, npc = game.character(name="Idle"), game.character(name="Pellam", npc=True)
    project = tome(game, POINTS, PAY, at=3)
    for character in (ilse, npc):
        game.roll(project, character)
    entry = game.roll(project, odo)
    assert [mythos(game, each) for each in (ilse, odo, idle, npc)] == [3, 3, 0, 0]
    assert game.skill(ilse, "Mythos")["ranks"] == 3
    assert game.sheet(odo)["tab"] == [{"unit": "gp", "amount": 25}]
    given = [(each["character"], each["amount"]) for each in entry["rewards"]]
    assert given == [
        (ilse, 3),
        (ilse, 25),
        (odo, 3),
        (odo, 25),
    ]
    assert "Odo gains 25 gp." in entry["summary"]


def test_a_run_names_together_those_who_were_given_the_same(game, ilse, odo):
    project = tome(game, POINTS, {"tab": "25 gp 3 sp"}, {"tab": "-2 SAN"}, at=4)
    for character in (odo, ilse, ilse, ilse):
        game.roll(project, character)
    run = game.anna.browser().get(game.anna.page("log/")).context["entries"][0]["run"]
    assert run["line"].endswith(
        "; Mythos +3 for Ilse and Odo; Ilse and Odo each gain 25 gp and 3 sp; Ilse and Odo each lose 2 SAN"
    )


def test_the_dice_of_a_reward_are_shown_and_are_no_part_of_the_roll(game, ilse):
    project = tome(game, {"skill": "Mythos", "amount": "2d6+1"}, {"tab": "-2d6 SAN"}, at=1)
    entry = game.anna.post(f"{project}attempts/", character=ilse)
    points, toll = entry["rewards"]
    assert entry["dice"] == []
    assert mythos(game, ilse) == points["amount"] == sum(points["faces"]) + 1
    assert game.sheet(ilse)["tab"] == [{"unit": "SAN", "amount": -sum(toll["faces"])}]
    assert game.anna.get(f"log/{entry['id']}/")["rewards"] == entry["rewards"]


def by_adjusting(game, project):
    game.gm.post(f"{project}adjust/", successes=3)


def by_clearing(game, project):
    roadblock = game.gm.post(f"{project}roadblocks/", at=1, title="Stuck")
    by_adjusting(game, project)
    game.gm.post(f"{project}roadblocks/{roadblock['id']}/clear/")


def by_deleting_a_roadblock(game, project):
    roadblock = game.gm.post(f"{project}roadblocks/", at=2, title="Stuck")
    by_adjusting(game, project)
    game.gm.delete(f"{project}roadblocks/{roadblock['id']}/")


def by_lowering_the_goal(game, project):
    game.gm.patch(project, goal=1)


def by_moving_it(game, project):
    game.gm.patch(f"{project}discoveries/{game.gm.list(f'{project}discoveries/')[0]['id']}/", at=1)


def by_adding_one(game, project):
    game.gm.post(f"{project}discoveries/", at=1, title="More", gives=[POINTS])


@pytest.mark.parametrize(
    "way", [by_adjusting, by_clearing, by_deleting_a_roadblock, by_lowering_the_goal, by_moving_it, by_adding_one]
)
def test_a_reward_is_given_however_progress_got_there_and_goes_with_the_work(game, ilse, way):
    project = tome(game, at=3)
    first = game.roll(project, ilse)
    way(game, project)
    assert mythos(game, ilse) == 3
    game.void(first, cascade=True)
    assert mythos(game, ilse) == 0
    assert not list(disagreements(Campaign.objects.get(pk=game.id)))


def test_a_team_roll_rewards_the_whole_team(game, ilse, odo):
    project = tome(game, at=1, method="percentile", skills=["Lore"], head_start=5)
    game.gm.post(f"{project}team-rolls/", characters=[ilse, odo], dice=[1, 1, 1])
    assert (mythos(game, ilse), mythos(game, odo)) == (3, 3)


def test_a_discovery_that_is_reached_twice_gives_once(game, ilse):
    project = tome(game, at=1)
    game.roll(project, ilse)
    game.gm.post(f"{project}adjust/", successes=-1)
    assert "rewards" not in game.roll(project, ilse)
    assert mythos(game, ilse) == 3


def test_a_reward_keeps_a_score_and_ranks_within_their_ranges(game, ilse):
    game.roll(tome(game, {"skill": "Lore", "amount": "500"}, {"skill": "Mythos", "amount": -90}, at=1), ilse)
    lines = [game.skill(ilse, name) for name in ("Lore", "Mythos")]
    assert [(each["score"], each["ranks"]) for each in lines] == [(200, 200), (-20, 0)]


def test_a_row_gives_to_its_roller_each_time(game, ilse, odo):
    project = game.project(method="table", endless=True, outcomes=[{}, {"from": 10, "gives": [PAY]}])
    for character, face in ((ilse, 15), (odo, 1), (ilse, 10)):
        game.roll(project, character, face)
    assert (game.sheet(ilse)["tab"], game.sheet(odo)["tab"]) == ([{"unit": "gp", "amount": 50}], [])


def test_the_journal_the_recap_and_a_sheet_that_comes_again_count_a_reward(game):
    upload(game.anna, "characters/import/", b"Name,Mythos\nUli,5")
    [made] = game.anna.list("characters/")
    game.gm.post("downtime/", characters=[made["id"]], amount=5)
    game.roll(tome(game, POINTS, PAY, at=1), made["id"])
    [history] = game.anna.get(f"characters/{made['id']}/journal/")["skills"]
    assert (history["start"], history["score"]) == (5, 8)
    recap = game.anna.get("recap/")["markdown"]
    assert "**Mythos** +3, as a reward" in recap
    assert "Gains 25 gp" in recap
    assert "learned" in upload(game.anna, "characters/import/", b"Name,Mythos\nUli,6", expect=400)


def test_a_reward_follows_a_renamed_skill_and_goes_with_a_deleted_text(game):
    book = game.text(hidden=True)
    project = tome(game, POINTS, {"text": id_of(book)})
    skill = next(each for each in game.gm.list("skills/") if each["name"] == "Mythos")
    game.gm.patch(f"skills/{skill['id']}/", name="Dread")
    game.gm.delete(book)
    assert game.gm.get(project)["discoveries"][0]["gives"] == [{"skill": "Dread", "amount": "3"}]


@pytest.mark.parametrize("how", ["duplicate", "design"])
def test_in_another_campaign_a_reward_names_a_hidden_copy_of_its_text(game, how):
    text = {"text": id_of(game.text(title="The Translation"))}
    project = tome(game, POINTS, text, method="table", outcomes=[{"gives": [text]}])
    there = f"/api/v1/campaigns/{(other := game.gm.post('/api/v1/campaigns/', name='Elsewhere')['id'])}/"
    if how == "duplicate":
        game.gm.post(f"{project}duplicate/", campaign=other)
    else:
        upload(game.gm, f"{there}projects/import/", download(game.gm, f"{project}design/"))
    [copy], [book] = game.gm.list(f"{there}projects/"), game.gm.list(f"{there}texts/")
    assert (book["title"], book["hidden"]) == ("The Translation", True)
    assert copy["discoveries"][0]["gives"] == [POINTS, {"text": book["id"]}]
    assert copy["outcomes"][0]["gives"] == [{"text": book["id"]}]


def test_a_design_cannot_name_a_text_of_the_campaign_that_loads_it(game):
    gift = {"text": id_of(game.text(hidden=True))}
    design = {"id": 1, "settings": {"title": "X"}, "discoveries": [{"at": 1, "title": "Y", "gives": [gift]}]}
    file = json.dumps({"format": "yaosc-design", "version": 1, "projects": [design]}).encode()
    assert "not in its “texts”" in upload(game.gm, "projects/import/", file, expect=400)["file"][0]


def test_an_imported_campaign_can_undo_its_rewards_and_give_them_again(game, ilse):
    template = tome(game, POINTS, PAY, {"text": id_of(game.text(hidden=True))}, at=1, template=True, complication=100)
    game.roll(f"projects/{game.anna.post(f'{template}start/', character=ilse)['id']}/", ilse)
    game.gm.campaign = upload(game.gm, "/api/v1/campaigns/import/", download(game.gm, "export/"))["id"]
    [entry] = game.gm.list("log/", kind="attempt")
    assert game.gm.get(project := f"projects/{entry['project']}/")["started_by"] == entry["characters"][0]
    assert "complication" in [each["kind"] for each in game.gm.list("needs/")]
    game.void(entry)
    assert len(game.roll(project, *entry["characters"])["rewards"]) == len(entry["rewards"]) == 3


@pytest.mark.parametrize(
    "gift",
    [
        {},
        {"skill": "Lore"},
        {"skill": " ", "amount": "1"},
        {"skill": "x" * 81, "amount": "1"},
        {"skill": "Lore", "amount": True},
        {"skill": "Lore", "amount": "11d6"},
        {"skill": "Lore", "amount": "+".join(["1"] * 10_000)},
        {"tab": "a horse"},
        {"tab": "+".join(["1d6"] * 10_000) + " gp"},
        {"tab": "1 gp", "text": 1},
        {"text": 10**30},
        {"text": "1"},
    ],
)
def test_a_bad_reward_is_refused_by_its_row(game, gift):
    rows = [{}, {"from": 5, "gives": [PAY, gift]}]
    assert game.gm.post("projects/", 400, title="X", method="table", outcomes=rows)["outcomes"][0].startswith("Row 2: ")
    assert "gives" in game.gm.post(f"{game.project()}discoveries/", 400, at=1, title="X", gives=[gift])


def regive(game, project, *gives):
    game.gm.patch(f"{project}discoveries/{game.gm.list(f'{project}discoveries/')[0]['id']}/", gives=list(gives))


def gold(game, character):
    return sum(each["amount"] for each in game.sheet(character)["tab"])


def test_a_reward_added_to_a_found_discovery_goes_once_to_those_who_had_the_others(game, ilse, odo):
    project, book = tome(game, at=1), game.text(hidden=True)
    found, _ = game.roll(project, ilse), game.roll(project, odo)
    for _ in range(2):
        regive(game, project, PAY, POINTS, {"text": id_of(book)})
    assert (mythos(game, ilse), gold(game, ilse), gold(game, odo), is_known(game, book)) == (3, 25, 0, True)
    game.void(found, cascade=True)
    assert (mythos(game, ilse), gold(game, ilse), is_known(game, book)) == (0, 0, False)
    game.roll(project, ilse)
    assert (mythos(game, ilse), gold(game, ilse)) == (3, 25)
    assert not list(disagreements(Campaign.objects.get(pk=game.id)))


def test_a_reward_added_to_a_found_discovery_that_gave_only_a_text_goes_to_its_researchers(game, ilse):
    project = tome(game, text := {"text": id_of(game.text(hidden=True))}, at=1)
    game.roll(project, ilse)
    regive(game, project, text, PAY)
    assert gold(game, ilse) == 25


def test_the_first_reward_of_a_found_discovery_goes_to_all_who_have_made_an_attempt_so_far(game, ilse, odo):
    project = game.project(method="steady", goal=5)
    game.gm.post(f"{project}discoveries/", at=1, title="The end")
    game.roll(project, ilse)
    game.roll(project, odo)
    regive(game, project, PAY)
    assert (gold(game, ilse), gold(game, odo)) == (25, 25)


@pytest.mark.parametrize(("tabs", "total"), [(["30 GP"], 25), (["10 gp", "25 gp"], 35), (["25 gp", "25 gp"], 50)])
def test_editing_an_amount_that_was_given_does_not_give_it_again(game, ilse, tabs, total):
    game.roll(project := tome(game, PAY, at=1), ilse)
    regive(game, project, *({"tab": each} for each in tabs))
    assert gold(game, ilse) == total


def test_an_added_reward_rests_on_the_handing_out_of_the_first(game, ilse):
    game.roll(project := game.project(method="steady"), ilse)
    by_adding_one(game, project)
    regive(game, project, POINTS, PAY)
    _, first = game.gm.list("log/", kind="hand_out")
    assert game.gm.refused(f"log/{first['id']}/void/") == "not_latest"
    game.void(first, cascade=True)
    assert (mythos(game, ilse), gold(game, ilse)) == (0, 0)


def test_a_copy_rewards_its_own_character_who_never_rolled(game, ilse, odo):
    own = f"projects/{game.anna.post(f'{tome(game, at=5, template=True)}start/', character=ilse)['id']}/"
    adjustment = game.gm.post(f"{own}adjust/", successes=5)
    assert (mythos(game, ilse), mythos(game, odo)) == (3, 0)
    game.void(adjustment)
    assert mythos(game, ilse) == 0


def test_the_recap_does_not_call_a_loss_of_skill_a_reward(game, ilse):
    game.roll(tome(game, POINTS, at=1), ilse)
    game.gm.post("advance/", amount=1), game.gm.post("advance/", amount=1)
    game.roll(tome(game, {**POINTS, "amount": "-2"}, at=1), ilse)
    assert "**Mythos** -2, as a setback" in game.anna.get("recap/")["markdown"]


def test_the_recap_says_that_a_project_which_was_given_up_is_back(game, ilse):
    own = f"projects/{game.anna.post(f'{tome(game, template=True)}start/', character=ilse)['id']}/"
    game.anna.post(f"{own}give-up/")
    assert "  - Given up\n" in game.anna.get("recap/")["markdown"]
    game.gm.patch(own, archived=False)
    assert "  - Given up, but it has since been brought back" in game.anna.get("recap/")["markdown"]
