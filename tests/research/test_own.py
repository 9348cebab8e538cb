"""Templates, projects of one's own, activities, and what a GM is told of."""

import re

import pytest
from django.db import transaction

from campaigns.models import Entry
from research.models import Project
from research.rules.starting_points import STARTING_POINTS
from tests.cast import id_of
from tests.copies import rewind_ids
from tests.forms import form_at
from tests.secrets.plot import NONCES


@pytest.fixture
def ilse(game):
    return game.character(game.anna, intelligence=3, Lore=2)


def start(game, template, character, **more):
    return f"projects/{game.anna.post(f'{template}start/', character=character, **more)['id']}/"


def needs(game):
    return [each for each in game.gm.list("needs/") if "reminder" in each]


def test_nobody_works_on_a_template(game, ilse):
    template = game.project(template=True)
    assert game.anna.get(template)["status"] == "template"
    assert game.anna.refused(f"{template}attempts/", character=ilse) == "not_open"
    assert game.anna.refused(f"characters/{ilse}/keep-at/", project=id_of(template)) == "not_open"


def test_a_copy_is_open_to_its_character_alone_and_keeps_its_story_secret(game, ilse):
    template = game.project(template=True, goal=10, less_intelligence=True)
    game.gm.post(f"{template}discoveries/", at=9, title="Late")
    game.gm.post(f"{template}roadblocks/", at=8, title="Stuck")
    copy = game.anna.post(f"{template}start/", character=ilse, title="Mine")
    wanted = {"title": "Mine", "status": "open", "started_by": ilse, "participants": [ilse], "goal": 7}
    assert copy | wanted | {"discoveries": [], "roadblocks": []} == copy
    whole = game.gm.get(f"projects/{copy['id']}/")
    assert (whole["discoveries"][0]["at"], whole["roadblocks"][0]["at"]) == (7, 6)


@pytest.mark.parametrize(
    ("intelligence", "discoveries", "roadblocks"),
    [(0, [2, 8, 10], [1, 9]), (3, [2, 6, 7], [1, 6]), (7, [2, 2, 3], [1, 2]), (8, [1, 1, 2], [0, 1])],
)
def test_a_shorter_copy_keeps_its_story_in_order(game, intelligence, discoveries, roadblocks):
    template = game.project(template=True, goal=10, less_intelligence=True)
    for part, steps in (("discoveries", (2, 8, 10)), ("roadblocks", (1, 9))):
        for at in steps:
            game.gm.post(f"{template}{part}/", at=at, title=str(at))
    copy = game.gm.get(start(game, template, game.character(game.anna, intelligence=intelligence)))
    assert [(each["title"], each["at"]) for each in copy["discoveries"]] == [
        *zip(["2", "8", "10"], discoveries, strict=True)
    ]
    assert [each["at"] for each in copy["roadblocks"]] == roadblocks


def test_a_duplicate_keeps_in_order_the_story_that_a_lowered_goal_left_past_it(game):
    project = game.project(goal=10)
    game.gm.post(f"{project}discoveries/", at=8, title="A map")
    game.gm.post(f"{project}roadblocks/", at=9, title="The door on the map")
    game.gm.patch(project, goal=5)
    copy = game.gm.post(f"{project}duplicate/")
    assert (copy["discoveries"][0]["at"], copy["roadblocks"][0]["at"]) == (4, 4)


@pytest.mark.parametrize(("intelligence", "goal"), [(-2, 10), (0, 10), (9, 1), (30, 1)])
def test_intelligence_never_lengthens_a_copy_or_takes_it_below_one(game, intelligence, goal):
    uli = game.character(game.anna, intelligence=intelligence)
    assert game.anna.get(start(game, game.project(template=True, goal=10, less_intelligence=True), uli))["goal"] == goal


