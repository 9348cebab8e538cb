"""Approaches and a table's rows on the pages."""

import pytest

from tests.cast import id_of
from tests.forms import Button, form_at
from tests.markup import words
from tests.research.outcome_tables import CAROUSING, rows, table

APPROACHES = [{"name": "Alone", "most": 1}, {"name": "A bribe", "bonus": 5, "fee": "50 gp"}]


def page(person, path=""):
    return words(person.browser().get(person.page(path)).text)


def test_one_tap_chooses_and_rolls_at_the_price_and_chance_on_the_button(game):
    project = table(game, rows((None, 0), (11, 1)), approaches=APPROACHES)
    ilse = game.character(game.anna)
    assert "A bribe 50 gp +5 to the roll 75% chance of progress" in page(game.anna, project)
    Button(game.anna, project, "<b>A bribe").tap()
    stale = Button(game.anna, project, "<b>A bribe")
    game.gm.patch(project, approaches=[APPROACHES[1] | {"fee": "500 gp"}])
    stale.tap(409)
    assert game.researcher(project, ilse)["attempts_used"] == 1
    assert "owes 50 gp" in page(game.anna, f"characters/{ilse}/")


def test_an_approach_that_is_used_up_has_no_button(game):
    project, ilse = table(game, rows((None, 1)), approaches=APPROACHES), game.character(game.anna)
    Button(game.anna, project, "<b>Alone").tap()
    html = game.anna.browser().get(game.anna.page(project)).text
    assert "Alone used up" in words(html)
    assert 'value="Alone"' not in html
    form_at(game.anna, f"{project}attempt/").save(approach="A bribe", times=2)
    assert game.researcher(project, ilse)["attempts_used"] == 3


def test_work_whose_approach_was_removed_offers_only_to_keep_at_another(game):
    project = table(game, rows((None, 1)), approaches=APPROACHES)
    keep_at = f"characters/{game.character(game.anna)}/keep-at/?project={id_of(project)}&approach=Alone"
    form_at(game.anna, keep_at).save()
    assert "Roll for me" in page(game.anna)
    game.gm.patch(project, approaches=APPROACHES[1:])
    assert [each in page(game.anna) for each in ("Roll for me", "Keep at it", "Stop")] == [False, True, True]


def test_the_editor_adds_renames_and_removes_approaches(game):
    project, ilse = table(game, rows((None, 1)), approaches=APPROACHES), game.character()
    game.gm.post(f"{project}attempts/", character=ilse, approach="Alone")
    typed = {"0-name": "By myself", "1-remove": True, "2-name": "Ask", "2-checks-0-skill": "Lore", "2-checks-0-dc": 0}
    form_at(game.gm, f"{project}edit/").save(**{f"approaches-{name}": value for name, value in typed.items()})
    saved = [(each["name"], each["gained"], each["checks"]) for each in game.gm.get(project)["approaches"]]
    assert saved == [("By myself", 1, []), ("Ask", 0, [{"skill": "Lore", "dc": 0}])]


def test_a_faulty_approach_comes_back_as_typed_and_an_untouched_one_overwrites_nothing(game):
    project = table(game, rows((None, 1)), approaches=APPROACHES)
    form = form_at(game.gm, f"{project}edit/")
    again = form.fail(**{"approaches-2-fee": "7 gp"})
    assert "Approach 3: its name" in again.complaints
    assert again.values["approaches-2-fee"] == "7 gp"
    game.gm.patch(project, approaches=APPROACHES[:1])
    form.save(project_title="Renamed")
    assert len(game.gm.get(project)["approaches"]) == 1


def test_the_gm_reads_each_rows_rewards_and_which_tell_them_and_a_player_their_own_chances(game):
    project = table(game, CAROUSING)
    game.character(game.anna, Lore=5), game.character(game.bert, "Bran")
    gms, annas = page(game.gm, f"{project}odds/"), page(game.anna, f"{project}odds/")
    assert "The duke's ring." in gms
    assert "25 gp" in gms
    assert "tells you" in gms
    assert "Ilse's chance" in annas
    assert "75%" in annas
    assert "duke" not in annas
    assert "25 gp" not in annas


