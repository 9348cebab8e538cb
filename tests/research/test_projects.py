import pytest

from research.queries.project_types import HIDDEN_NUMBERS
from tests.cast import id_of
from yaosc_web.accounts.actions import delete_account


def test_a_new_project_is_an_open_d20_notecard_with_no_limit(game):
    usual = {"method": "notecard", "die": 20, "limit": "none", "cost": 1, "draft": False, "status": "open"}
    usual |= {"insight": 0, "crossed": [], "successes": 0, "progress": 0, "discoveries": [], "roadblocks": []}
    assert game.gm.post("projects/", title="The Codex", goal=13).items() >= usual.items()


@pytest.mark.parametrize(
    "settings",
    [
        {"goal": 0},
        {"goal": 101},
        {"die": 1},
        {"die": 101},
        {"method": "luck"},
        {"limit": "some"},
        {"cost": -1},
        {"head_start": 21},
        {"crossed": [21]},
        {"crossed": [3, 3]},
        {"pace": 0},
        {"par_skill": 0},
        {"title": " "},
    ],
)
def test_a_setting_out_of_range_is_named(game, settings):
    assert game.gm.post("projects/", 400, **{"title": "The Codex", **settings}).keys() == settings.keys()
    assert game.gm.list("projects/") == []


def test_a_setting_that_the_method_does_not_use_is_accepted_and_ignored(game):
    project = game.project(method="tally", die=4, crossed=[9], team_only=True, dc=99, limit_base=0)
    game.roll(project, game.character(), 4)
    assert (game.gm.get(project)["insight"], game.gm.get(project)["crossed"]) == (1, [])


def test_a_head_start_crosses_off_that_many_different_numbers_at_random(game):
    cards = [game.gm.get(game.project(die=100, head_start=30)) for _ in range(2)]
    assert [(card["insight"], len(set(card["crossed"]) & set(range(1, 101)))) for card in cards] == [(30, 30)] * 2
    assert cards[0]["crossed"] != cards[1]["crossed"]


def test_the_status_is_the_first_that_applies(game):
    project = game.project(goal=1, draft=True, deadline=0, paused=True, prerequisites=[id_of(game.project())])
    game.gm.post("advance/", amount=1)
    game.gm.post(f"{project}adjust/", successes=1)
    assert game.gm.get(project)["status"] == "draft"
    assert game.gm.patch(project, draft=False)["status"] == "complete"
    game.gm.patch(project, goal=5)
    game.gm.post(f"{project}roadblocks/", title="Wall")
    changes = ({}, {"deadline": None}, {"paused": False}, {"prerequisites": []})
    assert [game.gm.patch(project, **each)["status"] for each in changes] == ["expired", "paused", "locked", "blocked"]


def test_an_archived_project_is_paused_until_brought_back(game):
    project = game.project(archived=True)
    assert game.gm.refused(f"{project}attempts/", character=game.character()) == "not_open"
    assert game.gm.patch(project, archived=False)["status"] == "open"


@pytest.mark.parametrize("secret", [{"draft": True}, {"private": True}])
def test_players_know_nothing_of_a_project_that_is_taken_out_of_sight(game, secret):
    ilse, project = game.character(game.anna), game.project()
    entry = game.roll(project, ilse, 1)
    game.gm.patch(project, **secret)
    assert game.anna.list("projects/") == game.anna.list("log/", kind="attempt") == []
    for path in (project, f"{project}notes/", f"log/{entry['id']}/"):
        game.anna.get(path, 404)
    game.anna.post(f"{project}attempts/", 404, character=ilse)


def test_a_private_project_is_known_to_its_participants_players(game):
    ilse, odo = game.character(game.anna), game.character(game.bert)
    project = game.project(participants=[ilse])
    assert game.bert.refused(f"{project}attempts/", character=odo) == "not_participant"
    game.gm.patch(project, private=True)
    game.anna.post(f"{project}attempts/", character=ilse)
    assert [len(each.list("log/", kind="attempt")) for each in (game.anna, game.bert)] == [1, 0]
    game.bert.get(project, 404)


