"""Discoveries, roadblocks and prerequisites."""

import pytest

from tests.cast import id_of
from tests.forms import form_at


@pytest.fixture
def project(game):
    """A 1 is a success."""
    return game.project(goal=5, crossed=[1])


def add(game, project, kind, at, title="Wall", **more):
    return f"{project}{kind}/{game.gm.post(f'{project}{kind}/', at=at, title=title, **more)['id']}/"


def titles(person, project, kind):
    assert person.get(project)[kind] == person.list(f"{project}{kind}/")
    return [each["title"] for each in person.get(project)[kind]]


def test_discoveries_are_shown_once_progress_reaches_them_and_may_share_a_step(game, project):
    *_, later = (add(game, project, "discoveries", at, title) for at, title in ((1, "Map"), (1, "Key"), (2, "Door")))
    assert titles(game.anna, project, "discoveries") == []
    entry = game.anna.post(f"{project}attempts/run/", character=game.character(game.anna), times=100)["results"][-1]
    assert entry["summary"].endswith("Section 1 of 5. Discovered: “Map” and “Key”.")
    assert titles(game.anna, project, "discoveries") == ["Map", "Key"]
    game.anna.get(later, 404)
    game.anna.patch(later, 404, title="Mine")


@pytest.mark.parametrize(
    ("kind", "at", "status"),
    [
        ("discoveries", 0, 400),
        ("discoveries", 5, 201),
        ("discoveries", 6, 400),
        ("roadblocks", -1, 400),
        ("roadblocks", 0, 201),
        ("roadblocks", 4, 201),
        ("roadblocks", 5, 400),
    ],
)
def test_a_discovery_goes_from_1_to_the_goal_and_a_roadblock_from_0_to_one_short(game, project, kind, at, status):
    assert "at" in game.gm.post(f"{project}{kind}/", status, at=at, title="Here")
    game.anna.post(f"{project}{kind}/", 403, at=at, title="Here")


def test_a_roadblock_is_a_surprise_and_stops_all_attempts_until_cleared(game, project):
    wall, ilse = add(game, project, "roadblocks", 1), game.character()
    game.anna.get(wall, 404)
    assert game.roll(project, ilse, 1)["summary"].endswith("A roadblock stops the work.")
    assert (game.anna.get(project)["status"], titles(game.anna, project, "roadblocks")) == ("blocked", ["Wall"])
    assert game.gm.refused(f"{project}attempts/", character=game.character()) == "not_open"
    game.anna.post(f"{wall}clear/", 403)
    assert game.gm.post(f"{wall}clear/", note="A ladder")["note"] == "A ladder"
    game.gm.post(f"{wall}clear/", 400)
    assert game.anna.get(wall)["cleared"]
    game.roll(project, ilse, 1)


def test_a_new_roadblock_goes_at_the_present_progress_and_never_behind_it(game, project):
    game.gm.post(f"{project}adjust/", successes=2)
    assert "at" in game.gm.post(f"{project}roadblocks/", 400, at=1, title="Wall")
    assert "at" in game.gm.patch(add(game, project, "roadblocks", 4), 400, at=1)
    assert game.gm.post(f"{project}roadblocks/", title="Wall")["at"] == 2
    assert game.anna.get(project)["status"] == "blocked"


def test_players_learn_of_roadblocks_one_at_a_time_unless_announced(game, project):
    first, _ = (add(game, project, "roadblocks", 0, title) for title in ("Gate", "Moat"))
    add(game, project, "roadblocks", 4, "Keep", announced=True)
    assert titles(game.anna, project, "roadblocks") == ["Gate", "Keep"]
    game.gm.post(f"{first}clear/")
    assert titles(game.anna, project, "roadblocks") == ["Gate", "Moat", "Keep"]


def test_a_roadblock_cleared_early_stays_secret_until_reached_and_stops_nothing(game, project):
    game.gm.post(f"{add(game, project, 'roadblocks', 1)}clear/")
    assert titles(game.anna, project, "roadblocks") == game.anna.list("log/") == []
    game.roll(project, game.character(), 1)
    assert (game.anna.get(project)["status"], len(game.anna.list("log/", kind="clear"))) == ("open", 1)


