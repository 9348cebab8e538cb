"""The recap's page heads a stretch of time with the whole advances that it holds."""

import re

import pytest

from tests.cast import id_of
from yaosc_web.play.queries import recap

WIDENED, STOPS = "was widened", "stops at the present"


@pytest.fixture
def month(game):
    """Advances from 0 to 10, 31 and 38, and one that was undone. An automatic roll finishes The Codex on day 15."""
    ilse = game.character(game.anna, downtime=0)
    game.gm.post("advance/", amount=10)
    game.void(game.gm.post("advance/", amount=4))
    game.anna.post("downtime/", characters=[ilse], amount=-10, note="Resting")
    project = game.project(method="steady", goal=1, cost=5)
    game.anna.post(f"characters/{ilse}/keep-at/", project=id_of(project), auto=True)
    for amount in (21, 7):
        game.gm.post("advance/", amount=amount)
    return game


def page(game, query):
    return game.anna.browser().get(game.anna.page(f"recap/?{query}"))


@pytest.mark.parametrize(
    ("query", "start", "end", "said"),
    [
        ("start=11&end=20", 10, 31, [WIDENED]),
        ("start=25&end=31", 10, 31, [WIDENED]),
        ("start=15&end=15", 10, 31, [WIDENED]),
        ("start=31&end=31", 10, 31, [WIDENED]),
        ("start=10&end=14", 10, 31, [WIDENED]),
        ("end=20", 10, 31, [WIDENED]),
        ("start=10&end=31", 10, 31, []),
        ("start=0&end=3", 0, 10, [WIDENED]),
        ("start=3&end=10", 0, 10, [WIDENED]),
        ("start=0", 0, 38, []),
        ("start=31&end=99", 31, 38, [STOPS]),
        ("start=38&end=99", 31, 38, [WIDENED, STOPS]),
        ("end=99", 31, 38, [STOPS]),
    ],
)
def test_the_page_widens_a_stretch_to_whole_advances_and_says_so(month, query, start, end, said):
    shown = page(month, query)
    text = shown.context["recap"]["markdown"]
    assert text.startswith(f"# Saltmarket: days {start} to {end}\n")
    assert f"**{end - start} days** passed" in text
    assert ("Complete!" in text, "Joined" in text) == (start < 15 < end, query.startswith("start=0"))
    assert [each for each in (WIDENED, STOPS) if each in shown.text] == said


def test_the_api_keeps_the_stretch_that_it_was_given(month):
    inside, late = (month.anna.get("recap/", start=start, end=end) for start, end in ((11, 20), (25, 31)))
    assert inside["markdown"] == "# Saltmarket: days 11 to 20\n\nNothing happened.\n"
    assert (late["start"], "Complete!" in late["markdown"]) == (25, True)


def test_a_stretch_cannot_start_in_the_future_or_end_before_it_starts(month):
    assert "That is still to come." in page(month, "start=39").text
    assert "cannot end before it starts" in page(month, "start=20&end=11").text


def test_before_any_time_has_passed_a_stretch_is_the_first_day(game):
    game.character(game.anna)
    for query in ("start=0&end=0", "start=0&end=9", "end=9"):
        shown = page(game, query)
        assert re.match("# Saltmarket: day 0\n.*Joined", shown.context["recap"]["markdown"], re.S | re.I)
        assert WIDENED not in shown.text


def test_a_part_of_a_long_stretch_is_headed_by_all_the_time_that_it_may_hold(month, monkeypatch):
    monkeypatch.setattr(recap, "MOST_ENTRIES", 1)
    assert "days 10 to 38 (in part)" in page(month, "start=11").context["recap"]["markdown"]
