"""A finish or a discovery that came from a change of course, and goes with the undo of earlier work."""

import pytest

from tests.play.recaps import gone, tell

FINISH = "the finish of “The Codex”"


@pytest.mark.parametrize("told", [True, False])
def test_a_finish_by_a_lowered_goal_is_taken_back_once_and_only_if_it_was_told(game, told):
    project, ilse = game.project(method="steady", goal=5, cost=0), game.character(game.anna)
    _, first, second = (game.roll(project, ilse) for _ in range(3))
    tell(game.gm)
    game.gm.patch(project, goal=3, confirm=True)
    if told:
        assert "Complete!" in tell(game.gm)["markdown"]
    game.void(second, cascade=True)
    assert (FINISH in gone(game.gm)) == told
    game.void(first, cascade=True)
    assert FINISH not in gone(game.gm)


def test_what_a_deleted_roadblock_let_through_is_taken_back(game):
    project = game.project(method="steady", goal=3, step_name="clue")
    wall = game.gm.post(f"{project}roadblocks/", at=1, title="A Wall")
    game.gm.post(f"{project}discoveries/", at=2, title="A Key")
    slip = game.gm.post(f"{project}adjust/", successes=3, confirm=True)
    game.gm.delete(f"{project}roadblocks/{wall['id']}/?confirm=true")
    assert "Complete!" in tell(game.gm, audience="me")["markdown"]
    game.void(slip, cascade=True)
    assert {"the discovery “A Key” in “The Codex”", FINISH} <= set(gone(game.gm, audience="me"))


@pytest.mark.parametrize("lowered", [True, False])
def test_the_preview_says_if_standing_work_will_not_resume(week, lowered):
    project = week.slog(goal=5 if lowered else 2)
    week.keep_at(project, auto=True), week.advance(14)
    if lowered:
        week.gm.patch(project, goal=2, confirm=True)
    roll = max(week.auto_rolls(), key=lambda each: each["id"])
    preview = week.gm.browser().get(week.gm.page(f"log/{roll['id']}/void/")).text
    assert "will no longer be finished" in preview
    assert ("will not resume by itself for Ilse" in preview) == lowered
    week.void(roll, cascade=True)
    assert bool(week.work()) != lowered
    assert "Ilse no longer keeps at “The Codex”. The project had been finished." in week.news()