def test_hidden_numbers_are_left_out_and_notes_and_successes_always_are(game):
    project = game.project(method="two_dc", gm_notes="A forgery")
    whole = game.gm.get(project).keys()
    assert whole - game.anna.get(project).keys() == {"gm_notes", "successes", "complication"}
    game.gm.patch(project, hide_numbers=True)
    assert whole - game.anna.get(project).keys() == {
        "gm_notes",
        "successes",
        "complication",
        "in_effect",
        "outcomes",
        *HIDDEN_NUMBERS,
    }


def test_a_change_applies_from_the_next_roll_and_past_rolls_keep_their_numbers(game):
    project, ilse = game.project(method="falling_dc", dc=15, goal=5), game.character()
    passed = game.roll(project, ilse, 15)
    assert game.gm.patch(project, dc=30, goal=9)["successes"] == 1
    assert game.roll(project, ilse, 15)["gained"] == {"successes": 0, "insight": 0}
    assert game.anna.get(f"log/{passed['id']}/")["summary"] == passed["summary"]


@pytest.mark.parametrize("shape", [{"method": "tally"}, {"die": 12}, {"head_start": 2}, {"crossed": [2, 3]}])
def test_the_shape_is_fixed_while_a_roll_stands(game, shape):
    project = game.project()
    roll = game.roll(project, game.character(), 1)
    assert game.gm.patch(project, 400, title="Renamed", **shape).keys() == shape.keys()
    assert game.gm.get(project)["title"] == "The Codex"
    game.void(roll)
    changed = game.gm.patch(project, **shape)
    assert changed.items() >= shape.items()
    assert changed["insight"] == len(changed["crossed"]) == (0 if {"method", "die"} & set(shape) else 2)


@pytest.mark.parametrize("start", [{"head_start": 3}, {"crossed": [4, 9]}])
def test_sending_back_what_was_read_changes_nothing(game, start):
    project = game.project(**start)
    game.roll(project, game.character(), 1)
    read = game.gm.get(project)
    assert game.gm.patch(project, **read) == read


def test_a_smaller_die_keeps_adjusted_insight_as_far_as_it_fits(game):
    project = game.project(head_start=2)
    game.gm.post(f"{project}adjust/", insight=8)
    assert game.gm.patch(project, head_start=1)["insight"] == 9
    assert game.gm.patch(project, die=4)["crossed"] == [1, 2, 3, 4]


def test_progress_never_passes_a_lowered_goal_and_comes_back_when_it_is_raised(game):
    project = game.project(goal=5)
    game.gm.post(f"{project}adjust/", successes=4)
    assert [game.gm.patch(project, goal=goal)["progress"] for goal in (2, 9)] == [2, 4]


def test_adjusting_a_card_crosses_off_and_restores_numbers(game):
    project = game.project(crossed=[4, 9])
    game.gm.post(f"{project}adjust/", insight=3, note="The cipher key")
    five = set(game.gm.get(project)["crossed"])
    game.gm.post(f"{project}adjust/", insight=-4)
    [left] = game.gm.get(project)["crossed"]
    assert (len(five), five >= {4, 9, left}) == (5, True)


@pytest.mark.parametrize("change", [{"insight": -2}, {"insight": 6}, {"successes": -1}, {"insight": 0}])
def test_an_adjustment_stays_between_0_and_the_die(game, change):
    project = game.project(method="tally", die=6, head_start=1)
    assert game.gm.post(f"{project}adjust/", 400, **change).keys() == change.keys()
    game.anna.post(f"{project}adjust/", 403, insight=1)
    game.gm.post(f"{project}adjust/", insight=5)


