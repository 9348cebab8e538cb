"""Approaches: choosing one at each roll, using it up, and keeping at it."""

from io import BytesIO

import pytest

from tests.cast import id_of
from tests.forms import form_at
from tests.research.outcome_tables import DEGREES, table
from tests.transfer.saga import exported, portable, upload
from yaosc_web.transfer.designs import read_designs

STACKS = {"name": "The stacks", "checks": [{"skill": "Lore", "dc": 17}, {"skill": "Arcana", "dc": 20}], "most": 5}
LIBRARIAN = {"name": "The librarian", "checks": [{"skill": "Charm", "dc": 18}], "most": 6, "fee": "5 gp", "bonus": 2}


def library(game, approaches=(STACKS, LIBRARIAN), **settings):
    return table(game, DEGREES, **{"against_dc": True, "goal": 10, "fee": "1 gp", **settings}, approaches=approaches)


def roll(game, project, character, approach, face):
    return game.gm.post(f"{project}attempts/", character=character, approach=approach, dice=[face])


def gained(game, project):
    return {each["name"]: each["gained"] for each in game.gm.get(project)["approaches"]}


def edit(game, project, place, **changes):
    approaches = game.gm.get(project)["approaches"]
    approaches[place] |= changes
    game.gm.patch(project, approaches=approaches)


def keep_at(game, project, character, approach, **options):
    return game.anna.post(f"characters/{character}/keep-at/", project=id_of(project), approach=approach, **options)


def test_a_character_uses_the_check_with_their_best_score_less_dc(game):
    project = library(game, bonus=1)
    scholar, wizard = game.character(Lore=3, Arcana=5), game.character(name="Wen", Lore=3, Arcana=7, Charm=1)
    assert "10 + 4 = 14 against DC 17" in roll(game, project, scholar, "THE STACKS", 10)["summary"]
    assert "10 + 8 = 18 against DC 20" in roll(game, project, wizard, "the stacks", 10)["summary"]
    entry = roll(game, project, wizard, "The librarian", 10)
    assert "10 + 4 = 14 against DC 18" in entry["summary"]
    assert (entry["approach"], entry["fee"]) == ("The librarian", "5 gp")
    assert game.sheet(wizard)["tab"] == [{"unit": "gp", "amount": -6}]


def test_steps_past_the_most_are_dropped_lost_steps_give_none_back_and_undo_does(game):
    project, ilse = library(game), game.character(game.anna, Lore=7)
    steps = [roll(game, project, ilse, "The stacks", face)["gained"]["successes"] for face in (20, 20)]
    game.gm.patch(project, bonus=-10)
    steps.append(roll(game, project, ilse, "The stacks", 1)["gained"]["successes"])
    game.gm.patch(project, bonus=0)
    last = roll(game, project, ilse, "The stacks", 20)
    assert [*steps, last["gained"]["successes"]] == [2, 2, -1, 1]
    assert "1 section forward. That approach is now used up." in last["summary"]
    assert (gained(game, project)["The stacks"], game.gm.get(project)["progress"]) == (5, 4)
    assert game.anna.refused(f"{project}attempts/", character=ilse, approach="The stacks") == "used_up"
    game.void(last)
    assert gained(game, project)["The stacks"] == 4


def test_a_roll_names_an_approach_exactly_when_there_are_any(game):
    project, plain, ilse = library(game), table(game, DEGREES), game.character(game.anna)
    for path, approach in ((project, None), (project, "The cellar"), (plain, "The stacks")):
        assert "approach" in game.anna.post(f"{path}attempts/", expect=400, character=ilse, approach=approach)
        assert "approach" in keep_at(game, path, ilse, approach, expect=400)
    assert game.sheet(ilse)["downtime"] == 1000


def test_a_run_stops_when_its_approach_is_used_up(game):
    project, ilse = library(game), game.character(game.anna, Lore=50)
    run = game.anna.post(f"{project}attempts/run/", character=ilse, approach="The stacks", times=9)
    assert (len(run["results"]), game.gm.get(project)["progress"]) == (3, 5)
    assert run["refusal"]["code"] == "used_up"


@pytest.mark.parametrize(
    "approaches",
    [
        "stacks",
        [{"name": str(number)} for number in range(9)],
        [{"name": "Ask"}, {"name": " ASK"}],
        [{}],
        [{"name": "Ask", "cost": 1}],
        [{"name": "Ask", "most": 0}],
        [{"name": "Ask", "bonus": True}],
        [{"name": "Ask", "fee": 5}],
        [{"name": "Ask", "checks": [{"dc": 5}]}],
        [{"name": "Ask", "checks": [{"skill": "Lore", "dc": 5}] * 7}],
    ],
)
def test_bad_approaches_are_refused(game, approaches):
    assert "approaches" in game.gm.post("projects/", expect=400, title="Lore", method="table", approaches=approaches)


