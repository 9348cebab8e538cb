"""No page offers a roll that nobody could make, and the GM hears of it in time."""

import pytest

from tests.cast import id_of
from tests.forms import form_at
from tests.markup import words
from tests.research.outcome_tables import rows, table

USED_UP = "Every approach has given all that it can."


def html(person, path=""):
    return person.browser().get(person.page(path)).text


def dry_library(game, goal=5):
    project = table(game, rows((None, 1)), goal=goal, approaches=[{"name": "Stacks", "most": 1}])
    ilse = game.character(game.anna)
    assert f'{project}attempt/"' in html(game.gm)
    form = form_at(game.anna, f"{project}attempt/")
    game.gm.post(f"{project}attempts/", character=ilse, approach="Stacks")
    return project, ilse, form


def test_with_every_approach_used_up_the_gm_has_words_in_place_of_a_button(game):
    project, _, _ = dry_library(game)
    assert all(f'{project}attempt/"' not in html(game.gm, path) for path in ("", project))
    assert f"{USED_UP} Add another" in words(html(game.gm))


def test_with_every_approach_used_up_each_form_says_so(game):
    project, ilse, stale = dry_library(game)
    for person, remedy in ((game.gm, "Add another"), (game.anna, "Ask the GM")):
        for path in (f"{project}attempt/", f"characters/{ilse}/keep-at/?project={id_of(project)}"):
            page = html(person, path)
            assert f"{USED_UP} {remedy}" in words(page)
            assert 'name="next"' not in page
    assert USED_UP in stale.fail(409).complaints
    assert USED_UP in stale.fail(409, times=3).complaints


@pytest.mark.parametrize("named", [{}, {"approach": "Stacks"}, {"approach": "Attic"}])
def test_with_every_approach_used_up_the_api_asks_for_none(game, named):
    project, ilse, _ = dry_library(game)
    for person in (game.gm, game.anna):
        assert person.refused(f"{project}attempts/", character=ilse, **named) == "used_up"
        assert person.refused(f"{project}attempts/run/", character=ilse, times=2, **named) == "used_up"
        assert person.refused(f"characters/{ilse}/keep-at/", project=id_of(project), **named) == "used_up"


def test_a_library_finished_by_its_last_step_is_complete_and_not_used_up(game):
    project, _, _ = dry_library(game, goal=1)
    assert "This project is complete." in html(game.gm, f"{project}attempt/")
    assert "Every approach" not in html(game.gm, "?show=all")


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"minimum_skill": 5}, "Nobody who may try knows enough yet."),
        ({"limit": "skill", "limit_base": 0}, "Nobody who could work on it has an attempt left."),
        ({"method": "percentile", "team_only": True}, "A team roll takes two or more"),
    ],
)
def test_the_dashboard_offers_a_roll_only_once_someone_could_make_it(game, settings, said):
    project = game.project(skills=["Lore"], **settings)
    game.character(Lore=0)
    links = (f"{project}attempt/", f"{project}team-roll/")
    assert said in html(game.gm)
    assert not any(link in html(game.gm) for link in links)
    game.character(name="A sage", npc=True, Lore=9)
    assert said not in html(game.gm)
    assert any(link in html(game.gm) for link in links)


def test_the_dashboard_does_not_offer_to_adjust_a_template(game):
    project = game.project(template=True)
    assert f"{project}tune/" in html(game.gm)
    assert f"{project}adjust/" not in html(game.gm)


def test_the_gm_is_told_as_soon_as_the_approaches_have_too_little_left(game):
    project = table(game, rows((None, 2)), goal=6, approaches=[{"name": "Stacks", "most": 6}])
    game.gm.post(f"{project}attempts/", character=game.character(), approach="Stacks")
    assert "can give only" not in html(game.gm)
    game.gm.patch(project, goal=7)
    assert "needs 5 more sections, and its approaches can give only 4" in html(game.gm)
    game.gm.post(f"{project}roadblocks/", at=2, title="A lock")
    assert "can give only 4" in html(game.gm)
    game.gm.patch(project, endless=True)
    assert "can give only" not in html(game.gm)
