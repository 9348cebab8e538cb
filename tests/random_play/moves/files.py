"""Pictures, imports, and moving the whole campaign."""

from unittest.mock import patch

from campaigns.models import Character, Text
from campaigns.rules.pictures import convert
from research.models import Discovery, Project
from tests.pictures import image_file
from tests.random_play.deck import move
from tests.random_play.moves.people import rejoin
from tests.random_play.moves.projects import part_of_a_story
from tests.transfer.saga import IMPORT, download, exported, portable


def pictured(table):
    return [f"texts/{table.one(Text)}/", f"projects/{table.one(Project)}/", part_of_a_story(table, Discovery)]


def give_picture(table, owner):
    """It is converted in this process, which is quicker."""
    with patch("campaigns.actions.pictures.read_picture", lambda file: convert(file.read())):
        table.upload(f"{owner}picture/", image_file(table.pick(["red", "blue"])), alt="A map")


@move(0.5)
def add_a_picture(table):
    give_picture(table, table.pick(pictured(table)))


@move(0)
def remove_pictures(table):
    for owner in pictured(table):
        give_picture(table, owner)
        table.delete(f"{owner}picture/")


@move(0.3, players=True)
def import_a_sheet(table):
    """It brings an existing character up to date."""
    character = table.rows(Character).get(pk=table.any_character())
    sheet = f"Name,Lore,Runes\n{character.name},{table.pick(range(7))},1"
    table.upload("characters/import/", sheet, character=character.pk, learned=table.pick(["add", "included", "keep"]))


@move(0.2)
def import_a_book_list(table):
    table.upload("texts/import/", f"Title,Skills,Die\n{table.name('Tome')},Lore,d12")


@move(0.2)
def load_a_design(table):
    table.upload("projects/import/", download(table.gm, f"projects/{table.one(Project)}/design/"))


def as_told(table):
    """The GM's view of the game, in words that have no ids."""
    log = [(each["summary"], each["voided"]) for each in table.gm.list_all("log/", count=500)]
    sheets = [[each.get(name) for name in ("name", "downtime", "tab")] for each in table.gm.list("characters/")]
    return log, sheets, table.gm.get("recap/", start=0, audience="me")["markdown"]


def move_to_an_imported_copy(table):
    """The original is deleted, and the players join the copy and take their characters back."""
    document, told, owners = exported(table.gm), as_told(table), table.rows(Character).values_list("owner", flat=True)
    owners, opening = list(owners), len(table.voidable()) - len(table.voidable(table.opened))
    copy = table.upload(IMPORT, download(table.gm))["id"]
    table.delete("")
    table.id = copy
    for person in (table.gm, *table.guests):
        person.campaign = copy
    assert portable(exported(table.gm)) == portable(document)
    assert as_told(table) == told
    table.opened = table.voidable()[-opening]
    for person in table.guests:
        theirs = [pk for pk, owner in zip(table.ids(Character), owners, strict=True) if owner == person.user.pk]
        rejoin(table, person, theirs)
