"""Each page makes the same number of queries, whatever the campaign's size."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.cast import id_of
from tests.secrets.plot import Plot
from tests.secrets.roles import TABLE


def grow(plot, size):
    """More of everything that a page lists, and the same kinds of entry at the end of the log."""
    gm = plot.gm
    for number in range(size):
        player = plot.join(f"player-{size}-{number}")
        character = plot.character(player, f"Extra {number}", Lore=2, **{f"Skill {number}": 4})
        plot.character(plot.anna, f"Anna's {number}", Lore=2)
        text = plot.text(points=3, holders=[character, plot.ilse])
        linked = {"prerequisites": [id_of(plot.book)], "participants": [character, plot.ilse], "private": True}
        plot.project(**linked)
        project = plot.project(method="percentile", skills=["Lore"], head_start=5, limit="fixed", limit_base=1, pace=2)
        for target in (project, plot.book):
            gm.post(f"{target}discoveries/", at=1, title="A find")
            wall = gm.post(f"{target}roadblocks/", at=9, title="A wall", announced=True)
            gm.post(f"{target}roadblocks/{wall['id']}/clear/")
            player.post(f"{target}notes/", body="A note")
            player.post(f"{target}volunteers/", character=character)
            plot.roll(target, character, 100)
        plot.roll(project, plot.ilse, 1, 1)
        lesson = player.post("lessons/", teacher=character, student=plot.ilse, skill=f"Skill {number}", die=4, count=2)
        gm.post(f"lessons/{lesson['id']}/attend/", dice=[4, 1])
        gm.post(f"{text}study/", character=plot.ilse)
    plot.void(plot.roll(plot.book, plot.ilse, 1, 20))
    plot.roll(project, plot.npc, 1, 1)


def counts(plot):
    found = {}
    for person in (plot.gm, plot.anna):
        pages = person.browser()
        for route in TABLE:
            with CaptureQueriesContext(connection) as queries:
                (person.api if route.startswith("api/") else pages).get(plot.url(route)).getvalue()
            found[person.name, route] = len(queries)
    return found


def test_no_page_makes_more_queries_as_a_campaign_grows(db):
    plot = Plot()
    grow(plot, 2)
    small = counts(plot)
    grow(plot, 8)
    assert {page: (small[page], count) for page, count in counts(plot).items() if count > small[page]} == {}
