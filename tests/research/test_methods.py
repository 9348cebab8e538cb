import pytest

from research.rules.methods import METHODS

# A project's settings, the researcher's skill, and each attempt as "faces > insight successes".
ROLLS = {
    "a card succeeds on a repeat only": ({}, 0, "15 > 1 0; 1 > 2 0; 15 > 2 1; 15 > 2 2"),
    "a card may start with listed numbers": ({"crossed": [4, 9]}, 0, "4 > 2 1; 5 > 3 1"),
    "a tally succeeds at or under insight": ({"method": "tally"}, 0, "1 > 1 0; 1 > 1 1; 2 > 2 1; 2 > 2 2"),
    "doubling on a d20 rolls it once and doubles insight too": (
        {"method": "doubling"},
        5,
        "10 > 2 0; 9 > 3 0; 3 > 3 1",
    ),
    "doubling on a d4 adds a d20 and stops at 4": (
        {"method": "doubling", "die": 4},
        5,
        "4 10 > 2 0; 4 9 > 3 0; 4 20 > 4 0; 4 20 > 4 2",
    ),
    "percentile earns its die": (
        {"method": "percentile", "head_start": 3},
        55,
        "42 14 > 4 0; 67 > 4 0; 12 2 > 4 1; 55 4 > 4 2; 56 > 4 2",
    ),
    "a falling DC teaches within 10": ({"method": "falling_dc"}, 5, "9 > 0 0; 10 > 1 0; 19 > 1 1"),
    "a double needs more than its margin": ({"method": "falling_dc", "double_margin": 5}, 15, "15 > 0 1; 16 > 0 3"),
    "a double margin of 0 is a margin": ({"method": "two_dc", "double_margin": 0}, 15, "15 > 0 1; 16 > 0 3"),
    "a margin of 0 is a plain task": ({"method": "falling_dc", "dc": 15, "margin": 0}, 5, "9 > 0 0; 10 > 0 1"),
    "the learning DC takes no insight": ({"method": "two_dc"}, 5, "4 > 0 0; 5 > 1 0; 4 > 1 0; 20 > 2 0"),
    "the learning DC follows the DC": ({"method": "two_dc", "dc": 35}, 5, "9 > 0 0; 10 > 1 0"),
    "a learning DC of 0 is not unset": ({"method": "two_dc", "learning_dc": 0}, 0, "1 > 1 0"),
    "insight brings the high DC in reach": ({"method": "two_dc", "head_start": 4}, 5, "20 > 5 0; 20 > 5 1"),
    "earned dice are rolled in turn": (
        {"method": "extra_rolls"},
        5,
        "9 7 > 1 0; 10 3 3 > 2 1; 14 7 8 > 3 2; 15 1 2 8 > 5 3",
    ),
    "knowledge is rolled strictly under": ({"method": "knowledge"}, 5, "1 > 1 0; 1 > 2 0; 1 > 2 1"),
    "an expert starts with knowledge": ({"method": "knowledge"}, 11, "5 > 0 1; 6 > 1 1; 6 > 1 2"),
    "knowledge may be negative": ({"method": "knowledge"}, -1, "1 > 1 0; 1 > 2 0"),
    "knowledge takes insight past the die": ({"method": "knowledge", "head_start": 20}, -20, "1 > 21 0"),
    "the bonus is added to the skill": ({"method": "falling_dc", "bonus": 3}, 2, "19 > 1 0; 19 > 1 1"),
    "a natural 20 can miss": ({"method": "falling_dc", "dc": 40}, 0, "20 > 0 0"),
    "a natural 1 can pass": ({"method": "falling_dc"}, 24, "1 > 0 1"),
}


@pytest.mark.parametrize(("settings", "skill", "attempts"), ROLLS.values(), ids=ROLLS)
def test_an_attempt_moves_insight_and_successes(game, settings, skill, attempts):
    project, ilse = game.project(skills=["Lore"], **settings), game.character(Lore=skill)
    for attempt in attempts.split(";"):
        faces, figures = ([int(word) for word in half.split()] for half in attempt.split(">"))
        game.roll(project, ilse, *faces)
        now = game.gm.get(project)
        assert [now["insight"], now["successes"]] == figures, attempt


def test_skill_is_the_highest_listed_score_with_0_for_one_not_on_the_sheet(game):
    ilse = game.character(Lore=3, Heal=7, Swim=50, Sing=-4)
    for skills, mod in ((["Lore", "Heal"], "+ 7"), ([], "+ 0"), (["Sing"], "− 4"), (["Sing", "Fly"], "+ 0")):
        assert f" 10 {mod} = " in game.roll(game.project(method="falling_dc", skills=skills), ilse, 10)["summary"]