def test_a_duplicate_is_a_draft_with_the_story_and_none_of_the_play(game):
    project = game.project(goal=5, crossed=[4], dc=12, gm_notes="A forgery")
    game.gm.post(f"{project}discoveries/", at=1, title="Map", body="North")
    wall = game.gm.post(f"{project}roadblocks/", at=2, title="Wall")["id"]
    game.gm.post(f"{project}roadblocks/{wall}/clear/")
    for face in (4, 5):
        game.roll(project, game.character(), face)
    copy = game.gm.post(f"{project}duplicate/")
    expected = {"status": "draft", "goal": 5, "dc": 12, "gm_notes": "A forgery", "crossed": [4], "successes": 0}
    assert copy.items() >= expected.items()
    assert (copy["discoveries"][0]["body"], copy["roadblocks"][0]["cleared"]) == ("North", False)


def test_a_private_project_stays_out_of_sight_when_copied_to_another_campaign(game):
    project = game.project(private=True, participants=[game.character()], prerequisites=[id_of(game.project())])
    copy = game.gm.post(f"{project}duplicate/", campaign=game.gm.post("/api/v1/campaigns/", name="Other")["id"])
    assert (copy["private"], copy["participants"]) == (True, [])
    [prerequisite] = copy["prerequisites"]
    game.gm.get(f"projects/{prerequisite}/", 404)


def test_splitting_locks_a_project_behind_parts_with_its_terms_and_secrecy(game):
    project = game.project(method="two_dc", dc=22, private=True, participants=[game.character(game.anna)])
    whole = game.gm.post(f"{project}split/", titles=["Ink", "Paper"], goal=2)
    parts = [game.anna.get(f"projects/{pk}/") for pk in whole["prerequisites"]]
    assert [(each["title"], each["goal"], each["dc"]) for each in parts] == [("Ink", 2, 22), ("Paper", 2, 22)]
    assert (whole["status"], game.bert.list("projects/")) == ("locked", [])


def test_anyone_who_knows_of_a_project_leaves_notes_and_only_the_author_or_a_gm_deletes_one(game):
    notes = f"{game.project()}notes/"
    first, second = (game.anna.post(notes, body=body)["id"] for body in ("Rope?", "Yes"))
    assert [(each["author"], each["body"]) for each in game.bert.list(notes)] == [("anna", "Rope?"), ("anna", "Yes")]
    game.bert.delete(f"{notes}{first}/", 403)
    game.anna.delete(f"{notes}{first}/")
    game.gm.delete(f"{notes}{second}/")
    assert game.bert.list(notes) == []


def test_a_note_outlives_its_authors_account_and_their_name_does_not(game):
    notes = f"{game.project()}notes/"
    game.anna.post(notes, body="Rope?")
    delete_account(user=game.anna.user)
    assert [(each["author"], each["body"]) for each in game.bert.list(notes)] == [("A former member", "Rope?")]


def test_opening_a_draft_opens_the_drafts_that_it_waits_for_and_no_other_change_does(game):
    first, shelved = game.project(draft=True), game.project(draft=True, archived=True)
    second = game.project(draft=True, prerequisites=[id_of(first)])
    whole = game.project(draft=True, prerequisites=[id_of(second), id_of(shelved)])
    opened = game.project(prerequisites=[id_of(second)])
    game.gm.patch(whole, goal=5), game.gm.patch(opened, draft=False)
    assert [each["id"] for each in game.anna.list("projects/")] == [id_of(opened)]
    game.gm.patch(whole, draft=False)
    assert [game.gm.get(each)["draft"] for each in (whole, second, first, shelved)] == [False, False, False, True]


def test_the_log_tells_gms_of_each_change_of_fee(game):
    project = game.project()
    for fee, told in [("5 gp", "Fee set to 5 gp."), ("7 gp", "Fee 5 gp → 7 gp."), ("", "Fee 7 gp → unset.")]:
        game.gm.patch(project, fee=fee)
        assert game.gm.list("log/")[0]["summary"].endswith(told)
    assert not [entry for entry in game.anna.list("log/") if "Fee" in entry["summary"]]
