"""The short forms of ready-made designs, and what any form says of the skills typed into it."""

import html

import pytest

from research.rules.starting_points import GROUPS, STARTING_POINTS
from research.rules.typed_sections import read_sections
from tests.forms import form_at

ANSWERS = {"project_title": "The seal", "skills": "Lore, Charm", "facts": "He fears salt"}
ANSWERS |= {
    "faction": "The Tide",
    "section_lines": "The stacks: Lore 17 or Arcana 20, at most 5\nThe librarian: Charm 18",
}


def create(game, start, **typed):
    answers = {name: ANSWERS[name] for name in STARTING_POINTS[start].asks if name in ANSWERS}
    form_at(game.gm, f"projects/ready/?start={start}").save(**answers | typed)
    return game.gm.get(f"projects/{game.gm.list('projects/')[0]['id']}/")


@pytest.mark.parametrize("start", [name for name, point in STARTING_POINTS.items() if "skills" in point.asks])
def test_a_starting_point_reads_skills_with_commas_between_them(game, start):
    project = create(game, start)
    taught = [gift["skill"] for each in project["discoveries"] for gift in each["gives"] if "skill" in gift]
    assert (project["skills"] or taught) == ["Lore", "Charm"]


def test_semicolons_part_skills_too_and_one_in_a_name_survives_an_edit(game):
    project = create(game, "wages", skills='Lore; Charm;"Law; canon"')
    form_at(game.gm, f"projects/{project['id']}/edit/").save()
    assert sorted(game.gm.get(f"projects/{project['id']}/")["skills"]) == ["Charm", "Law; canon", "Lore"]


def test_a_starting_point_reads_a_fee_and_refuses_a_number_as_the_full_form_does(game):
    short, full = form_at(game.gm, "projects/ready/?start=stronghold"), form_at(game.gm, "projects/new/")
    assert "It costs 25 gp each time" in short.html
    said = [each.fail(project_title="A sword", goal=5001).complaints.partition(": ")[2] for each in (short, full)]
    assert said[0] == said[1] != ""


def test_a_field_that_a_starting_point_renames_drops_the_help_of_the_full_form(game):
    assert "for steady work and tables" not in form_at(game.gm, "projects/ready/?start=stronghold").html


REWARD = {"heading": "The end", "gives-0-kind": "skill", "gives-0-skill": "Lores", "gives-0-amount": "1"}
ROW = {"outcomes-0-gives-0-kind": "skill", "outcomes-0-gives-0-skill": "Lores", "outcomes-0-gives-0-amount": "1"}


@pytest.mark.parametrize(
    ("path", "typed"),
    [
        ("projects/ready/?start=wages", {"skills": "lore, Lores"}),
        ("{project}edit/", {"skills": "Lore, Lores"}),
        ("{project}edit/", {"limit": "skill", "secondary_skills": "Lores"}),
        ("{project}edit/", {"method": "table", **ROW}),
        ("{project}discoveries/new/", REWARD),
        ("texts/new/", {"text_title": "A Primer", "skills": "Lores"}),
        ("check/", {"skill": "Lores"}),
    ],
)
def test_a_form_says_when_nobody_has_a_skill_that_it_names(game, path, typed):
    game.character(game.anna, Lore=3)
    form = form_at(game.gm, path.format(project=game.project()))
    page = form.client.get(form.save(**typed).url)
    assert "Nobody has “Lores” yet. Did you mean Lore?" in html.unescape(page.text)


def test_a_field_says_what_it_reads_before_saving_and_tells_a_player_nothing_of_an_npc(game):
    game.character(game.anna, Lore=3), game.character(npc=True, Necromancy=9)

    def reading(person, typed):
        query = {"field": "skills", "several": "yes", "skills": typed}
        return person.browser().get(person.page("skills/reading/"), query).text

    assert reading(game.gm, "lore, Necromancy") == "Read as 2 skills."
    assert reading(game.gm, "<b>") == "Nobody has “&lt;b&gt;” yet."
    for typed in ("Necromancy", "Necromanc"):
        assert reading(game.anna, typed) == f"Nobody has “{typed}” yet."


def test_every_starting_point_is_listed_once():
    assert sorted(name for group in GROUPS.values() for name in group) == sorted(STARTING_POINTS)