def test_only_a_table_has_approaches(game):
    game.gm.post("projects/", expect=400, title="Lore", approaches=[STACKS])
    project = library(game)
    assert game.gm.patch(project, method="steady")["approaches"] == []
    game.anna.post(f"{project}attempts/", character=game.character(game.anna))


def test_steps_gained_survive_renaming_reordering_and_removal_and_a_copy_starts_afresh(game):
    project, ilse = library(game), game.character(Lore=7)
    entry = roll(game, project, ilse, "The stacks", 20)
    edit(game, project, 0, name="The shelves")
    game.gm.patch(project, approaches=[LIBRARIAN])
    game.gm.patch(project, approaches=[LIBRARIAN, STACKS | {"name": "the shelves"}])
    assert list(gained(game, project).items()) == [("The librarian", 0), ("the shelves", 2)]
    copy = game.gm.post(f"{project}duplicate/")
    assert [(each["gained"], each["most"]) for each in copy["approaches"]] == [(0, 6), (0, 5)]
    game.gm.patch(project, approaches=None)
    game.void(entry)
    assert game.gm.get(project)["progress"] == 0


def test_each_copy_of_a_template_has_approaches_of_its_own(game):
    template, ilse = library(game, template=True), game.character(game.anna, Lore=7)
    copy = f"projects/{game.anna.post(f'{template}start/', character=ilse)['id']}/"
    roll(game, copy, ilse, "The stacks", 20)
    assert (gained(game, copy)["The stacks"], gained(game, template)["The stacks"]) == (2, 0)


def test_checks_follow_a_skill_that_is_renamed_or_merged(game):
    project, ilse = library(game), game.character(Lore=7)
    skills = {each["name"]: each["id"] for each in game.gm.list("skills/")}
    game.gm.patch(f"skills/{skills['Lore']}/", name="History")
    game.gm.post(f"skills/{skills['Arcana']}/merge/", into=skills["Lore"])
    edit(game, project, 0, most=9)
    assert game.gm.get(project)["approaches"][0]["checks"] == [{"skill": "History", "dc": 17}]
    assert "17 against DC 17" in roll(game, project, ilse, "The stacks", 10)["summary"]


@pytest.mark.parametrize(("first", "last", "kept"), [(20, 12, 12), (12, 20, 12), (20, None, None), (None, 0, 0)])
def test_a_merge_leaves_one_check_in_the_first_place_with_the_lowest_dc(game, first, last, kept):
    checks = [{"skill": "Arcana", "dc": first}, {"skill": "Charm", "dc": 18}, {"skill": "Lore", "dc": last}]
    approaches = [{"name": "The stacks", "checks": checks}, {"name": "The attic", "checks": checks[:1]}]
    project = library(game, approaches, dc=15)
    skills = {each["name"]: each["id"] for each in game.gm.list("skills/")}
    game.gm.post(f"skills/{skills['Arcana']}/merge/", into=skills["Lore"])
    stacks, attic = (each["checks"] for each in game.gm.get(project)["approaches"])
    assert (stacks, attic) == ([{"skill": "Lore", "dc": kept}, checks[1]], [{"skill": "Lore", "dc": first}])


@pytest.mark.parametrize(("first", "last", "kept", "lost"), [(12, 22, 12, 22), (22, 12, 12, 22), (None, 0, 0, 15)])
def test_a_merges_preview_names_each_approach_that_loses_a_dc(game, first, last, kept, lost):
    hall = [{"skill": "Arcana", "dc": first}, {"skill": "Lore", "dc": last}]
    alike = [{"skill": "Arcana", "dc": 15}, {"skill": "Lore"}, {"skill": "Charm", "dc": 30}]
    listed = {"Hall": hall, "Attic": hall[:1], "Cellar": alike}
    library(game, [{"name": name, "checks": checks} for name, checks in listed.items()], dc=15, title="The archive")
    skills = {each["name"]: each["id"] for each in game.gm.list("skills/")}
    effects = game.gm.get(f"skills/{skills['Arcana']}/merge/?into={skills['Lore']}")["effects"]
    said = f"“Hall” in “The archive” loses DC {lost}, and will have Lore against DC {kept}."
    assert [each for each in effects if "DC" in each] == [said]