def test_a_template_limits_who_may_start_it(game, ilse):
    odo = game.character(game.bert, "Odo")
    for settings, code in [
        ({"participants": [odo]}, "not_participant"),
        ({"skills": ["Lore"], "minimum_skill": 3}, "below_minimum"),
        ({"paused": True}, "not_open"),
        ({"prerequisites": [id_of(game.project())]}, "not_open"),
    ]:
        assert game.anna.refused(f"{game.project(template=True, **settings)}start/", character=ilse) == code
    game.anna.post(f"{game.project(template=True, draft=True)}start/", 404, character=ilse)
    game.anna.post(f"{game.project(template=True)}start/", 403, character=odo)
    game.anna.post(f"{game.project()}start/", 400, character=ilse)


def test_a_character_has_twenty_unfinished_until_one_is_given_up(game, ilse):
    template = game.project(template=True)
    *_, last = (start(game, template, ilse) for _ in range(20))
    game.anna.post(f"{template}start/", 400, character=ilse)
    game.bert.post(f"{last}give-up/", 403)
    game.anna.post(f"{last}give-up/")
    assert game.anna.refused(f"{last}give-up/") == "not_open"
    start(game, template, ilse)


def test_going_back_to_the_forms_of_a_project_that_was_given_up_offers_no_button(game, ilse):
    own = start(game, game.project(template=True), ilse)
    game.anna.post(f"{own}give-up/")
    work, give_up = (game.anna.browser().get(game.anna.page(own + form)).text for form in ("attempt/", "give-up/"))
    assert "This project is archived." in work
    assert 'name="times"' not in work
    assert "This project is over already." in give_up
    assert "Give it up" not in give_up


@pytest.mark.parametrize(
    ("settings", "offered"), [({}, ["adjust/", "split/"]), ({"endless": True}, ["adjust/"]), ({"template": True}, [])]
)
def test_a_menu_offers_only_what_that_kind_of_project_can_do(game, settings, offered):
    url = game.gm.page(game.project(**settings))
    page = game.gm.browser().get(url).text
    assert [each for each in ("adjust/", "split/") if url + each in page] == offered


def test_giving_up_ends_standing_work_and_both_it_and_starting_can_be_undone(game, ilse):
    own = start(game, game.project(template=True), ilse)
    game.anna.post(f"characters/{ilse}/keep-at/", project=id_of(own))
    entry = game.anna.post(f"{own}give-up/")
    assert game.anna.get(own)["archived"]
    assert game.sheet(ilse)["work"] is None
    game.void(entry)
    assert not game.anna.get(own)["archived"]
    assert game.sheet(ilse)["work"]
    game.void(game.gm.list("log/", kind="start")[0])
    assert game.anna.get(own)["archived"]


def test_deleting_a_character_leaves_their_project_as_a_draft(game, ilse):
    own = start(game, game.project(template=True), ilse)
    game.gm.delete(f"characters/{ilse}/")
    assert (game.gm.get(own)["status"], game.gm.get(own)["started_by"]) == ("draft", None)


def test_an_endless_project_has_no_goal_and_never_runs_out_of_range(game, ilse):
    project = game.project(method="table", goal=1, endless=True, outcomes=[{"steps": 100}])
    game.gm.post(f"{project}adjust/", successes=9_950)
    entries = [game.roll(project, ilse, 1) for _ in range(2)]
    view = game.anna.get(project)
    assert (view["status"], view["progress"], "goal" in view) == ("open", 10_000, False)
    assert "On to section 10000." in entries[0]["summary"]
    for page in ("?sort=most", "table/", "projects/", project, f"{project}print/", f"{project}odds/"):
        assert game.gm.browser().get(game.gm.page(page)).status_code == 200


def test_like_rows_for_the_gm_are_one_need_until_dealt_with_or_undone(game, ilse):
    project = game.project(method="table", outcomes=[{}, {"from": 10, "text": "An enemy.", "tell_gm": True}])
    for face in (1, 15, 15):
        game.roll(project, ilse, face)
    [need] = needs(game)
    assert need["text"] == "Ilse's roll on “The Codex” needs you (twice): An enemy"
    unseen = game.roll(project, ilse, 15)
    game.gm.delete(f"reminders/{need['reminder']}/")
    assert len(needs(game)) == 1
    game.void(unseen)
    assert needs(game) == []


