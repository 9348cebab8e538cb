"""Routine upkeep is folded with the bookkeeping."""

import pytest

RENT = {"title": "Rent", "method": "steady", "endless": True, "fee": "7 gp", "every": 7}


@pytest.mark.parametrize("weeks", [1, 3])
def test_routine_upkeep_is_folded_with_the_bookkeeping_except_on_its_own_page(game, weeks):
    ilse = game.character(game.anna, downtime=0)
    rent = game.project(**RENT, participants=[ilse])
    for _ in range(2):
        game.gm.post("advance/", amount=7 * weeks)

    def story(rows):
        return [row for row in rows if row["kind"] == "attempt" and "books" not in row]

    def listed(path):
        return game.anna.browser().get(game.anna.page(path)).context["entries"]

    news = game.anna.browser().get("/").context["tables"][0]["news"]["entries"]
    for rows in (news, listed(""), listed(f"characters/{ilse}/"), listed("table/")):
        assert story(rows) == []
        assert len(story(rows[-1]["books"]["entries"])) == 2
    assert len(story(listed(rent))) == len(story(listed("log/"))) == 2
