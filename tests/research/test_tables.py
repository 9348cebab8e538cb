"""Steady work, and tables of outcomes."""

import json
import re

import pytest

from tests.cast import id_of
from tests.forms import Form, form_at
from tests.research.outcome_tables import CAROUSING, DEGREES, rows, table

CLOCK = rows((None, 1), (4, 2), (6, 3), (7, 5))
SWINGS = rows((None, -3), (10, 0), (20, 2))
PAGES = ("odds/", "print/", "adjust/", "attempt/", "tune/")


def said(entry):
    return entry["summary"].partition("”. ")[2]


def test_steady_work_rolls_nothing_and_reads_as_progress(game):
    project, ilse = game.project(method="steady", goal=8, step_name="week", head_start=3), game.character(game.anna)
    entries = [game.anna.post(f"{project}attempts/", character=ilse) for _ in range(3)]
    assert (said(entries[-1]), entries[-1]["dice"]) == ("Week 3 of 8.", [])
    assert game.gm.get(project).items() >= {"insight": 0, "head_start": 0, "progress": 3}.items()
    game.gm.post(f"{project}attempts/", expect=400, character=ilse, dice=[4])
    page = game.anna.browser().get(game.anna.page(f"{project}odds/")).text
    assert "takes 5 attempts (about 5 days)" in page
    assert "%" not in re.sub("<[^>]+>", "", page)


@pytest.mark.parametrize(
    ("settings", "skill", "faces", "steps", "words"),
    [
        ({"against_dc": True}, 3, [2], -1, "2 + 3 = 5 against DC 15: 1 section back."),
        ({"against_dc": True}, 3, [3], 0, "3 + 3 = 6 against DC 15."),
        ({"against_dc": True}, 3, [12], 1, "12 + 3 = 15 against DC 15: 1 section forward."),
        ({"against_dc": True, "naturals": True}, 3, [20], 2, "20 + 3 = 23 against DC 15, and a natural 20 makes it"),
        ({"against_dc": True, "naturals": True}, 14, [1], 0, "1 + 14 = 15 against DC 15, and a natural 1 makes it"),
        ({"against_dc": True, "naturals": True}, 0, [1], -1, "1 + 0 = 1 against DC 15: 1 section back."),
        ({"roll": "2d6", "naturals": True}, 9, [1, 1], 2, "1 + 1 + 9 = 11: 2 sections forward."),
        ({"roll": "2d6", "adds_mod": False}, 9, [4, 5], 1, "4 + 5 = 9: 1 section forward."),
        ({"pool": True}, 3, [2, 5, 1], 2, "The highest of 2, 5 and 1 is 5"),
        ({"pool": True}, 3, [6, 5, 6], 5, "6, 5 and 6: more than one 6 counts as 7"),
        ({"pool": True}, 0, [6, 3], 1, "The lower of 6 and 3 is 3"),
        ({"pool": True}, -2, [6, 6], 3, "The lower of 6 and 6 is 6"),
        ({"pool": True}, 15, [1] * 9 + [6], 3, "The highest of"),
    ],
)
def test_a_roll_lands_on_the_last_row_that_its_total_reaches(game, settings, skill, faces, steps, words):
    project = table(game, CLOCK, roll="d6", **settings) if "pool" in settings else table(game, DEGREES, **settings)
    game.gm.post(f"{project}adjust/", successes=5)
    entry = game.roll(project, game.character(Lore=skill), *faces)
    assert (entry["gained"]["successes"], game.gm.get(project)["progress"]) == (steps, 5 + steps)
    assert said(entry).startswith(words)


def test_lost_steps_stop_at_0_and_take_back_nothing_that_was_found(game):
    project, ilse = table(game, SWINGS, goal=9), game.character(game.anna)
    clue = game.gm.post(f"{project}discoveries/", at=2, title="The scribe")["id"]
    lock = game.gm.post(f"{project}roadblocks/", at=1, title="A lock")["id"]
    first = game.roll(project, ilse, 20)
    game.gm.post(f"{project}roadblocks/{lock}/clear/")
    before = game.gm.get(project)
    loss = game.roll(project, ilse, 1)
    seen = game.anna.get(project)
    assert (loss["gained"]["successes"], seen["progress"], seen["status"]) == (-2, 0, "open")
    assert said(loss).endswith("3 sections back, as far as there were any to lose. Section 0 of 9.")
    assert [(each["id"], each["revealed"]) for each in seen["discoveries"]] == [(clue, True)]
    assert [(each["cleared"], each["reached"]) for each in seen["roadblocks"]] == [(True, True)]
    assert game.anna.get(f"{project}outlook/")["milestones"] == []
    assert game.roll(project, ilse, 20)["discoveries"] == []

    game.void(loss, cascade=True)
    assert game.gm.get(project) == before
    game.void(first, cascade=True)
    assert game.anna.get(project).items() >= {"discoveries": [], "roadblocks": [], "progress": 0}.items()


