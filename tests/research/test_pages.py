"""Each of the app's forms, used without JavaScript, does what it says."""

import pytest

from research.rules.methods import METHODS
from research.rules.methods.extra_rolls import SIZES
from research.views.starts import STARTS
from tests.forms import form_at


@pytest.fixture
def ilse(game):
    return game.character(game.anna, Lore=100)


def test_every_starting_point_makes_a_playable_project_from_a_title_alone(game, ilse):
    starts = {f"start={name}": start["settings"]["method"] for name, start in STARTS.items()}
    starts |= {f"start={name}": name for name in METHODS} | {f"size={size}": "extra_rolls" for size in SIZES}
    for query, method in starts.items():
        project = form_at(game.gm, f"projects/new/?{query}").save(project_title=query).url.removeprefix(game.gm.page())
        assert game.anna.get(project).items() >= {"title": query, "method": method, "status": "open"}.items()
        game.anna.post(f"{project}attempts/", character=ilse)


def test_an_attempt_sent_twice_rolls_once_and_a_fresh_form_rolls_again(game, ilse):
    project = game.project()
    form = form_at(game.anna, f"{project}attempt/")
    form.save()
    form.save()
    assert game.researcher(project, ilse)["attempts_used"] == 1
    form_at(game.anna, f"{project}attempt/").save(times=3)
    assert game.researcher(project, ilse)["attempts_used"] == 4


def test_a_refused_attempt_says_why_on_the_form(game, ilse):
    form = form_at(game.anna, f"{game.project(paused=True)}attempt/")
    assert form.fail(409).complaints == "This project is paused. The GM can resume it."


def test_players_help_volunteer_and_roll_as_a_team(game, ilse):
    odo, project = game.character(game.bert, "Odo", Lore=100), game.project(method="percentile", skills=["Lore"])
    form_at(game.anna, f"{project}help/").save(helping=odo)
    assert game.researcher(project, odo)["help"] == 1
    for player in (game.bert, game.anna):
        form_at(player, f"{project}volunteer/").save()
    form_at(game.anna, f"{project}team-roll/").save()
    form_at(game.gm, f"{project}team-roll/").save(characters=[ilse, odo], dice="1, 2 20")
    assert [entry["characters"] for entry in game.gm.list("log/", kind="team_roll")] == [[ilse, odo], [odo, ilse]]


def test_a_gm_tunes_adjusts_and_gives_attempts(game, ilse):
    project = game.project(method="falling_dc")
    form_at(game.gm, f"{project}tune/").save(dc=18, limit="fixed", limit_base=2)
    form_at(game.gm, f"{project}adjust/").save(insight=3, successes=1)
    form_at(game.gm, f"{project}extra-attempts/").save()
    assert game.gm.get(project).items() >= {"dc": 18, "insight": 3, "successes": 1}.items()
    assert game.researcher(project, ilse)["attempts_left"] == 7


def test_a_project_is_published_paused_archived_split_and_duplicated(game):
    project = game.project(draft=True)
    for switch, status in (
        ("publish", "open"),
        ("pause", "paused"),
        ("resume", "open"),
        ("archive", "paused"),
        ("restore", "open"),
    ):
        form_at(game.gm, f"{project}switch/").save(switch=switch)
        assert game.gm.get(project)["status"] == status
    form_at(game.gm, f"{project}split/").save(titles="Ink\r\n\r\n Paper ")
    form_at(game.gm, f"{project}duplicate/").save()
    assert [each["title"] for each in game.gm.list("projects/")] == ["The Codex", "Ink", "Paper", "The Codex (copy)"]


@pytest.mark.parametrize("kind", ["discoveries", "roadblocks"])
def test_a_discovery_or_roadblock_is_added_edited_and_deleted(game, kind):
    project = game.project()
    form_at(game.gm, f"{project}{kind}/new/").save(heading="Map", at=3, body="North\r\nthen east")
    [made] = game.gm.list(f"{project}{kind}/")
    path = f"{project}{kind}/{made['id']}/"
    form_at(game.gm, f"{path}edit/").save(at=4)
    assert game.gm.get(path) == {**made, "title": "Map", "at": 4, "body": "North\nthen east"}
    form_at(game.gm, f"{path}delete/").save()
    assert game.gm.list(f"{project}{kind}/") == []


def test_a_roadblock_with_no_step_stops_the_work_now_until_cleared(game):
    project = game.project()
    form_at(game.gm, f"{project}roadblocks/new/").save(heading="Wall")
    blocked = game.gm.get(project)
    form_at(game.gm, f"{project}roadblocks/{blocked['roadblocks'][0]['id']}/clear/").save(note="A ladder")
    assert (blocked["status"], game.gm.get(project)["status"]) == ("blocked", "open")


def test_a_note_is_left_and_deleted(game):
    notes = f"{game.project()}notes/"
    form_at(game.anna, f"{notes}new/").save(body="Rope?")
    [note] = game.bert.list(notes)
    form_at(game.anna, f"{notes}{note['id']}/delete/").save()
    assert (note["body"], game.bert.list(notes)) == ("Rope?", [])


@pytest.mark.parametrize(
    ("path", "kept", "bad", "label"),
    [
        ("edit/", {"project_title": "Renamed"}, {"goal": "101"}, "Successes needed"),
        ("edit/", {"gm_notes": "A forgery"}, {"crossed": "4 21"}, "Or cross these numbers off"),
        ("edit/", {"fee": "1 gp"}, {"deadline": "9" * 30}, "Deadline"),
        ("adjust/", {"note": "Fire"}, {"successes": "-1"}, "Change successes by"),
        ("attempt/", {"times": "1"}, {"dice": "3 4"}, "Dice rolled at the table"),
        ("attempt/", {"times": "2"}, {"dice": "3"}, "Dice rolled at the table"),
        ("discoveries/new/", {"heading": "Map", "body": "North"}, {"at": "6"}, "Found at section"),
        ("roadblocks/new/", {"heading": "Wall", "body": "High"}, {"at": "5"}, "Stops the work after section"),
        ("split/", {"titles": "Ink"}, {"goal": "0"}, "Successes that each needs"),
        ("notes/new/", {}, {"body": "x" * 5001}, "Note"),
    ],
)
def test_invalid_input_names_its_field_keeps_what_was_typed_and_saves_nothing(game, ilse, path, kept, bad, label):
    project = game.project(goal=5)
    before = game.gm.get("")
    form = form_at(game.gm, project + path).fail(**kept, **bad)
    assert form.complaints.startswith(label)
    assert {name: form.values[name] for name in kept | bad} == kept | bad
    assert game.gm.get("") == before
