"""The short forms of ready-made designs, and what any form says of the skills typed into it."""

import html

import pytest

from research.rules.starting_points import STARTING_POINTS
from tests.forms import form_at

ANSWERS = {"project_title": "The seal", "skills": "Lore, Charm", "facts": "He fears salt"}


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
    short, full = form_at(game.gm, "projects/ready/?start=craft"), form_at(game.gm, "projects/new/")
    assert "Each roll costs 25 gp" in short.html
    said = [each.fail(project_title="A sword", goal=101).complaints.partition(": ")[2] for each in (short, full)]
    assert said[0] == said[1] != ""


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
