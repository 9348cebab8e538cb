"""Long tables, long goals, rolling under, counting the total, and showing the rows."""

import pytest

from tests.cast import id_of
from tests.research.outcome_tables import CAROUSING, rows, table

PERCENTILE = rows((None, -1), (-30, 0), (0, 1), (30, 2))


@pytest.mark.parametrize(
    ("skill", "face", "steps", "words"),
    [
        (45, 45, 1, "Rolled 45, which is exactly the skill of 45"),
        (45, 46, 0, "Rolled 46, which is 1 over the skill of 45"),
        (45, 15, 2, "Rolled 15, which is 30 under the skill of 45"),
        (0, 1, 1, "a natural 1 makes it one row better"),
        (100, 100, 0, "a natural 100 makes it one row worse"),
    ],
)
def test_rolling_under_passes_at_or_under_the_skill(game, skill, face, steps, words):
    project = table(game, PERCENTILE, roll="1d100", roll_under=True, naturals=True)
    entry = game.roll(project, game.character(Lore=skill), face)
    assert entry["gained"]["successes"] == steps
    assert words in entry["summary"]


def test_a_counted_total_is_the_steps_and_at_least_1_and_the_row_still_speaks(game):
    project, ilse = table(game, CAROUSING, counts_total=True, goal=5000), game.character(Lore=-3)
    low, high = game.roll(project, ilse, 2), game.roll(project, ilse, 20)
    assert [each["gained"]["successes"] for each in (low, high)] == [1, 17]
    assert "The duke's ring" in high["summary"]
    assert game.gm.get(project)["progress"] == 18


def test_the_hundredth_row_gives_its_reward(game):
    outcomes = [{}, *({"from": n, "gives": [{"tab": f"{n} gp"}]} for n in range(2, 101))]
    project, ilse = table(game, outcomes, roll="1d100"), game.character(game.anna)
    game.roll(project, ilse, 100)
    assert "100 gp" in str(game.gm.get("log/"))
    game.gm.patch(project, expect=400, outcomes=[*outcomes, {"from": 101}])


def test_only_steady_work_and_tables_have_a_goal_above_100(game):
    project = game.project(method="steady", goal=5000)
    game.gm.post(f"{project}discoveries/", at=5000, title="The end")
    game.gm.post(f"{project}roadblocks/", at=4999, title="Nearly")
    assert game.gm.browser().get(game.gm.page(project)).text.count("<i class") <= 100
    game.gm.patch(project, expect=400, goal=5001)
    game.gm.patch(project, expect=400, method="notecard")
    game.gm.post("projects/", expect=400, title="Long", goal=101)
    game.gm.post("designer/", expect=400, goal=101)


def test_shown_rows_tell_players_their_words_and_rewards_but_no_hidden_text_or_number(game):
    secret = id_of(game.text(hidden=True))
    wages = [{"text": "Poor", "tell_gm": True}, {"from": 11, "gives": [{"tab": "25 gp"}, {"text": secret}]}]
    project = table(game, wages, show_rows=True, hide_numbers=True)
    assert game.anna.get(project)["outcomes"] == [
        {"text": "Poor", "gives": []},
        {"text": "", "gives": [{"tab": "25 gp"}]},
    ]
    game.gm.patch(project, show_rows=False)
    assert "outcomes" not in game.anna.get(project)
