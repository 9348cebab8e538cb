"""What a recap, the log and Home say of a project that goes back and forth, or that is not the party's."""

import pytest

from tests.forms import form_at


def tell(game):
    """The lines of the next recap, which is then marked as told."""
    info = game.gm.get("recap/untold/")
    game.gm.post("recap/untold/", mark=info["mark"])
    return [each.strip().removeprefix("- ") for each in info["markdown"].splitlines() if each.strip().startswith("- ")]


def adjust(game, project, successes, note=""):
    return game.gm.post(f"{project}adjust/", successes=successes, note=note)


@pytest.fixture
def clock(game):
    npc = game.character(name="The Hive", npc=True)
    path = game.project(title="The docks", method="steady", goal=8, step_name="segment", every=7, participants=[npc])
    game.gm.post(f"{path}discoveries/", at=8, title="The raid")
    adjust(game, path, 4)
    tell(game)
    return path


@pytest.fixture
def codex(game):
    return game.project(method="steady", goal=8, step_name="page")


FULL = ["A development: **The raid**", "**The clock is full**"]


def test_what_is_reached_twice_is_told_where_it_was_last_reached(game, clock):
    for successes, note in ((4, "A"), (-3, "B"), (3, "C")):
        adjust(game, clock, successes, note)
    assert tell(game)[-5:] == ["Moved on: “A”", "Set back: “B”", "Moved on: “C”", *FULL]


def test_a_clock_that_a_turn_refills_ends_full(game, clock):
    adjust(game, clock, 4)
    adjust(game, clock, -1, "B")
    game.gm.post("advance/", amount=7)
    assert tell(game)[-3:] == ["Set back: “B”", *FULL]


def test_a_setback_reopens_a_finish_that_was_told(game, codex):
    adjust(game, codex, 9)
    assert tell(game)[-1] == "**Complete!**"
    adjust(game, codex, -1, "Spare")
    adjust(game, codex, -1, "Fire")
    assert tell(game)[1:] == ["Adjusted: “Spare”", "Set back: “Fire”", "Reopened, with more to do"]


def test_a_finish_that_was_never_told_is_not_reopened_and_so_gives_no_hidden_goal_away(game, codex):
    game.gm.patch(codex, hide_numbers=True)
    adjust(game, codex, 8)
    adjust(game, codex, -3)
    assert tell(game) == ["**The Codex**: reached page 5.", "Lost 3 pages on the way"]


def test_a_clock_that_was_told_full_empties_and_fills_again_in_order(game, clock):
    adjust(game, clock, 4)
    tell(game)
    adjust(game, clock, -1)
    adjust(game, clock, 1)
    assert tell(game)[-3:] == ["The clock is no longer full", "A development, once more: **The raid**", FULL[1]]


def test_adjust_asks_before_it_takes_a_finish_back(game, codex):
    adjust(game, codex, 9)
    form_at(game.gm, f"{codex}adjust/").save(successes=-1)
    asked = form_at(game.gm, f"{codex}adjust/").fail(409, successes=-1)
    assert "“The Codex” will no longer be finished." in asked.complaints


@pytest.mark.parametrize(("hidden", "place"), [(False, "page 2 of 8"), (True, "page 2")])
def test_an_undo_says_where_the_project_now_stands(game, codex, hidden, place):
    game.gm.patch(codex, hide_numbers=hidden)
    adjust(game, codex, 2)
    slip = adjust(game, codex, 3)
    tell(game)
    game.void(slip)
    assert tell(game)[1:] == [f"“The Codex” now stands at {place}"]


def test_an_undo_gives_no_second_figure_for_a_project_that_has_moved_since(game, codex):
    slip = adjust(game, codex, 3)
    tell(game)
    game.void(slip)
    adjust(game, codex, 1)
    assert [each for each in tell(game) if "page" in each] == ["**The Codex**: reached page 1 of 8."]


def test_a_factions_win_has_its_own_words_in_the_log_on_home_and_when_undone(game, clock, codex):
    game.character(game.anna)
    adjust(game, codex, 8)
    filled = adjust(game, clock, 4)
    assert filled["summary"].endswith("A development: “The raid”. The clock is full.")
    banners = game.anna.browser().get("/").context["tables"][0]["headlines"]["banners"]
    assert [(each["label"], [feat["title"] for feat in each["shown"]]) for each in banners] == [
        ("Complete", ["The Codex"]),
        ("A development", ["The raid (The Hive)"]),
        ("The clock is full", ["The docks (The Hive)"]),
    ]
    tell(game)
    game.void(filled)
    assert tell(game)[1:3] == [
        "Taken back: what came about in “The docks” after segment 4",
        "Taken back: the filling of “The docks”",
    ]


def test_a_characters_own_project_names_them_once(game):
    ilse = game.character(game.anna)
    template = game.project(title="Elvish", method="steady", goal=7, step_name="week", template=True)
    game.roll(f"projects/{game.anna.post(f'{template}start/', character=ilse)['id']}/", ilse)
    assert tell(game)[-3:-1] == ["**Elvish (Ilse)**: reached week 1 of 7, after 1 attempt.", "Started"]
