"""The record is true."""

import pytest

from tests.forms import form_at


@pytest.fixture
def ilse(game):
    return game.character(game.anna)


def add(game, project, kind, at, title="The Wall"):
    return f"{project}{kind}/{game.gm.post(f'{project}{kind}/', at=at, title=title)['id']}/"


def told(person):
    return " ".join(entry["summary"] for entry in person.list("log/"))


def test_a_clearing_rests_on_the_roll_that_reached_the_roadblock(game, ilse):
    project = game.project(method="tally", head_start=5)
    wall = add(game, project, "roadblocks", 1)
    roll = game.roll(project, ilse, 1)
    cleared = game.gm.post(f"{wall}clear/")
    assert game.void(roll, expect=409)["later"] == [cleared["id"]]
    game.void(roll, cascade=True)
    game.roll(project, ilse, 1)
    assert game.gm.get(project)["status"] == "blocked"


def test_a_roadblock_cleared_ahead_of_the_work_rests_on_no_roll(game, ilse):
    project = game.project(method="tally", head_start=5)
    wall, roll = add(game, project, "roadblocks", 9), game.roll(project, ilse, 1)
    game.gm.post(f"{wall}clear/")
    game.void(roll)
    assert game.gm.get(wall)["cleared"]


def test_lowering_a_goal_warns_first_and_is_logged_without_its_secrets(game):
    project = game.project(goal=10)
    add(game, project, "roadblocks", 5), add(game, project, "discoveries", 8, "The Map")
    game.gm.post(f"{project}adjust/", successes=3)
    warned = form_at(game.gm, f"{project}tune/").fail(409, goal=3)
    effects = ("This completes the project.", "Never reached now: “The Wall”.", "never found: “The Map”.")
    assert all(each in warned.complaints for each in effects)
    assert game.gm.get(project)["goal"] == 10
    warned.save()
    assert all(each in told(game.gm) for each in effects)
    assert "The project is complete!" in told(game.anna)
    assert "**Complete!**" in game.anna.get("recap/")["markdown"]
    assert "The Wall" not in told(game.anna)
    assert "The Map" not in told(game.anna)


def test_a_warning_covers_only_what_it_named(game):
    project = game.project(goal=10)
    add(game, project, "discoveries", 8)
    warned = form_at(game.gm, f"{project}tune/").fail(409, goal=3)
    game.gm.post(f"{project}adjust/", successes=3)
    assert "This completes the project." in warned.fail(409).complaints


def test_the_page_that_deletes_a_roadblock_warns_at_once(game):
    project = game.project(goal=3)
    wall = add(game, project, "roadblocks", 1)
    game.gm.post(f"{project}adjust/", successes=3)
    form = form_at(game.gm, f"{wall}delete/")
    assert "This completes the project." in form.complaints
    assert "from 1 to 3" in form.complaints
    form.save()
    assert "The project is complete!" in told(game.anna)


def test_a_roadblock_that_must_stay_says_so_in_place_of_a_delete_button(game):
    wall = add(game, game.project(), "roadblocks", 0)
    page = game.gm.browser().get(game.gm.page(f"{wall}delete/")).text
    assert "Clear it instead." in page
    assert 'class="danger"' not in page


def test_a_gms_deduction_is_not_the_players_spending(game, ilse):
    odo = game.character(game.bert, "Odo", downtime=2)
    assert game.gm.post("downtime/", characters=[ilse], amount=-3)["summary"] == "gm took 3 days of downtime from Ilse."
    short = game.gm.post("downtime/", 409, characters=[ilse, odo], amount=-3)["detail"]
    assert short == "Odo has only 2 days, so nothing was taken from anyone."
    form_at(game.gm, "spend/").save(character=ilse, amount=4)
    assert game.anna.list("log/")[0]["summary"] == "Ilse spent 4 days of downtime."


@pytest.mark.parametrize(
    "settings",
    [{"cost": 2000}, {"paused": True}, {"deadline": 0}, {"limit": "fixed", "limit_base": 0}, "retired", "pending"],
)
def test_a_gm_is_never_sent_to_the_gm(game, ilse, settings):
    project = game.project(**settings if isinstance(settings, dict) else {})
    game.gm.post("advance/", amount=1)
    if isinstance(settings, str):
        game.gm.patch(f"characters/{ilse}/", state=settings)
    assert "GM" in game.anna.post(f"{project}attempts/", 409, character=ilse)["detail"]
    assert "GM" not in game.gm.post(f"{project}attempts/", 409, character=ilse)["detail"]
    assert "the gm" not in game.gm.browser().get(game.gm.page(project)).text.lower()


def test_an_extra_attempt_is_one_more_to_use_however_far_the_limit_fell(game, ilse):
    project = game.project(limit="fixed", limit_base=3)
    for face in (1, 2, 3):
        game.roll(project, ilse, face)
    game.gm.patch(project, limit_base=1)
    gift = game.gm.post(f"{project}extra-attempts/", character=ilse, amount=1)
    assert "gained 1 extra attempt" in gift["summary"]
    assert game.researcher(project, ilse)["attempts_left"] == 1
    game.void(gift)
    assert game.researcher(project, ilse)["extra_attempts"] == 0


@pytest.mark.parametrize("bar", [{"minimum_skill": 5}, {"limit": "skill", "limit_base": 0}])
def test_help_goes_only_to_someone_who_may_roll(game, ilse, bar):
    odo, project = game.character(game.bert, "Odo", Lore=50), game.project(method="percentile", skills=["Lore"], **bar)
    assert "helping" in game.bert.post(f"{project}help/", 400, character=odo, helping=ilse)
    assert game.sheet(odo)["downtime"] == 1000


def test_a_guessed_secret_skill_comes_back_as_it_was_typed(game, ilse):
    text = game.text(skills=["NecroMancy"], hidden=True)
    assert "of necromancy" in game.anna.post("checks/", character=ilse, skill="necromancy")["summary"]
    [line] = game.anna.patch(f"characters/{ilse}/", skills=[{"name": "NECROMANCY", "score": 1}])["skills"]
    assert (line["name"], game.gm.get(text)["skills"]) == ("NECROMANCY", ["NecroMancy"])
    assert "NecroMancy" not in told(game.anna)


def test_a_free_check_fixes_nobodys_spelling(game, ilse):
    game.anna.post("checks/", character=ilse, skill="aRCANA")
    assert game.anna.get(game.text(skills=["Arcana"]))["skills"] == ["Arcana"]


def test_a_journal_dates_a_point_without_the_time_that_was_undone(game):
    ilse, text = game.character(game.anna, Lore=1), game.text()
    slip = game.gm.post("advance/", amount=70)
    game.gm.post(f"{text}study/", character=ilse, dice=[1])
    game.void(slip)
    game.gm.post("advance/", amount=100)
    game.gm.post(f"{text}study/", character=ilse, dice=[1])
    [lore] = game.anna.get(f"characters/{ilse}/journal/")["skills"]
    assert [step["today"] for step in lore["steps"]] == [0, 100]
