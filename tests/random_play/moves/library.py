"""Texts, and offers of lessons."""

from campaigns.models import Character, Lesson, Text
from tests.random_play import opening
from tests.random_play.deck import move


@move(0.7)
def add_a_text(table):
    table.post("texts/", **opening.text(table), hidden=table.chance(0.3))


@move(2)
def edit_a_text(table):
    pick = table.pick
    settings = {
        "fee": pick(opening.FEES),
        "cost": pick([1, 9]),
        "hidden": table.chance(0.3),
        "archived": table.chance(0.2),
        "holders": pick([[], table.some(table.ids(Character), 3)]),
    }
    table.patch(f"texts/{table.one(Text)}/", **dict(table.some(settings.items(), 2)))


@move(0.2)
def duplicate_a_text(table):
    table.post(f"{table.any_text()}duplicate/")


@move(0.7)
def delete_a_text(table):
    """One that costs too much ever to be studied, with time set aside for it, or else any."""
    if table.chance(0.5):
        text = table.post("texts/", **opening.text(table) | {"cost": 900})["id"]
        table.post(f"characters/{table.any_character(npc=False)}/keep-at/", text=text, skill="Lore")
        table.post("advance/", amount=7)
        table.delete(f"texts/{text}/")
    else:
        table.delete(table.any_text())


@move(1, players=True)
def offer_lessons(table):
    terms = {"die": table.pick([8, 20]), "count": table.pick([None, 3]), "fee": table.pick(opening.FEES)}
    return table.post("lessons/", teacher=table.any_character(), skill=table.pick(["Lore", "Heal"]), **terms)["id"]


def own_offer(table):
    own = {} if table.actor is table.gm else {"teacher__owner": table.actor.user}
    return f"lessons/{table.pick(table.ids(Lesson, withdrawn=False, **own) or [offer_lessons(table)])}/"


@move(1, players=True)
def edit_an_offer(table):
    table.patch(own_offer(table), **table.pick([{"fee": table.pick(opening.FEES)}, {"count": 9}, {"cost": 6}]))


@move(0.3, players=True)
def withdraw_an_offer(table):
    table.delete(own_offer(table))