def test_a_new_roadblock_on_lost_ground_waits_until_the_work_is_back_there(game):
    project, ilse = table(game, SWINGS), game.character()
    for face in (20, 20, 1):
        game.roll(project, ilse, face)
    game.gm.post(f"{project}roadblocks/", at=3, title="A lock")
    assert game.anna.get(project).items() >= {"status": "open", "roadblocks": []}.items()
    assert game.roll(project, ilse, 20)["summary"].endswith("A roadblock stops the work.")


def set_back_from_4_to_1(game):
    project, ilse = table(game, SWINGS), game.character()
    for face in (20, 20, 1):
        game.roll(project, ilse, face)
    return project


def test_a_new_discovery_starts_beyond_lost_ground_and_is_not_put_on_it_unasked(game):
    project = set_back_from_4_to_1(game)
    form = form_at(game.gm, f"{project}discoveries/new/")
    assert form.values["at"] == "5"
    assert "“The scribe” is shown to the players at once" in form.send(heading="The scribe", at=4).text
    form_at(game.gm, f"{project}discoveries/new/").save(heading="The abbot")
    assert game.anna.get(project)["discoveries"] == []


def test_moving_a_discovery_onto_lost_ground_asks_first_unless_it_was_found_already(game):
    project = set_back_from_4_to_1(game)
    secret, found = (game.gm.post(f"{project}discoveries/", at=at, title="A clue")["id"] for at in (5, 4))
    assert "to the players at once" in form_at(game.gm, f"{project}discoveries/{secret}/edit/").send(at=3).text
    form_at(game.gm, f"{project}discoveries/{found}/edit/").save(at=3)
    assert [each["id"] for each in game.anna.get(project)["discoveries"]] == [found]


def test_a_goal_lowered_onto_lost_ground_says_that_it_gives_the_ending_away(game):
    project = set_back_from_4_to_1(game)
    game.gm.post(f"{project}discoveries/", at=game.gm.get(project)["goal"], title="The end", gives=[{"tab": "5 gp"}])
    assert "“The end” is shown to the players at once" in form_at(game.gm, f"{project}tune/").send(goal=3).text


def test_a_player_learns_what_a_row_says_only_by_landing_on_it(game):
    project, ilse = table(game, CAROUSING), game.character(game.anna)
    assert game.anna.get(project)["outcomes"] == rows((None, 0), (11, 1))
    entry = game.anna.get(f"log/{game.roll(project, ilse, 3)['id']}/")
    assert said(entry) == "A sore head. 3 + 0 = 3."
    pages = (game.anna.browser().get(game.anna.page(project + path)).text for path in ("", "odds/", "print/"))
    replies = (json.dumps(game.anna.get(path)) for path in (project, f"{project}outlook/", "log/"))
    assert not any("duke" in text or "25 gp" in text for text in (*pages, *replies))
    game.gm.patch(project, outcomes=rows((None, 0)), hide_numbers=True)
    assert "outcomes" not in game.anna.get(project)
    assert said(game.anna.get(f"log/{entry['id']}/")) == said(entry)


def test_hidden_numbers_keep_the_dc_out_of_a_result(game):
    project = table(game, DEGREES, against_dc=True, dc=17, hide_numbers=True)
    entry = game.roll(project, game.character(Lore=3), 15)
    seen = game.anna.get(f"log/{entry['id']}/")
    assert said(seen) == "15 + 3 = 18 against the DC: 1 section forward. On to section 1."
    assert "DC 17" not in game.anna.browser().get(game.anna.page(project)).text


def test_the_size_of_an_npcs_pool_is_secret(game):
    entry = game.roll(table(game, CLOCK, roll="1d6", pool=True), game.character(npc=True, Lore=3), 2, 5, 1)
    seen = game.anna.get(f"log/{entry['id']}/")
    assert (len(entry["dice"]), seen["dice"]) == (3, [])
    assert said(seen).startswith("The dice give 5: ")


