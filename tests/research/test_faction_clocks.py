"""How the pages show a faction's clock."""

import pytest

from tests.forms import form_at

NAME = "The Red Hand"
START = "projects/ready/?start=faction"
STOPPED = f"It has stopped, because {NAME} is retired."


def page(person, path):
    return person.browser().get(person.page(path)).text


@pytest.fixture
def npc(game):
    return game.character(name=NAME, npc=True)


@pytest.fixture
def clock(game, npc):
    return game.project(method="steady", goal=8, step_name="segment", every=7, participants=[npc])


def test_a_clock_names_its_faction_wherever_it_is_listed(game, clock):
    assert f'<span class="meta">{NAME}</span>' in page(game.gm, "")
    assert NAME in page(game.anna, "projects/")
    assert f'faction">{NAME}<' in page(game.gm, "table/")
    game.gm.patch(clock, private=True)
    assert NAME not in page(game.anna, "projects/")
    assert f'faction">{NAME}<' not in page(game.gm, "table/")


def test_a_clock_says_that_it_has_stopped_while_its_npc_is_retired(game, npc, clock):
    game.gm.patch(f"characters/{npc}/", state="retired")
    assert [path for path in ("", clock, f"{clock}attempt/") if STOPPED not in page(game.gm, path)] == []
    assert [path for path in ("projects/", "table/") if ">stopped<" not in page(game.anna, path)] == []
    assert f"{clock}attempt/" not in page(game.gm, "") + page(game.gm, clock)
    game.gm.patch(f"characters/{npc}/", state="active")
    assert STOPPED not in page(game.gm, clock)


def test_a_new_clock_asks_before_it_makes_a_namesake_of_a_retired_npc(game, npc):
    game.gm.patch(f"characters/{npc}/", state="retired")
    asked = form_at(game.gm, START).fail(409, faction=NAME.lower(), project_title="Seize the quay")
    assert f"{NAME} is retired, so this makes a second NPC of that name." in asked.complaints
    assert len(game.gm.list("characters/")) == 1
    asked.save()
    assert len(game.gm.list("characters/")) == 2


def test_the_shared_screen_marks_who_is_away(game):
    ilse = game.character(game.anna)
    assert ">away<" not in page(game.gm, "table/")
    game.gm.patch(f"characters/{ilse}/", away=True)
    assert ">away<" in page(game.gm, "table/")


def test_living_costs_take_no_tile_on_the_shared_screen(game, clock):
    game.project(title="Rent", method="steady", endless=True, every=7, whole_party=True, fee="1 gp")
    screen = game.gm.browser().get(game.gm.page("table/")).context
    assert ([each["title"] for each in screen["projects"]], screen["tiles"]) == (["The Codex"], 2)


def test_a_factions_card_is_set_apart_on_the_shared_screen_until_its_clock_is_full(game, clock):
    game.project(title="Ours", method="steady", goal=8, step_name="segment", every=7, participants=[game.character()])

    def screen():
        shown = game.gm.browser().get(game.gm.page("table/"))
        return [each["title"] for each in shown.context["projects"]], shown.text.count('class="sheet theirs')

    assert screen() == (["Ours", "The Codex"], 1)
    game.gm.post("advance/", amount=56)
    assert screen() == (["Ours"], 0)


def test_only_a_faction_is_said_to_pursue_its_project(game, clock):
    game.project(title="Ours", method="steady", goal=8, step_name="segment", every=7, participants=[game.character()])
    game.gm.post("advance/", amount=7)
    log = page(game.anna, "log/?each")
    assert (f"{NAME} pursued “The Codex”" in log, "“Ours” took a turn for" in log) == (True, True)


def test_what_a_clock_reveals_is_no_discovery_of_the_partys(game, clock):
    game.gm.post(f"{clock}discoveries/", at=1, title="The quay burns")
    game.gm.post("advance/", amount=7)
    played = " ".join(page(game.anna, "moments/").split())
    assert "A development" in played
    assert f"Brought about by {NAME}" in played


@pytest.mark.parametrize("change", ["progress", "goal"])
def test_the_shared_screen_drops_the_last_roll_once_its_drawing_is_out_of_date(game, clock, change):
    game.gm.post("advance/", amount=7)
    assert 'id="moment-' in page(game.gm, "table/")
    if change == "goal":
        game.gm.patch(clock, goal=6)
    else:
        game.gm.post(f"{clock}adjust/", successes=-1)
    assert 'id="moment-' not in page(game.gm, "table/")
    game.gm.post("advance/", amount=7)
    assert 'id="moment-' in page(game.gm, "table/")


def test_a_clocks_form_says_where_its_pace_is_set_and_promises_nothing_on_saving(game, clock):
    hint = "Not used while it runs by itself"
    assert (hint in page(game.gm, f"{clock}edit/"), hint in page(game.gm, f"{game.project()}edit/")) == (True, False)
    form = form_at(game.gm, f"{clock}edit/")
    shown = form.client.get(form.save(project_title="The coup").url).text
    assert ("Saved." in shown, "It applies" in shown) == (True, False)


def test_a_factions_clock_fills_and_is_not_cheered(game, clock):
    summary = game.gm.post(f"{clock}adjust/", successes=8)["summary"]
    assert summary.endswith("Segments +8. Segment 8 of 8. The clock is full.")
    assert "is complete!" not in page(game.gm, "table/")


def test_a_clock_is_adjusted_in_segments(game, clock):
    refused = form_at(game.gm, f"{clock}adjust/").fail(successes=-1)
    assert "Change segments by: This stands at 0, and cannot go below 0." in refused.complaints


def test_a_run_of_a_factions_turns_discovers_and_finishes_nothing(game, clock):
    game.gm.post(f"{clock}discoveries/", at=8, title="The raid")
    game.gm.post("advance/", amount=56)
    assert "brought about “The raid”; filled the clock" in page(game.anna, "log/")


def test_a_full_clock_is_not_among_what_the_party_has_finished(game, clock):
    game.gm.post(f"{clock}adjust/", successes=8)
    game.gm.post(f"{game.project(title='A sword', goal=1)}adjust/", successes=1)
    trophies = game.anna.browser().get(game.anna.page()).context["trophies"]
    assert [each["title"] for each in trophies["finished"]] == ["A sword"]
