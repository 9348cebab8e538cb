"""Standing work on a character's card and on the dashboard."""

import re

from tests import work_pages
from tests.forms import Button
from tests.work_pages import follow, keep_at, read

book, ilse = work_pages.book, work_pages.ilse


def test_what_cannot_be_afforded_offers_keep_at_it_and_does_not_send_the_player_to_the_gm(game, ilse, book):
    game.gm.post("lessons/", teacher=game.character(name="Pellam", npc=True, Lore=9), skill="Lore", die=6)
    game.project(cost=3)
    for path, offers in (("", 3), ("library/", 1), (book, 1)):
        page = read(game.anna, path)
        assert (page.count("Keep at it"), "Ask the GM for more" in page) == (offers, False)
    follow(game.anna, "library/", "Keep at it").save()
    assert game.sheet(ilse)["work"]["lesson"]


def test_what_can_never_be_standing_work_does_not_offer_it(game, ilse):
    game.project(cost=0), game.project(method="percentile", team_only=True), game.project(minimum_skill=9)
    assert "Keep at it" not in read(game.anna)


def test_a_long_book_fills_its_bar_under_the_cap_and_is_then_rolled_in_a_tap(game, ilse, book):
    follow(game.anna, "", "Keep at it").save()
    game.gm.post("advance/", amount=21)
    page = read(game.anna)
    assert "21 of 30 days" in page
    assert "beyond the cap: 7 days" in page
    assert "Roll : Ilse" not in page
    assert "The Annals · 21 of 30 days" in read(game.gm)
    game.gm.post("advance/", amount=9)
    assert "A roll is ready" in read(game.anna)
    Button(game.anna, "", "Roll").tap()
    assert (game.skill(ilse)["score"], game.sheet(ilse)["downtime"]) == (3, 0)


def test_the_bar_gives_the_day_only_while_the_clock_runs(game, ilse, book):
    keep_at(game, ilse, book).save()
    assert "Ready when more time has passed" in read(game.anna)
    game.gm.patch("schedule/", running=True)
    assert re.search(r"Ready on \d+ \w+", read(game.anna))


def test_work_that_waits_says_why(game, ilse):
    project = game.project(cost=3)
    follow(game.anna, "", "Keep at it").save()
    game.gm.patch(project, paused=True)
    assert game.anna.get(f"characters/{ilse}/")["work"]["waiting"]["detail"] in read(game.anna)


def test_a_table_whose_time_goes_on_its_work_is_not_nagged(game, ilse, book):
    assert "Nobody has any downtime" in read(game.gm)
    keep_at(game, ilse, book).save(rolls="auto")
    assert "Nobody has any downtime" not in read(game.gm)


def test_the_demo_has_work_a_tab_and_a_request(game):
    game.gm.campaign = game.gm.post("/api/v1/campaigns/demo/")["id"]
    page = read(game.gm)
    assert [each for each in (" of 30 days", "rolls by itself", "Owes", "Wren asks") if each not in page] == []


def test_the_card_of_standing_work_says_when_it_is_due(week):
    week.keep_at(week.slog(deadline=30))
    assert "due in 30 days" in read(week.anna)


def test_an_idle_character_at_the_cap_is_told_that_more_time_is_lost(week):
    week.gm.patch("", downtime_cap=10), week.advance(7)
    assert "more time is lost" not in read(week.anna)
    week.advance(7)
    assert "The cap is 10 days, so more time is lost as it passes." in read(week.anna)
    week.keep_at(project := week.slog(cost=21)), week.gm.patch(project, draft=True)
    assert "out of reach for now" in read(week.anna)
    assert "more time is lost" not in read(week.anna)
