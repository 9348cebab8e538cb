"""The forms that give time, and that mark someone as away."""

import re

import pytest

from tests import work_pages
from tests.forms import Button, form_at
from tests.work_pages import keep_at, read

ilse = work_pages.ilse


@pytest.mark.parametrize(
    ("typed", "gains", "today"),
    [
        ({}, [20, 20], 20),
        ({"who": "none"}, [0, 0], 20),
        ({"who": "some"}, [20, 0], 20),
        ({"clock": "stays"}, [20, 20], 0),
        ({"clock": "stays", "who": "some"}, [20, 0], 0),
    ],
)
def test_one_form_gives_time_to_all_none_or_some_with_or_without_the_clock(game, ilse, typed, gains, today):
    odo = game.character(game.bert, "Odo", downtime=0)
    game.gm.patch("", downtime_cap=14 if "clock" in typed else None)
    form_at(game.gm, "advance/").save(amount=20, characters=[ilse], **typed)
    assert ([game.sheet(each)["downtime"] for each in (ilse, odo)], game.gm.get("")["today"]) == (gains, today)


@pytest.mark.parametrize(("typed", "said"), [({"who": "some"}, "Tick"), ({"who": "none", "clock": "stays"}, "nothing")])
def test_time_for_nobody_in_particular_is_queried(game, ilse, typed, said):
    assert said in form_at(game.gm, "advance/").fail(amount=7, **typed).complaints


def test_time_says_whose_rolls_it_sets_off_and_then_what_came_of_them(game, ilse):
    keep_at(game, ilse, game.text(points=2)).save(rolls="auto")
    asked = form_at(game.gm, "advance/").fail(409, amount=90)
    assert ("Ilse rolls at" in asked.complaints, "anyway" in asked.html, game.gm.get("")["today"]) == (True, False, 0)
    flashes = re.search(r'class="flashes".*?<main', asked.client.get(asked.save().url).text, re.S)[0]
    assert "Ilse studied twice: Lore 2 → 4" in flashes
    assert "Ilse no longer keeps at" in flashes


def test_away_and_back_take_a_tap_each(game, ilse):
    assert "· idle" in read(game.gm)
    form_at(game.gm, f"characters/{ilse}/away/").save()
    assert "· idle" not in read(game.gm)
    assert "Ilse is away, and gains no time" in read(game.anna)
    Button(game.gm, "", "Mark as back").tap()
    assert not game.sheet(ilse)["away"]