def test_every_earned_die_is_rolled_and_successes_wait_behind_a_roadblock(game):
    project = game.project(method="extra_rolls", goal=3, crossed=[1], dc=10)
    wall = add(game, project, "roadblocks", 1)
    add(game, project, "discoveries", 2, "Map")
    game.roll(project, game.character(), 20, 1, 1, 1, 1)
    waiting = game.gm.get(project)
    assert (waiting["successes"], waiting["progress"], waiting["status"]) == (4, 1, "blocked")
    assert titles(game.anna, project, "discoveries") == []
    assert game.gm.post(f"{wall}clear/")["summary"].endswith("Discovered: “Map”. The project is complete!")
    assert game.anna.get(project)["progress"] == 3


def test_a_run_stops_at_a_roadblock(game):
    project = game.project(die=2, head_start=2)
    add(game, project, "roadblocks", 3)
    assert len(game.gm.post(f"{project}attempts/run/", character=game.character(), times=10)["results"]) == 3


def test_a_discovery_that_is_lost_again_is_secret_again_even_in_the_log(game, project):
    add(game, project, "discoveries", 1, "Map")
    game.roll(project, game.character(), 1)
    game.gm.post(f"{project}adjust/", successes=-1)
    assert "Map" not in str([game.anna.get(project), game.anna.list("log/")])


def test_the_page_asks_before_a_setback_hides_a_discovery_and_only_then(game, project):
    add(game, project, "discoveries", 2, "Map"), add(game, project, "discoveries", 4, "Door")
    game.gm.post(f"{project}adjust/", successes=3)
    form_at(game.gm, f"{project}adjust/").save(successes=-1)
    asked = form_at(game.gm, f"{project}adjust/").send(successes=-1).content.decode()
    assert "hidden until the work gets there again: “Map”." in asked
    assert titles(game.anna, project, "discoveries") == ["Map"]


def test_an_adjustment_tells_the_gm_what_is_held_back_and_players_only_how_far_the_work_moved(game, project):
    add(game, project, "roadblocks", 2)
    game.gm.post(f"{project}adjust/", successes=5)
    page = form_at(game.gm, f"{project}adjust/").html
    assert "They stand at 5, with 3 of them held back by the roadblock." in page
    game.gm.post(f"{project}adjust/", successes=-4)
    back, forward = (each["summary"] for each in game.anna.list("log/", kind="adjust"))
    assert "2 sections forward. Section 2 of 5." in forward
    assert back.endswith("1 section back. Section 1 of 5.")


def test_an_adjustment_tells_the_gm_of_successes_past_the_goal_which_a_setback_takes_first(game, project):
    game.gm.post(f"{project}adjust/", successes=7)
    form = form_at(game.gm, f"{project}adjust/")
    assert "They stand at 7, with 2 of them past the goal. A setback takes from there first." in form.html
    form.save(successes=-2)
    assert game.anna.get(project)["progress"] == 5
    assert "They stand at 5." in form_at(game.gm, f"{project}adjust/").html


@pytest.mark.parametrize("secrecy", [{}, {"private": True}, {"draft": True}])
def test_a_form_says_that_the_table_sees_its_note_only_if_the_table_knows_the_project(game, secrecy):
    project = game.project(**secrecy)
    for path in (f"{project}adjust/", f"{add(game, project, 'roadblocks', 0)}clear/"):
        assert ("The table sees this" in form_at(game.gm, path).html) == (not secrecy)


def test_a_roadblock_can_be_deleted_until_the_log_tells_of_it(game, project):
    game.gm.delete(add(game, project, "roadblocks", 3))
    game.gm.delete(add(game, project, "roadblocks", 0), 400)
    assert len(game.gm.get(project)["roadblocks"]) == 1


def test_a_project_is_locked_until_every_prerequisite_is_complete(game):
    parts = [game.project(goal=1) for _ in range(2)]
    whole, statuses = game.project(prerequisites=[id_of(part) for part in parts]), []
    assert game.gm.refused(f"{whole}attempts/", character=game.character()) == "not_open"
    for part in parts:
        game.gm.post(f"{part}adjust/", successes=1)
        statuses.append(game.anna.get(whole)["status"])
    assert statuses == ["locked", "open"]


def test_a_secret_prerequisite_locks_without_being_named(game):
    seen = game.anna.get(game.project(prerequisites=[id_of(game.project(draft=True))]))
    assert (seen["status"], seen["prerequisites"]) == ("locked", [])


def test_a_loop_of_prerequisites_is_invalid(game):
    first = game.project()
    third = game.project(prerequisites=[id_of(game.project(prerequisites=[id_of(first)]))])
    for closing in (first, third):
        assert "loop" in game.gm.patch(first, 400, prerequisites=[id_of(closing)])["prerequisites"][0]