def test_a_project_that_named_both_merged_skills_everywhere_can_be_edited_and_moved(game):
    gives = [{"skill": "Lore", "amount": "1"}, {"skill": "Arcana", "amount": "2"}]
    lists = {"skills": ["Lore", "Arcana"], "secondary_skills": ["Arcana", "Lore"], "limit": "skill"}
    project = game.project(method="table", outcomes=[{"steps": 1, "gives": gives}], approaches=[STACKS], **lists)
    game.gm.post(f"{project}discoveries/", at=1, title="A map", gives=gives)
    skills = {each["name"]: each["id"] for each in game.gm.list("skills/")}
    game.gm.post(f"skills/{skills['Arcana']}/merge/", into=skills["Lore"])
    form_at(game.gm, f"{project}edit/").save(project_title="Renamed")
    merged = game.gm.get(project)
    assert (merged["skills"], merged["secondary_skills"]) == (["Lore"], ["Lore"])
    assert merged["outcomes"][0]["gives"] == [each | {"skill": "Lore"} for each in gives]
    [design], _ = read_designs(BytesIO(b"".join(game.gm.call("get", f"{project}design/"))))
    assert design["settings"]["approaches"][0]["checks"] == [{"skill": "Lore", "dc": 17}]
    document = exported(game.gm)
    game.gm.campaign = upload(game.gm, document)["id"]
    assert portable(exported(game.gm)) == portable(document)


def test_hidden_numbers_change_nothing_that_a_player_is_sent(game):
    project, ilse = library(game, hide_numbers=True), game.character(game.anna, Lore=3, Arcana=5)
    paths = (project, f"characters/{ilse}/options/")
    before = [game.anna.get(path) for path in paths]
    edit(game, project, 0, most=9, checks=[{"skill": "Lore", "dc": 29}, {"skill": "Arcana", "dc": 3}])
    assert [game.anna.get(path) for path in paths] == before
    assert "The stacks" in str(before[1])


def test_what_runs_by_itself_takes_the_best_approach_until_all_are_used_up(game):
    ilse = game.character(game.anna, Lore=50, Charm=50)
    project = library(game, [LIBRARIAN | {"bonus": -33}, STACKS], goal=30, every=1, participants=[ilse])
    game.gm.post("advance/", amount=3)
    assert gained(game, project) == {"The librarian": 0, "The stacks": 5}
    game.gm.post("advance/", amount=60)
    assert game.gm.get(project)["progress"] <= 11 == sum(gained(game, project).values())
    assert game.researcher(project, ilse)["attempts_used"] < 40


def test_standing_work_follows_a_rename_and_waits_once_its_approach_is_used_up(game):
    project, ilse = library(game), game.character(game.anna, downtime=0, Lore=50)
    keep_at(game, project, ilse, "the stacks", auto=True)
    edit(game, project, 0, name="The shelves")
    game.gm.post("advance/", amount=9)
    sheet = game.sheet(ilse)
    assert (sheet["work"]["approach"], sheet["work"]["waiting"]["code"]) == ("The shelves", "used_up")
    assert (sheet["downtime"], gained(game, project)["The shelves"]) == (6, 5)
    assert keep_at(game, project, ilse, "The shelves", expect=409)["code"] == "used_up"


def test_work_waits_when_its_approach_is_removed_and_loses_no_time_on_taking_another(game):
    game.gm.patch("", downtime_cap=2)
    project, ilse = library(game, cost=9), game.character(game.anna, downtime=0)
    keep_at(game, project, ilse, "The stacks", auto=True)
    game.gm.post("advance/", amount=5)
    game.gm.patch(project, approaches=[LIBRARIAN])
    assert game.sheet(ilse)["work"]["waiting"]["code"] == "no_approach"
    work = keep_at(game, project, ilse, "The librarian")["work"]
    assert (work["approach"], work["set_aside"], work["waiting"]) == ("The librarian", 3, None)


def test_a_higher_fee_stops_automatic_rolls_by_that_approach_only(game):
    project, ilse = library(game), game.character(game.anna, downtime=0)
    keep_at(game, project, ilse, "The librarian", auto=True)
    edit(game, project, 0, fee="9 gp")
    assert game.sheet(ilse)["work"]["auto"]
    edit(game, project, 1, fee="50 gp")
    game.gm.post("advance/", amount=3)
    sheet = game.sheet(ilse)
    assert (sheet["downtime"], sheet["work"]["auto"], sheet["work"]["approach"]) == (3, False, "The librarian")


def test_a_project_that_is_only_kept_at_can_be_deleted(game):
    project, ilse = library(game), game.character(game.anna, downtime=0)
    keep_at(game, project, ilse, "The stacks")
    game.gm.delete(project)
    assert game.sheet(ilse)["work"] is None


def test_the_gm_is_told_while_every_approach_is_used_up(game):
    project = library(game, [STACKS | {"most": 2}])
    roll(game, project, game.character(Lore=7), "The stacks", 20)
    assert "approaches" in [need["kind"] for need in game.gm.list("needs/")]
    edit(game, project, 0, most=10)
    assert "approaches" not in [need["kind"] for need in game.gm.list("needs/")]


def test_a_design_file_carries_the_approaches_without_their_play(game):
    project = library(game)
    roll(game, project, game.character(Lore=7), "The stacks", 20)
    [design], _ = read_designs(BytesIO(b"".join(game.gm.call("get", f"{project}design/"))))
    assert design["settings"]["approaches"] == [STACKS | {"bonus": 0, "fee": ""}, LIBRARIAN]
