"""Each page makes the same number of queries, whatever the campaign's size, and none of them scans the log."""

from collections import Counter
from functools import partial

import pytest
from django.db import connection

from campaigns.models import Entry
from campaigns.queries.rows import SINGLY
from tests.cast import id_of
from tests.copies import copy_of
from tests.secrets.plot import Plot
from tests.secrets.roles import TABLE

READ_THE_WHOLE_LOG = {route for route in TABLE if route.endswith(("export/", "csv/"))}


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
        paced = plot.project(pace=1, fee=f"{number + 1} coin {'x' * number}")
        long_book = plot.text(skills=[f"Skill {number}"], die=100, fee="1 gp")
        for work in (
            {"project": id_of(paced), "auto": True},
            {"text": id_of(long_book)},
            {"skill": f"Skill {number}", "wanted": 9},
            {"lesson": plot.npc_lesson},
        ):
            worker = plot.character(plot.anna, "Worker", Lore=2, **{f"Skill {number}": 4})
            plot.anna.post(f"characters/{worker}/keep-at/", **work)
        plot.anna.post("requests/", character=worker, text="Why?")
        gm.post(f"{plot.project(goal=1)}adjust/", successes=1)
    plot.void(plot.roll(plot.book, plot.ilse, 1, 20))
    plot.roll(project, plot.npc, 1, 1)


def counts(plot):
    found = Counter()

    def count(page, execute, *query):
        found[page] += 1
        return execute(*query)

    for person in (plot.gm, plot.anna):
        pages = person.browser()
        for route in TABLE:
            with connection.execute_wrapper(partial(count, (person.name, route))):
                (person.api if route.startswith("api/") else pages).get(plot.url(route)).getvalue()
    return found


def test_no_page_makes_more_queries_as_a_campaign_grows(db):
    plot = copy_of(Plot)
    # Up to this size, rows are still fetched one at a time.
    grow(plot, SINGLY + 1)
    small = counts(plot)
    grow(plot, 7)
    assert {page: (small[page], count) for page, count in counts(plot).items() if count > small[page]} == {}


def steps(plot):
    """How much work SQLite does for each page, in hundreds of its own instructions."""
    found = Counter()
    for person in (plot.gm, plot.anna):
        pages = person.browser()
        for route in set(TABLE) - READ_THE_WHOLE_LOG:
            connection.connection.set_progress_handler(partial(found.update, [(person.name, route)]), 100)
            (person.api if route.startswith("api/") else pages).get(plot.url(route)).getvalue()
    connection.connection.set_progress_handler(None, 0)
    return found


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite counts its instructions")
def test_no_page_reads_more_as_the_log_grows(db):
    plot = copy_of(Plot)
    plot.gm.patch(plot.book, pace=1000)
    old = plot.gm.post("checks/", character=plot.odo, skill="Lore")

    def lengthen(by):
        fields = Entry.objects.values().get(pk=old["id"]) | {"id": None}
        Entry.objects.bulk_create(Entry(**fields) for _ in range(by))
        for _ in range(2):
            plot.gm.post("advance/", amount=1)
        plot.void(plot.roll(plot.book, plot.ilse, 100))
        # The news and the recap read what is new, until it is marked.
        for person in (plot.gm, plot.anna):
            person.post("news/", seen=person.get("news/")["latest"])
            for audience in ("everyone", "me"):
                person.post("recap/untold/", mark=person.get("recap/untold/", audience=audience)["mark"])

    lengthen(200)
    short = steps(plot)
    lengthen(5000)
    # Reading each of the new entries once would take several hundred more.
    assert {page: (short[page], count) for page, count in steps(plot).items() if count > short[page] + 50} == {}