@pytest.mark.parametrize(
    ("outcomes", "row"),
    [
        ([], 1),
        ("rows", 1),
        (rows((0, 1)), 1),
        (rows((None, 0), (None, 1)), 2),
        (rows((None, 0), (5, 1), (5, 2)), 3),
        (rows((None, 0), (10**30, 1)), 2),
        (rows((None, -11)), 1),
        (rows((None, 0), (1, 101)), 2),
        (rows((None, True)), 1),
        (rows((None, 0), *((start, 1) for start in range(1000))), 101),
        ([{"text": "x" * 1001}], 1),
        ([{"tell_gm": "no"}], 1),
        ([{}, {"from": 1, "step": 1}], 2),
        ([{}, 7], 2),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_table_is_refused_by_its_row(game, outcomes, row):
    reply = game.gm.post("projects/", expect=400, title="Lore", method="table", outcomes=outcomes)
    assert re.search(rf"Row {row}\b", str(reply))
    game.gm.post("designer/", expect=400, method="table", outcomes=outcomes)


@pytest.mark.parametrize("roll", ["", "d", "0d6", "11d6", "1d1", "1d101", "1d6+1", "٣d٦", "1d6+" * 10_000], ids=len)
def test_bad_dice_are_refused(game, roll):
    assert "roll" in str(game.gm.post("projects/", expect=400, title="Lore", method="table", roll=roll))


def test_a_duplicate_has_the_same_table(game):
    original = game.gm.get(table(game, CAROUSING, roll="3d6", adds_mod=False, against_dc=True, naturals=True))
    copy = game.gm.post(f"projects/{original['id']}/duplicate/")
    assert all(copy[name] == original[name] for name in ("roll", "adds_mod", "against_dc", "naturals", "outcomes"))


@pytest.mark.parametrize(
    ("row", "waits"),
    [({}, True), ({"steps": -1}, True), ({"tell_gm": True}, False), ({"gives": [{"tab": "1 gp"}]}, False)],
)
def test_standing_work_waits_only_if_no_row_within_reach_has_anything(game, row, waits):
    project, ilse = table(game, [row, {"from": 50, "steps": 1}]), game.character(game.anna, downtime=0)
    work = game.anna.post(f"characters/{ilse}/keep-at/", project=id_of(project))["work"]
    assert bool(work["waiting"]) == waits


@pytest.mark.parametrize("method", ["steady", "table"])
def test_insight_is_not_shown_where_there_can_be_none(game, method):
    project, ilse = game.project(method=method), game.character(game.anna)
    game.anna.post(f"{project}attempts/run/", character=ilse, times=3)
    for path in ("", "research/", f"characters/{ilse}/", "log/", project, *(project + each for each in PAGES)):
        assert "insight" not in game.gm.browser().get(game.gm.page(path), follow=True).text.lower(), path
    assert "no insight" in str(game.gm.post(f"{project}adjust/", expect=400, insight=1))
    form_at(game.gm, f"{project}adjust/").save(successes=1)


def test_the_form_keeps_a_table_that_it_did_not_touch(game):
    project = table(game, [*CAROUSING, {"from": 12, "text": "Two\r\nlines"}], adds_mod=False)
    form = form_at(game.gm, f"{project}edit/")
    changed = game.gm.patch(project, outcomes=DEGREES)
    form.save()
    assert game.gm.get(project) == changed


def test_the_form_names_a_bad_row_and_keeps_what_was_typed(game):
    project = table(game, [*CAROUSING, {"from": 12}])
    form = form_at(game.gm, f"{project}edit/").fail(**{"outcomes-2-from": "4", "outcomes-2-text": "A brawl"})
    assert "Row 3" in form.complaints
    form.save(**{"outcomes-2-from": "14"})
    saved = game.gm.get(project)["outcomes"]
    assert (saved[1], saved[2]["from"], saved[2]["text"]) == (CAROUSING[1], 14, "A brawl")


def test_removing_the_first_row_makes_the_next_catch_the_rest(game):
    project = table(game, CLOCK)
    form = form_at(game.gm, f"{project}edit/")
    page = form.client.post(f"{form.url}odds/", {**dict(form.values.lists()), "edit_rows": "0"})
    assert len(game.gm.get(project)["outcomes"]) == 4
    Form(form.client, form.url, page).save()
    assert game.anna.get(project)["outcomes"] == rows((None, 2), (6, 3), (7, 5))


def test_a_roll_tells_only_of_the_steps_that_a_roadblock_or_the_goal_let_through(game):
    ilse, project = game.character(game.anna), table(game, rows((None, 3)), goal=4)
    roadblock = game.gm.post(f"{project}roadblocks/", at=2, title="Stuck")
    stopped = game.roll(project, ilse, 5)
    assert said(stopped).startswith("5 + 0 = 5: 2 sections forward, and 1 more held back. Section 2 of 4. A roadblock")
    game.gm.post(f"{project}roadblocks/{roadblock['id']}/clear/")
    finished = said(game.roll(project, ilse, 5))
    assert finished.startswith("5 + 0 = 5: 1 section forward, and 2 past the goal. Section 4 of 4.")
    game.void(stopped, cascade=True)
    assert said(game.anna.get(f"log/{stopped['id']}/")).startswith("5 + 0 = 5: 3 sections forward.")
