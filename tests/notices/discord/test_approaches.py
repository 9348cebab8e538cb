"""Approaches as Discord's buttons."""

from tests.notices.discord.discord_app import linked
from tests.research.outcome_tables import rows, table


def test_each_approach_has_a_button_that_rolls_and_one_that_keeps_at_it(game, slash_command):
    ilse, her = game.character(game.anna, downtime=2), linked(game.anna)
    approaches = [{"name": f"Shelf {number}", "most": 1, "fee": f"{number} gp"} for number in range(1, 9)]
    project, _ = table(game, rows((None, 1)), approaches=approaches), game.text()
    after = her.press(her.downtime().button("Shelf 8 · 8 gp · 100% chance of progress"))
    assert game.gm.get(project)["approaches"][7]["used_up"]
    assert not any("Shelf 8" in label for label in after.labels)
    her.press(her.press(after.button("Keep at: Shelf 2")).button("Save the roll"))
    assert game.sheet(ilse)["work"]["approach"] == "Shelf 2"