@pytest.mark.parametrize("start", STARTING_POINTS)
def test_every_starting_point_makes_a_project_with_a_page_and_a_forecast(game, start):
    game.character(game.anna, Lore=3)
    path = f"projects/{create(game, start)['id']}/"
    assert game.gm.get(f"{path}outlook/")["summary"]
    assert game.gm.browser().get(game.gm.page(path)).status_code == 200


def test_one_craft_serves_for_every_price(game):
    ilse, craft = game.character(game.anna), create(game, "craft", size_step="25 gp", size_share="40")
    goals = [game.anna.post(f"projects/{craft['id']}/start/", character=ilse, size=size)["goal"] for size in (10, 90)]
    assert (goals, game.sheet(ilse)["tab"]) == ([1, 4], [{"unit": "gp", "amount": -40}])


def test_a_forbidden_tome_takes_sanity_from_the_one_who_read_all_of_it(game):
    ilse, odo = game.character(game.anna), game.character(game.bert, "Odo")
    tome = f"projects/{create(game, 'forbidden', toll='1d10 SAN')['id']}/"
    for reader, weeks in ((odo, 1), (ilse, 8)):
        copy = game.gm.post(f"{tome}start/", character=reader)["id"]
        for _ in range(weeks):
            game.roll(f"projects/{copy}/", reader)
    [toll] = game.sheet(ilse)["tab"]
    assert (toll["unit"], -10 <= toll["amount"] <= -1, game.sheet(odo)["tab"]) == ("SAN", True, [])


@pytest.mark.parametrize("start", ["language", "forbidden"])
def test_a_language_and_a_forbidden_tome_are_once_only(game, start):
    ilse, path = game.character(game.anna), f"projects/{create(game, start)['id']}/start/"
    game.anna.post(path, character=ilse)
    assert game.anna.refused(path, character=ilse) == "already_started"


def test_gold_buys_a_bonus_for_digging(game):
    ilse, path = game.character(game.anna), f"projects/{create(game, 'lore')['id']}/"
    for approach, progress in (("Search alone", 0), ("Tip the archivist", 1)):
        game.gm.post(f"{path}attempts/", character=ilse, approach=approach, dice=[4])
        assert game.anna.get(path)["progress"] == progress
    assert game.sheet(ilse)["tab"] == [{"unit": "gp", "amount": -25}]


def test_wages_show_their_pay(game):
    rows = game.anna.get(f"projects/{create(game, 'wages')['id']}/")["outcomes"]
    assert [row["gives"] for row in rows] == [[{"tab": f"{pay} gp"}] for pay in (2, 7, 14, 25)]


@pytest.mark.parametrize(("start", "face", "progress"), [("points", 12, 52), ("under", 40, 1), ("under", 41, 0)])
def test_points_count_the_total_and_a_percentage_is_rolled_under(game, start, face, progress):
    ilse, path = game.character(game.anna, Lore=40), f"projects/{create(game, start)['id']}/"
    game.roll(path, ilse, face)
    assert game.anna.get(path)["progress"] == progress


def test_a_librarys_section_gives_no_more_than_it_holds(game):
    ilse, path = game.character(game.anna, Arcana=12), f"projects/{create(game, 'library')['id']}/"
    for _ in range(3):
        game.gm.post(f"{path}attempts/", character=ilse, approach="The stacks", dice=[18])
    assert game.anna.get(path)["progress"] == 5
    assert game.anna.refused(f"{path}attempts/", character=ilse, approach="The stacks") == "used_up"


@pytest.mark.parametrize(
    "line",
    [
        "Room 2: Lore 17 or Nature 20 or Craft (Ink or Paper) 20, at most 5",
        " Room 2 :Lore DC 17, Nature or Craft (Ink or Paper) dc 20 (max 5)",
        "Room 2: Lore 17; Nature, or Craft (Ink or Paper) 20 up to 5 steps.",
        "Room 2: DC 17 Lore or DC 20 Nature or Craft (Ink or Paper); Maximum RP 5",
        "Room 2: Lore 17, Nature, Craft (Ink or Paper) 20; Maximum RP 5",
        "Room 2 (Maximum RP 5): DC 17 Lore, DC 20 Nature or Craft (Ink or Paper)",
        "Room 2: Lore (DC 17), Nature (expert) or Craft (Ink or Paper) (DC 20), max 5",
        "Room 2: Research Checks DC 17 Lore to skim the index, DC 20 Nature (master) or Craft (Ink or Paper); max 5",
    ],
)
def test_a_section_is_read_as_people_write_it(line):
    checks = [{"skill": "Lore", "dc": 17}, {"skill": "Nature", "dc": 20}, {"skill": "Craft (Ink or Paper)", "dc": 20}]
    assert read_sections(f"\n{line}\n") == [{"name": "Room 2", "checks": checks, "most": 5}]