def test_shown_rows_are_on_the_page_even_where_the_numbers_are_hidden(game):
    shown = page(game.anna, table(game, CAROUSING, show_rows=True, hide_numbers=True))
    assert "The duke's ring." in shown
    assert "25 gp" in shown
    assert "11 or more" not in shown
    assert "tells you" not in shown


@pytest.mark.parametrize(("lore", "mean"), [(0, "1.3"), (1, "1.7"), (2, "2.1")])
def test_a_clock_that_is_sure_to_move_gives_the_segments_to_be_expected(game, lore, mean):
    # The worse of two dice averages 46/36 segments, one die 10/6, and the better of two 74/36.
    project = table(game, rows((None, 1), (4, 2), (6, 3)), roll="1d6", pool=True, step_name="segment")
    game.character(game.anna, Lore=lore)
    assert f"about {mean} segments a roll" in page(game.anna, "")
    assert "chance of progress" not in page(game.anna, "")
    game.gm.patch(project, hide_numbers=True)
    assert "segments a roll" not in page(game.anna, "")


def test_a_bonus_shows_its_worth_where_a_roll_may_fail(game):
    project = table(game, rows((None, 0), (11, 1), (16, 3)), approaches=[{"name": "Alone"}, APPROACHES[1]])
    game.character(game.anna, Lore=0)
    assert "Alone 50% chance of progress 1 section on average" in page(game.anna, project)


def test_a_bonus_shows_its_worth_where_progress_is_certain(game):
    project = table(game, rows((None, 1), (11, 3)), approaches=[{"name": "Alone"}, APPROACHES[1]])
    game.character(game.anna)
    seen = page(game.anna, project)
    assert "Alone about 2 sections a roll" in seen
    assert "+5 to the roll about 2.5 sections a roll" in seen
    assert "on average" not in seen
    assert "These chances are by the approach" in page(game.anna, f"{project}odds/")


def test_a_project_whose_approaches_bring_every_check_is_asked_for_no_skill_and_shows_no_dc(game):
    stacks = {"name": "Stacks", "checks": [{"skill": "Lore", "dc": 17}]}
    project = game.project(method="table", against_dc=True, approaches=[stacks])
    assert [each in page(game.gm, project) for each in ("No skill applies", "DC 15")] == [False, False]
    game.gm.patch(project, approaches=[stacks, {"name": "Wander"}])
    assert [each in page(game.gm, project) for each in ("No skill applies", "DC 15")] == [True, True]


def test_a_projects_dc_is_shown_and_tuned_only_while_some_roll_uses_it(game):
    stacks = {"name": "The stacks", "checks": [{"skill": "Lore", "dc": 20}]}
    project = table(game, rows((None, 0), (0, 1)), against_dc=True, dc=13, approaches=[stacks, {"name": "Gossip"}])
    assert "DC 13" in page(game.gm)
    assert "dc" in form_at(game.gm, f"{project}tune/").values
    game.gm.patch(project, approaches=[stacks])
    assert "DC 13" not in page(game.gm)
    assert "dc" not in form_at(game.gm, f"{project}tune/").values


def test_the_gm_is_told_once_lost_steps_put_the_goal_out_of_the_approaches_reach(game):
    project = table(game, rows((None, -1), (11, 1)), goal=4, approaches=[{"name": "Alone", "most": 4}])
    ilse = game.character(Lore=0)
    game.gm.post(f"{project}attempts/", character=ilse, approach="Alone", dice=[15])
    assert "can give only" not in page(game.gm)
    game.gm.post(f"{project}attempts/", character=ilse, approach="Alone", dice=[2])
    assert "needs 4 more sections, and its approaches can give only 3" in page(game.gm)


def test_a_players_card_says_how_long_is_left(game):
    table(game, rows((None, 1)), approaches=APPROACHES, deadline=3)
    game.character(game.anna)
    assert "due in 3 days" in page(game.anna)


def test_an_undos_preview_gives_the_steps_that_the_pages_do_and_names_the_project(game):
    project = table(game, rows((None, -1), (11, 2)), title="The archive", goal=4)
    ilse = game.character(Lore=0)
    first, *_ = [game.roll(project, ilse, face) for face in (15, 2, 15, 15)]
    effects = game.gm.browser().get(game.gm.page(f"log/{first['id']}/void/")).context["extra"]["effects"]
    now = {(each["whose"], each["figure"]): each["now"] for each in effects}
    assert now["The archive", "sections gained"] == "4"
    assert now["Ilse · The archive", "attempts used"] == "4"
    assert all(whose and figure != "furthest step" for whose, figure in now)


