"""Undo, requests, and marking things as seen, told or dealt with."""

from campaigns.models import Character, Request
from research.models import Project, Rereading
from tests.random_play.deck import move
from tests.random_play.invariants import stored_figures
from tests.random_play.table import NotNow


@move(14)
def void(table):
    """Mostly a recent entry, since an old one takes much of the game with it."""
    entries, before = table.voidable(table.opened), stored_figures(table)
    entry = table.pick(entries[: table.pick([3, 12, 12, 60])])
    try:
        table.post(f"log/{entry}/void/", cascade=table.chance(0.6))
    except NotNow:
        assert stored_figures(table) == before
        raise


@move(1, gm=False, players=True)
def describe_a_roll(table):
    roll = table.pick(table.standing(kind__in=["attempt", "study"], character__owner=table.actor.user))
    table.post(f"log/{roll.pk}/note/", note=table.pick(["By candlelight", ""]))


@move(1, players=True, undoable=True)
def ask(table):
    table.post("requests/", character=table.any_character(), text="May I?")


@move(1)
def answer(table):
    if not table.ids(Request, asked=True, answer=""):
        table.post("requests/", character=table.one(Character), text="May I?")
    project = table.pick([{}, {"project": table.one(Project)}])
    table.post(f"requests/{table.one(Request, asked=True, answer='')}/answer/", text="You may.", **project)


@move(1, undoable=True)
def deal_with_a_reminder(table):
    waiting = [need["reminder"] for need in table.gm.list("needs/") if "reminder" in need]
    table.delete(f"reminders/{table.pick(waiting)}/")


@move(0)
def agree_to_a_new_reading(table):
    """Only an upgrade makes one."""
    table.delete(f"rereadings/{Rereading.objects.create(campaign_id=table.id, use='fee', written='2.5 gp').pk}/")


@move(0.5, players=True)
def read_the_news(table):
    table.post("news/", seen=table.actor.get("news/")["latest"])


@move(0.5, players=True)
def watch_the_moments(table):
    table.post("moments/", played=[each["key"] for each in table.actor.get("moments/")["waiting"][:2]])


@move(0.5, players=True)
def tell_the_recap(table):
    return table.post("recap/untold/", mark=table.actor.get("recap/untold/")["mark"])["last_told"]


@move(0.2, players=True)
def take_back_a_telling(table):
    table.post(
        "recap/take-back/", telling=(table.actor.get("recap/untold/")["last_told"] or tell_the_recap(table))["id"]
    )