@pytest.mark.parametrize(
    "line",
    [
        "Shelves: DC 18 Religion; Maximum Research Points 6",
        "Shelves: DC 18 Religion. Max. research points: 6.",
        "Shelves: Religion 18, at most 6 Research Points",
        "Shelves: Religion 18,max 6RP",
        "Shelves: Religion 18 (Maximum RPs 6)",
        "Shelves: Religion 18; maximum of 6 points",
        "Shelves: Religion 18; Maximum Points 6",
        "Shelves: Religion 18 — Max steps 6",
        "Shelves (Maximum Research Points 6): DC 18 Religion",
        "Shelves (Maximum RP: 6): DC 18 Religion",
        "Shelves: Maximum Research Points 6; Research Checks DC 18 Religion",
    ],
)
def test_the_most_that_a_section_gives_is_read_as_people_write_it(line):
    assert read_sections(line) == [{"name": "Shelves", "checks": [{"skill": "Religion", "dc": 18}], "most": 6}]


def test_a_name_that_reads_like_a_limit_is_only_a_name():
    [section] = read_sections("Stairs up to 2 towers: Lore 9")
    assert (section["name"], section["most"]) == ("Stairs up to 2 towers", None)


@pytest.mark.parametrize(
    ("sections", "complaint"),
    [
        *[
            (f"Attic: Lore 9\n\n{line}", "Line 3")
            for line in ("Stacks", "Stacks: Lore", "Stacks: Lore 17 5", ": Lore 1", "Stacks: Lore 17 or Charm")
        ],
        ("Attic: DC 9 Lore; 6 clues in all", "and may end with the most steps that it gives"),
        ("Attic: Lore 9, at most 4\nCellar: Lore 9, at most 5", "hold only 9"),
        ("Attic: Lore 9\nattic: Lore 12", "Its sections: Approach 2"),
    ],
)
def test_a_library_that_cannot_be_read_or_finished_says_why(game, sections, complaint):
    form = form_at(game.gm, "projects/ready/?start=library")
    assert complaint in form.fail(project_title="The archive", section_lines=sections).complaints


def test_a_library_that_holds_enough_is_sure_to_be_finished(game):
    game.character(game.anna, Lore=3)
    library = create(game, "library", section_lines="Attic: Lore 17, at most 5\nCellar: Charm 18, at most 5")
    assert game.gm.get(f"projects/{library['id']}/odds/")["chance"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("typed", "checks"),
    [
        ("DC 19 Charm to flatter or bribe the sage", [("Charm", 19)]),
        ("DC 19 Charm to calm, feed, or question them, dc 21 lore", [("Charm", 19), ("lore", 21)]),
        ("DC 19 Charm to flatter or bribe him or Lore to impress him", [("Charm", 19), ("Lore", 19)]),
        ("dc 19 charm to flatter or lore to impress", [("charm", 19), ("lore", 19)]),
        ("DC 19 Charm (to calm, or to bribe them), DC 21 Lore (trained, to read)", [("Charm", 19), ("Lore", 21)]),
        ("Charm (to flatter) 19 or Lore (Tolkien) 21 (to read it)", [("Charm", 19), ("Lore (Tolkien)", 21)]),
        ("DC 19 Charm or lore", [("Charm", 19), ("lore", 19)]),
        ("DC 19 Charm (expert or master) or Lore (trained, expert)", [("Charm", 19), ("Lore", 19)]),
    ],
)
def test_no_part_of_a_purpose_or_of_a_list_of_ranks_becomes_a_skill(typed, checks):
    [section] = read_sections(f"The sage: {typed}; Maximum RP 4")
    assert [(each["skill"], each["dc"]) for each in section["checks"]] == checks


@pytest.mark.parametrize("start", [name for name, point in STARTING_POINTS.items() if point.ending])
def test_a_starting_points_last_discovery_has_words(game, start):
    assert create(game, start)["discoveries"][-1]["body"]
