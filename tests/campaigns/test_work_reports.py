"""What a player is told came of their work."""

import pytest

from tests import work_pages
from tests.forms import Button
from tests.work_pages import keep_at, read

book, ilse = work_pages.book, work_pages.ilse


@pytest.mark.parametrize("put_away", [("", "Got it"), ("/", "Mark all as read")])
def test_play_reports_automatic_rolls_until_they_have_been_read(game, ilse, book, put_away):
    keep_at(game, ilse, book).save(rolls="auto")
    for _ in range(3):
        game.gm.post("advance/", amount=30)
    for _ in range(2):
        assert "Ilse studied three times: Lore 2 → 5" in read(game.anna)
    Button(game.anna, *put_away).tap()
    assert "three times" not in read(game.anna)


def test_home_reports_each_roll_once_and_no_undone_one(game, ilse, book):
    keep_at(game, ilse, book).save(rolls="auto")
    game.gm.post("advance/", amount=60)
    game.void(game.gm.list("log/", kind="study")[0])
    page = read(game.anna, "/")
    assert "Ilse studied once: Lore 2 → 3" in page
    assert page.count("Lore rises to 3") == 1


def test_a_discovery_made_by_an_automatic_roll_can_be_read_from_the_card(week):
    week.keep_at(project := week.slog(), auto=True)
    week.gm.post(f"{project}discoveries/", at=2, title="A Map", body="Dry at the new moon.")
    link = f'href="{week.anna.page(project)}#discoveries"'
    for days, found in ((7, False), (70, True)):
        week.advance(days)
        assert (link in week.anna.browser().get(week.anna.page("play/")).text) == found


def test_a_card_stops_saying_that_rolls_are_off_once_more_have_been_made(week):
    project = week.slog(goal=3, fee="5 gp")
    week.keep_at(project, auto=True, times=1), week.advance(7)
    assert "Ilse no longer rolls automatically" in read(week.anna).partition("Lately")[0]
    week.keep_at(project, auto=True), week.advance(14)
    assert week.tab() == {"gp": -15}
    assert "Ilse no longer rolls automatically" not in read(week.anna).partition("Lately")[0]


def test_why_work_ended_keeps_a_full_stop_in_a_name_and_gives_no_advice(week):
    week.keep_at(week.slog())
    week.gm.patch(week.ILSE, name="Dr. Ilse Hart"), week.gm.patch(week.ILSE, state="retired")
    [ended] = week.gm.list("log/?kind=work_ended")
    assert ended["summary"].endswith(". Dr. Ilse Hart is retired.")
