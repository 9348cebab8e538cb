"""What the shared screen's wall says of the projects and the party."""

import pytest

from tests.markup import words
from tests.research.outcome_tables import rows, table


def screen(game):
    return game.gm.browser().get(game.gm.page("table/"))


def test_a_description_takes_the_place_of_the_rules(game):
    project = table(game, rows((None, 0)), endless=True)
    assert "Roll a d20" in screen(game).text
    game.gm.patch(project, description="Ale and *rumours* <script>")
    shown = screen(game).text
    assert "Ale and <em>rumours</em> &lt;script&gt;" in shown
    assert "Roll a d20" not in shown
    game.gm.patch(project, paused=True)
    assert "This project is paused." in screen(game).text


def test_a_card_gives_its_deadline_until_that_passes_or_the_work_is_done(game):
    game.character(game.anna)
    game.project(title="Late", deadline=7)
    game.gm.post(f"{game.project(title='Done', deadline=7, goal=2)}adjust/", successes=2)
    for days, due in ((1, "due in 6 days"), (6, "due now"), (1, "")):
        game.gm.post("advance/", amount=days)
        shown = screen(game)
        assert [each["due"] for each in shown.context["projects"]] == [due, ""]
        assert due in shown.text


def test_the_party_says_what_each_keeps_at_and_private_work_looks_like_none(week):
    def party():
        return screen(week).text.partition('id="party"')[2].partition("</section>")[0]

    idle = party()
    week.keep_at(week.slog(title="Poison", private=True, participants=[week.ilse]))
    assert party() == idle
    week.keep_at(week.slog(title="Half plate"), odo=True)
    assert "Half plate" in words(party())


@pytest.mark.parametrize(("live", "kept"), [(1, "ABCD"), (2, "BD"), (3, "BD"), (4, "B"), (5, ""), (6, "")])
def test_finished_projects_give_way_when_places_are_short(game, live, kept):
    paths = {title: game.project(title=title, goal=2) for title in "ABCD"}
    for title in "ACDB":
        game.gm.post(f"{paths[title]}adjust/", successes=2)
    titles = [f"Live {number}" for number in range(live)]
    for title in titles:
        game.project(title=title)
    shown = screen(game).context
    assert [each["title"] for each in shown["projects"]] == [*titles, *kept]
    assert shown["unlisted"] == 4 - len(kept)