def test_nothing_that_a_player_gets_depends_on_a_complication(game, ilse):
    project, seen = game.project(method="steady"), []
    for chance in (0, 100):
        with transaction.atomic():
            rewind_ids()
            Project.objects.update(complication=chance)
            reply = game.anna.post(f"{project}attempts/", character=ilse)
            assert len(needs(game)) == bool(chance)
            Entry.objects.update(created="2026-01-01T00:00Z")
            read = [game.anna.get(path) for path in ("", "log/", project, "recap/", "news/")]
            pages = [NONCES.sub(b"", game.anna.browser().get(game.anna.page(each)).content) for each in ("", project)]
            seen.append((reply | {"created": None}, read, pages))
            transaction.set_rollback(True)
    assert seen[0] == seen[1]


def test_personal_projects_do_not_swamp_the_shared_pages(game):
    template = game.project(title="Learn Elvish", template=True, method="steady", goal=1)
    for number in range(6):
        character = game.character(game.anna, f"Hero {number}")
        game.roll(start(game, template, character), character)
        start(game, template, character)
    dashboard, research, screen = (game.gm.browser().get(game.gm.page(each)) for each in ("", "projects/", "table/"))
    assert len(dashboard.context["projects"]) == 1
    assert len(dashboard.context["own_projects"]) == len(dashboard.context["personal_needs"]) == 6
    assert research.context["under_way"] == research.context["complete"] == screen.context["projects"] == []


def test_a_request_becomes_the_askers_own_project_and_is_answered_with_it(game, ilse):
    request = game.anna.post("requests/", character=ilse, text="A spell of my own")["id"]
    gm, page = game.gm.browser(), game.gm.page(f"requests/{request}/project/")
    form = {**gm.get(page).context["form"].initial, "method": "steady", "goal": 3, "heading": "A spell", "cost": 1}
    assert [gm.post(page, form).status_code for _ in range(2)] == [302, 409]
    [project] = game.anna.list("projects/")
    assert (project["title"], project["started_by"]) == ("A spell", ilse)
    assert game.anna.get(f"requests/{request}/")["project"] == project["id"]


def test_a_starting_point_asks_at_most_three_things_and_takes_braces_as_text(game):
    assert max(len(point.asks) for point in STARTING_POINTS.values()) == 3
    game.gm.browser().post(game.gm.page("projects/ready/?start=language"), {"skills": "{fee} {0", "fee": ""})
    assert game.gm.list("projects/")[0]["title"] == "Learn {fee} {0"


@pytest.mark.parametrize(("face", "passed"), [(11, False), (12, True)])
def test_a_check_with_a_dc_adds_the_score_and_the_form_remembers_its_kind(game, ilse, face, passed):
    def kind_offered():
        return game.anna.browser().get(game.anna.page("check/")).context["form"].initial["kind"]

    assert kind_offered() == "under"
    entry = game.gm.post("checks/", character=ilse, skill="Lore", dc=15, modifier=1, dice=[face])
    assert (entry["passed"], entry["dice"]) == (passed, [{"sides": 20, "face": face}])
    assert f"{face} + 3 = {face + 3} against DC 15" in entry["summary"]
    assert kind_offered() == "dc"


@pytest.mark.parametrize("never_complete", ["template", "endless"])
def test_nothing_waits_for_a_project_that_is_never_complete(game, never_complete):
    first, later = game.project(**{never_complete: True}), game.project()
    assert "never complete" in game.gm.patch(later, expect=400, prerequisites=[id_of(first)])["prerequisites"][0]
    game.project(prerequisites=[id_of(later)])
    assert "waits for this one" in game.gm.patch(later, expect=400, **{never_complete: True})[never_complete][0]


