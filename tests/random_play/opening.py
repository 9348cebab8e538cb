"""The campaign with which a random game opens, and the random things that are added to it later."""

from campaigns.models import Character, Text
from research.rules.limits import LIMITS
from research.rules.methods import METHODS
from tests.cast import id_of
from tests.random_play.table import Table
from tests.secrets.plot import SECRET

FEES = ["", "", "2.5 gp", "1d4 GP", "1 gp 2 sp", "a candle"]


def prize(table):
    return [{"text": pk} for pk in table.some(table.ids(Text, title__startswith="Prize"), 1)]


def discovery(table):
    """Its favour is in a unit of its own, so the tab tells how often it was given."""
    others = table.some([{"skill": "Lore", "amount": "1d2"}, *prize(table)], 2)
    gives = [{"tab": f"1 {table.name('favour')}"}, *others]
    return {"at": table.pick([1, 2, 3]), "title": table.name("Find"), "gives": gives}


def outcomes(table):
    """No roll reaches the last row."""
    return [
        {"steps": -2, "gives": [{"skill": "Lore", "amount": "-1"}]},
        {"from": 6, "steps": 1, "text": "A rival", "tell_gm": True, "gives": [{"tab": "1d4 gp"}]},
        {"from": 15, "steps": 3, "gives": prize(table)},
        {"from": 900, "text": SECRET, "gives": [{"tab": f"1 {SECRET}"}, {"skill": SECRET, "amount": "1"}]},
    ]


def approaches(table):
    stacks = {"name": "The stacks", "checks": [{"skill": "Lore", "dc": 5}], "fee": table.pick(FEES)}
    return [stacks | {"most": table.pick([3, 9])}, {"name": "Gossip", "bonus": table.pick([0, 4])}]


def plain_project(table, method):
    pick = table.pick
    return {
        "method": method,
        "skills": ["Lore"],
        "goal": pick([3, 8, 20]),
        "die": pick([4, 20]),
        "head_start": pick([0, 2]),
        "dc": pick([10, 18]),
        "double_margin": 3,
        "limit": pick([*LIMITS, "none", "none"]),
        "limit_base": 4,
        "pace": pick([None, None, 3]),
        "par_skill": pick([None, 3]),
        "deadline": pick([None, None, None, table.campaign.today + 40]),
        "hide_numbers": table.chance(0.4),
    }


def party(table):
    return table.ids(Character, npc=False, state="active")


# The settings of each sort of project.
SORTS = {
    "plain": lambda table: plain_project(table, table.pick(METHODS)),
    "team": lambda table: {"method": "percentile", "die": 6, "goal": 30, "skills": ["Heal"], "cost": 1},
    "table": lambda table: {"method": "table", "outcomes": outcomes(table), "goal": 25, "complication": 30},
    "activity": lambda table: {"method": "table", "outcomes": outcomes(table), "endless": True},
    "library": lambda table: {"method": "table", "approaches": approaches(table), "goal": 30, "skills": ["Lore"]},
    "upkeep": lambda table: {"method": "steady", "endless": True, "every": 7, "whole_party": True, "fee": "3 sp"},
    "wages": lambda table: SORTS["activity"](table) | {"every": 9, "participants": table.some(party(table), 2)},
    "faction": lambda table: {
        "method": "falling_dc",
        "dc": 12,
        "goal": 24,
        "every": 8,
        "private": True,
        "participants": table.ids(Character, hidden=True)[:1],
    },
    "private": lambda table: {"method": "tally", "die": 4, "private": True, "participants": party(table)[:1]},
    "draft": lambda table: {"method": "steady", "draft": True},
    "template": lambda table: {
        "method": "steady",
        "goal": 5,
        "template": True,
        "less_intelligence": True,
        "once": table.chance(0.3),
        "private": table.chance(0.3),
        "participants": party(table),
    },
    "craft": lambda table: {"method": "steady", "template": True, "size": {"unit": "gp", "per_step": 50, "share": 0.5}},
}


def project(table, settings):
    terms = {"goal": 10, "cost": table.pick([1, 2, 5]), "fee": table.pick(FEES), "gm_notes": SECRET}
    return {"title": table.name("Work"), **terms, **settings}


def text(table):
    size = table.pick([{"die": 8, "beginner": True}, {"die": 20}, {"die": 30}, {"points": 2}])
    terms = {"cost": table.pick([None, 1, 5]), "fee": table.pick(FEES), "gm_notes": SECRET}
    return {"title": table.name("Tome"), "skills": table.pick([["Lore"], ["Lore", "Runes"]]), **size, **terms}


def freshen(table):
    """For a move that keeps failing: an open table, and a character and projects that nothing has spoiled yet."""
    gm = table.gm
    gm.patch("", rolls_open=True, sheet_control="open")
    for player in (table.anna, table.bert):
        hero = table.character(player, table.name("Hero"), downtime=30, Lore=2, Heal=80)
        gm.post("tabs/", characters=[hero], tab="-1 gp")
    for sort in ("team", "template", "table"):
        path = table.project(**project(table, SORTS[sort](table)))
    gm.post(f"{path}roadblocks/", at=2, title=table.name("Wall"))
    gm.post("texts/", **text(table))
    sage = table.character(name=table.name("Sage"), npc=True, Lore=99)
    gm.post("lessons/", teacher=sage, skill="Lore", die=100, count=None)


def opening(seed):
    table = Table(seed)
    gm, pick = table.gm, table.pick
    gm.patch("", study_cost=2, downtime_cap=[16, 3, None, 25][seed % 4])
    for player, lore in ((table.anna, 9), (table.bert, 7), (table.anna, -1), (table.bert, 2)):
        table.character(player, table.name("Hero"), downtime=15, intelligence=3, Lore=lore, Heal=pick([45, 80]))
    sage = table.character(name=table.name("Sage"), npc=True, Lore=19, Heal=60)
    gm.post("characters/", name=table.name("Faction"), npc=True, secret=True)
    for teacher, count in ((party(table)[0], 6), (sage, None)):
        gm.post("lessons/", teacher=teacher, skill="Lore", die=20, count=count, fee=pick(FEES))
    for more in ({}, {}, {}, {"hidden": True}, *({"hidden": True, "title": table.name("Prize")} for _ in range(2))):
        gm.post("texts/", **text(table) | more)

    # Every method is played within any two seeds in a row.
    settings = [plain_project(table, method) for method in list(METHODS)[seed % 2 :: 2]]
    paths = [table.project(**project(table, each)) for each in (*settings, *(sort(table) for sort in SORTS.values()))]
    gm.patch(paths[0], goal=3)
    gm.patch(paths[1], prerequisites=[id_of(paths[0])])
    for path in paths:
        if table.chance(0.7):
            gm.post(f"{path}discoveries/", **discovery(table))
        if table.chance(0.3):
            gm.post(f"{path}roadblocks/", at=pick([1, 2]), title=table.name("Wall"))
    table.opened = table.voidable()[0]
    return table
