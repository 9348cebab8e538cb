"""Fees and tabs on the pages."""

import pytest

from tests import work_pages
from tests.forms import Button
from tests.markup import words
from tests.work_pages import read

book, ilse = work_pages.book, work_pages.ilse


def test_a_tab_is_settled_only_as_it_was_shown(game, ilse, book):
    game.gm.post("downtime/", characters=[ilse], amount=60)
    game.anna.post(f"{book}study/", character=ilse)
    stale = Button(game.anna, "", "Settled")
    game.anna.post(f"{book}study/", character=ilse)
    assert "Now Ilse owes 50 gp" in stale.tap(409).text
    assert "Owes 50 gp" in read(game.gm)
    assert "owes" not in read(game.bert, f"characters/{ilse}/")
    Button(game.anna, "", "Settled").tap()
    assert game.sheet(ilse)["tab"] == []


@pytest.mark.parametrize(
    ("fee", "said"),
    [("1,000gp", "costs 1,000 gp"), ("1d4+1 SAN", "costs 2 to 5 SAN"), ("<b>brandy", "“2 × <b>brandy”")],
)
def test_a_fee_field_says_how_it_reads_the_fee(game, fee, said):
    assert said in words(game.gm.browser().get("/fee/", {"fee": fee}).text)
    for thing in (game.text(fee=fee), game.project(fee=fee)):
        assert said in read(game.gm, f"{thing}edit/")