@pytest.mark.parametrize(("steps", "others_go"), [(0, False), (1, True)])
def test_undoing_a_roll_on_an_activity_takes_others_rolls_only_if_it_moved_steps(game, ilse, steps, others_go):
    wages = game.project(method="table", endless=True, outcomes=[{"steps": steps, "gives": [{"tab": "7 gp"}]}])
    odo = game.character(game.bert, "Odo")
    rolls = [game.roll(wages, each, 5) for each in (ilse, odo, ilse)]
    game.void(rolls[0], cascade=True)
    assert [bool(game.gm.get(f"log/{each['id']}/")["voided"]) for each in rolls] == [True, others_go, True]
    assert [bool(game.sheet(each)["tab"]) for each in (ilse, odo)] == [False, not others_go]


def test_the_last_lesson_of_a_training_names_its_subject(game):
    form_at(game.gm, "projects/ready/?start=language").save(skills="Elvish")
    [template] = game.gm.list("projects/")
    [ending] = game.gm.list(f"projects/{template['id']}/discoveries/")
    assert ending["title"] == "The last lesson in Elvish"


def test_copies_of_one_template_are_told_apart_in_lists_and_headlines(game, ilse):
    template = game.project(title="Elvish", method="steady", goal=1, template=True)
    for each in (ilse, game.character(game.anna, "Odo")):
        copy = game.anna.post(f"{template}start/", character=each)
        game.anna.post(f"projects/{copy['id']}/attempts/", character=each)
    for page in (game.bert.page("log/"), "/"):
        shown = game.bert.browser().get(page).text
        assert ("Elvish (Ilse)" in shown, "Elvish (Odo)" in shown) == (True, True)


def test_a_pile_of_milestones_says_whose_copy_each_is_from(game, ilse):
    template = game.project(method="steady", goal=1, template=True)
    for number in range(7):
        game.gm.post(f"{template}discoveries/", at=1, title=f"Lesson {number}")
    copy = game.anna.post(f"{template}start/", character=ilse)
    game.gm.post(f"projects/{copy['id']}/attempts/", character=ilse)
    assert "Lesson 0 (Ilse)" in game.anna.browser().get(game.anna.page("moments/")).text


def test_an_undos_preview_says_whose_copy_each_figure_is_from(game, ilse):
    template = game.project(title="A vault", method="steady", goal=3, template=True, every=1)
    game.anna.post(f"{template}start/", character=ilse)
    advance = game.gm.post("advance/", amount=1)
    effects = game.gm.browser().get(game.gm.page(f"log/{advance['id']}/void/")).context["extra"]["effects"]
    assert {"A vault (Ilse)", "Ilse · A vault"} <= {each["whose"] for each in effects}


def test_a_roadblock_on_a_personal_project_is_never_folded_away(game, ilse):
    template = game.project(template=True, method="steady", goal=1)
    for _ in range(4):
        game.roll(start(game, template, ilse), ilse)
    game.gm.post(f"{start(game, template, ilse)}roadblocks/", title="No tutor")
    dashboard = game.gm.browser().get(game.gm.page()).context
    assert ([need["kind"] for need in dashboard["needs"]], len(dashboard["personal_needs"])) == (["roadblock"], 4)


def test_see_it_shows_the_gm_the_rolls_that_met_a_complication_and_a_player_nothing(game, ilse):
    project, odo, rolls = game.project(method="steady"), game.character(game.bert, "Odo"), []
    for chance, character in [(100, ilse), (0, ilse), (100, odo), (100, ilse), (0, ilse)]:
        game.gm.patch(project, complication=chance)
        rolls.append(game.roll(project, character)["id"])
    url = re.search(r'href="([^"]*)"\s*>See it', game.gm.browser().get(game.gm.page()).text)[1]
    shown = game.gm.browser().get(url).text
    assert "Ilse ran into a complication twice" in shown
    assert re.findall(r'id="reminded-entry-(\d+)"', shown) == [str(rolls[3]), str(rolls[0])]
    assert "complication" not in game.anna.browser().get(url).text
    game.gm.delete(f"reminders/{url.partition('=')[2]}/")
    for stale in (url, f"{url}x", f"{url}{'9' * 30}"):
        reply = game.gm.browser().get(stale)
        assert (reply.status_code, "reminded" in reply.text) == (200, False)
