"""Lists that say when there is more, and promise nothing when there is not."""

from tests.work_pages import read


def test_needs_you_folds_what_comes_after_its_fifth_row(week):
    week.advance(7)
    for number in range(7):
        week.anna.post("requests/", character=week.ilse, text=f"Wish {number}")
    shown, _, folded = read(week.gm).partition("Let time pass")[0].partition("2 more")
    assert (shown.count("Wish"), folded.count("Wish")) == (5, 2)


def test_a_finished_project_promises_no_discoveries(week):
    project = week.slog(cost=0, goal=1)
    assert "Nothing has come to light yet" in read(week.anna, project)
    week.roll(project, week.ilse)
    assert "Nothing has come to light yet" not in read(week.anna, project)