STACKS = {"name": "Stacks", "checks": [{"skill": "Lore", "dc": 11}, {"skill": "Charm", "dc": 20}], "most": 5}


def library(game, **settings):
    return table(game, rows((None, 0), (0, 1)), against_dc=True, approaches=[STACKS, {"name": "Attic"}], **settings)


def test_several_gives_each_approachs_terms_and_the_new_ones_after_a_change(game):
    project, _ = library(game), game.character(game.anna, Lore=0)
    seen = page(game.anna, f"{project}attempt/")
    assert "Stacks Ilse's Lore 0 or Charm 0 · uses Lore · 50% chance of progress · 5 sections left" in seen
    form = form_at(game.anna, f"{project}attempt/")
    game.gm.patch(project, approaches=[STACKS | {"checks": [{"skill": "Lore", "dc": 16}]}])
    assert "Stacks Ilse's Lore 0 · 25% chance of progress" in words(form.send(approach="Stacks", times=2).text)


def test_several_says_whose_chances_it_gives(game):
    project, plain = library(game), table(game, rows((None, 0), (11, 1)))
    game.character(Lore=0)
    odo = game.character(game.bert, "Odo", Lore=5)
    seen = page(game.gm, f"{project}attempt/?character={odo}")
    assert "The chances are Odo's. Stacks Odo's Lore 5 or Charm 0 · uses Lore · 75% chance of progress" in seen
    assert "For Odo: 75% chance of progress." in page(game.gm, f"{plain}attempt/?character={odo}")


def test_under_hidden_numbers_an_approach_lists_all_its_skills_since_the_best_would_tell_of_dcs(game):
    project, _ = library(game, hide_numbers=True), game.character(game.anna, Lore=0)
    for path in ("", f"{project}attempt/"):
        assert "Stacks Ilse's Lore 0 or Charm 0" in page(game.anna, path)
        assert "chance" not in page(game.anna, path)


def test_nobody_is_offered_to_keep_at_a_project_whose_deadline_has_passed(game):
    project, ilse = library(game, deadline=1), game.character(game.anna)
    game.character(game.bert, "Odo")
    form_at(game.anna, f"characters/{ilse}/keep-at/?project={id_of(project)}&approach=Stacks").save()
    game.gm.post("advance/", amount=2)
    assert "deadline has passed" in page(game.anna)
    for person, path in ((game.anna, ""), (game.anna, project), (game.bert, project)):
        assert "Keep at it" not in page(person, path)
    assert "Roll for me" not in page(game.anna)
    game.gm.patch(project, deadline=9)
    assert [each in page(game.anna) for each in ("Keep at it", "Roll for me")] == [True, True]


def test_dc_and_limits_links_to_where_an_approachs_dcs_are(game):
    project = library(game)
    assert f'href="{game.gm.page(project)}edit/' in game.gm.browser().get(game.gm.page(f"{project}tune/")).text


def test_a_characters_button_on_the_projects_page_says_that_its_time_is_a_cost(game):
    project, _ = library(game, cost=2), game.character(game.anna)
    assert "Ilse Takes 2 days" in page(game.anna, project)


@pytest.mark.parametrize("hidden", [False, True])
def test_a_button_gives_the_characters_own_scores_or_says_that_they_have_none(game, hidden):
    stacks = {"name": "Stacks", "checks": [{"skill": "Arcana", "dc": 27}, {"skill": "Lore", "dc": 13}]}
    vault = {"name": "Vault", "checks": [{"skill": "Arcna"}, {"skill": "Runes"}]}
    project = table(game, rows((None, 0), (0, 1)), against_dc=True, hide_numbers=hidden, approaches=[stacks, vault])
    game.character(game.anna, Arcana=11, Lore=-1)
    seen = page(game.anna, project)
    assert "Stacks Ilse's Arcana 11 or Lore −1" in seen
    assert "Vault Ilse has no Arcna or Runes" in seen
    assert ("uses Lore" in seen) is not hidden
