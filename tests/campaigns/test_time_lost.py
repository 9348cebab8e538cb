"""What the log and the news tell of time that was lost."""

import re

import pytest

from campaigns.actions import auto_rolls
from tests.cast import id_of
from tests.forms import Button
from tests.transfer.saga import download


@pytest.fixture
def capped(week):
    week.gm.patch("", downtime_cap=10)
    return week


def losses(person):
    """What the latest advance says, after what it tells everyone."""
    said = person.list("log/", kind="advance")[0]["summary"]
    return said.rpartition("since.")[2].rpartition("in hand.")[2].strip()


def test_an_advance_tells_each_player_what_their_own_characters_lost_and_a_gm_all(capped):
    capped.keep_at(capped.slog(cost=14, private=True, participants=[capped.ilse]))
    capped.advance(10)
    assert losses(capped.anna) == losses(capped.gm) == ""
    capped.advance(20)
    assert losses(capped.anna) == "Ilse lost 6 days to the cap."
    assert losses(capped.bert) == "Odo lost 20 days to the cap."
    assert losses(capped.gm) == "Ilse lost 6 days to the cap. Odo lost 20 days to the cap."
    assert capped.news()[0].endswith("Ilse lost 6 days to the cap.")
    assert b"Ilse lost" not in download(capped.bert, "log/csv/")
    for path in ("/", capped.bert.page(), capped.bert.page("log/")):
        page = capped.bert.browser().get(path).text
        assert ("Odo lost 20 days to the cap" in page, "Ilse lost" in page) == (True, False)
    assert "to the cap" not in capped.anna.browser().get(capped.anna.page("table/")).text
    capped.assert_whole()


def headed(person):
    """The losses that head the news on Home, and wait to be read."""
    return re.findall(r'<li class="lost unread"><p>(.*?)</p>', person.browser().get("/").text)


def figures(person, path):
    return [int(each) for each in re.findall(r"Ilse lost (\d+) day", person.browser().get(path).text)]


def test_home_adds_up_what_was_lost_in_the_advances_that_stand_until_it_has_been_seen(capped, monkeypatch):
    monkeypatch.setattr("campaigns.queries.news.NEWS_READ", 1)
    capped.advance(12), capped.advance(7), capped.void(capped.advance(5))
    assert (headed(capped.anna), headed(capped.gm)) == (["Ilse lost 9 days to the cap."], [])
    Button(capped.anna, "/", "Mark all as read").tap()
    assert headed(capped.anna) == []
    capped.advance(2)
    assert headed(capped.anna) == ["Ilse lost 2 days to the cap."]


@pytest.mark.parametrize("note", ["", "Winter came"])
def test_each_page_tells_every_day_lost_once_in_an_advance_or_between_rolls(capped, note):
    capped.advance(10), capped.gm.post("advance/", amount=3, note=note)
    capped.keep_at(project := capped.slog(cost=5), auto=True)
    capped.keep_at(capped.slog(), odo=True, auto=True)
    capped.gm.patch(project, paused=True), capped.advance(30)
    assert capped.anna.list("log/", kind="time_lost")
    assert figures(capped.anna, "/") == [18]
    for path in ("", "log/", capped.ILSE):
        assert sorted(figures(capped.anna, capped.anna.page(path))) == [3, 15]
    assert "Time passed · Ilse lost time to the cap" in capped.anna.browser().get(capped.anna.page()).text
    assert "lost time" not in capped.gm.browser().get(capped.gm.page()).text
    assert figures(capped.bert, "/") == figures(capped.bert, capped.bert.page()) == []


def test_a_gm_who_lets_time_pass_is_told_what_their_own_character_lost(capped):
    capped.character(capped.gm, "Wren", downtime=10)
    capped.advance(4)
    assert headed(capped.gm) == ["Wren lost 4 days to the cap."]


def test_time_away_is_not_counted_as_lost(capped):
    capped.gm.patch(capped.ILSE, away=True, away_until=5)
    capped.advance(20)
    assert (losses(capped.anna), losses(capped.bert)) == (
        "Ilse lost 5 days to the cap.",
        "Odo lost 10 days to the cap.",
    )


def test_no_loss_is_told_before_a_run_has_reached_the_day_of_a_return(capped, monkeypatch):
    capped.keep_at(capped.slog(), odo=True, auto=True)
    capped.gm.patch(capped.ILSE, away=True, away_until=5)
    with monkeypatch.context() as patch:
        patch.setattr(auto_rolls, "finish_rolls", lambda campaign_id: None)
        capped.advance(20)
    assert losses(capped.anna) == ""
    auto_rolls.finish_rolls(capped.id)
    assert (losses(capped.anna), losses(capped.bert)) == ("Ilse lost 5 days to the cap.", "")


def test_a_cap_that_has_been_lifted_is_not_blamed(capped):
    capped.keep_at(project := capped.slog(cost=14)), capped.advance(24)
    capped.gm.patch("", downtime_cap=None), capped.gm.patch(project, cost=5), capped.advance(1)
    assert capped.news()[0].endswith("Ilse lost 9 days that had been set aside.")
    assert headed(capped.anna) == ["Ilse lost 9 days that had been set aside."]


def test_work_that_ends_early_in_an_advance_does_not_call_the_later_days_set_aside(capped):
    project = capped.slog(cost=7, goal=1)
    capped.keep_at(project), capped.keep_at(project, odo=True, auto=True), capped.advance(30)
    ended = capped.anna.list("log/", kind="work_ended", character=capped.ilse)[0]
    assert (ended["today"], ended["project"], capped.time()) == (7, id_of(project), (10, 0))
    assert ended["summary"].endswith("7 days beyond the cap went unused.")
    assert losses(capped.anna) == "Ilse lost 13 days to the cap."