def test_everyone_shares_the_one_card(game):
    project = game.project()
    game.roll(project, game.character(), 7)
    assert game.roll(project, game.character(), 7)["gained"] == {"successes": 1, "insight": 0}
    assert game.anna.get(project)["crossed"] == [7]


@pytest.mark.parametrize("method", METHODS)
def test_the_server_rolls_every_method_to_its_end(game, method):
    project = game.project(method=method, goal=2, die=3, skills=["Lore"])
    run = game.anna.post(f"{project}attempts/run/", character=game.character(game.anna, Lore=100), times=100)
    assert run["results"][-1]["summary"].endswith("The project is complete!")
    assert all(1 <= die["face"] <= die["sides"] for entry in run["results"] for die in entry["dice"])
    assert (game.anna.get(project)["progress"], run["refusal"]) == (2, None)


# Settings, faces, and the words: with the numbers, with them hidden, and for an NPC. The researcher's skill is 7.
WORDS = [
    ({}, [14], *["14 was new, and is now crossed off: insight +1."] * 3),
    (
        {"crossed": [14]},
        [14],
        "14 was already crossed off: a success. Section 1 of 13.",
        "14 was already crossed off: a success. On to section 1.",
        "14 was already crossed off: a success. Section 1 of 13.",
    ),
    ({"method": "tally", "head_start": 2}, [3], *["3 is over insight 2: insight +1."] * 3),
    (
        {"method": "doubling"},
        [9],
        "9 is over insight 0. 9 + 7 = 16 passes DC 15, so it counts twice: insight +2.",
        "9 is over insight 0. 9 + 7 = 16 passes the DC, so it counts twice: insight +2.",
        "9 is over insight 0. 9 + skill passes DC 15, so it counts twice: insight +2.",
    ),
    ({"method": "percentile"}, [8], *["8 is over 7%: nothing gained."] * 2, "8 is over their skill: nothing gained."),
    (
        {"method": "falling_dc", "head_start": 2},
        [9],
        "9 + 7 = 16 misses DC 23 (25 less 2 insight), but comes within 10 of it: insight +1.",
        "9 + 7 + 2 insight = 18 misses the DC, but not by much: insight +1.",
        "9 + skill misses DC 23 (25 less 2 insight), but comes within 10 of it: insight +1.",
    ),
    (
        {"method": "falling_dc", "dc": 12, "double_margin": 4},
        [10],
        "10 + 7 = 17 passes DC 12 by more than 4: 2 successes. Section 2 of 13.",
        "10 + 7 = 17 passes the DC with room to spare: 2 successes. On to section 2.",
        "10 + skill passes DC 12 by more than 4: 2 successes. Section 2 of 13.",
    ),
    (
        {"method": "two_dc"},
        [2],
        "2 + 7 = 9 misses DC 30 and learning DC 10: nothing gained.",
        "2 + 7 = 9 misses the DC and the learning DC: nothing gained.",
        "2 + skill misses DC 30 and learning DC 10: nothing gained.",
    ),
    (
        {"method": "extra_rolls"},
        [9, 4, 6],
        "9 + 7 = 16 against DC 15 earns 2 rolls. 4, 6 were new: insight +2.",
        "9 + 7 = 16 against the DC earns 2 rolls. 4, 6 were new: insight +2.",
        "9 + skill against DC 15 earns 2 rolls. 4, 6 were new: insight +2.",
    ),
    (
        {"method": "knowledge"},
        [2],
        "2 is not under Knowledge 2 (skill 7, difficulty 5, insight 0): insight +1.",
        *["2 is not under their Knowledge (with 0 insight): insight +1."] * 2,
    ),
]


@pytest.mark.parametrize(("settings", "faces", "open_words", "hidden_words", "npc_words"), WORDS)
def test_a_roll_explains_itself_within_what_the_reader_may_know(
    game, settings, faces, open_words, hidden_words, npc_words
):
    project, ilse = game.project(goal=13, skills=["Lore"], **settings), game.character(Lore=7)
    path = f"log/{game.roll(project, ilse, *faces)['id']}/"

    def told(person):
        return person.get(path)["summary"].removeprefix("Ilse worked on “The Codex”. ")

    assert told(game.anna) == open_words
    game.gm.patch(project, hide_numbers=True)
    assert (told(game.anna), told(game.gm)) == (hidden_words, open_words)
    game.gm.patch(project, hide_numbers=False)
    game.gm.patch(f"characters/{ilse}/", npc=True)
    assert (told(game.anna), told(game.gm)) == (npc_words, open_words)
