"""Giving imported requests back to whoever wrote them."""

from campaigns.actions.table import LISTENERS, Table
from campaigns.entries.sheets import CharacterSaved
from campaigns.models import Entry, Request
from campaigns.queries.kinds import subject
from yaosc_web.transfer.models import FormerPlayer


def return_requests(table: Table, entry: Entry) -> None:
    """When a GM hands a character back under the username that played them before, that player gets their requests.

    Neither is enough alone: anyone may hold a username here, and a character may go to someone new.
    """
    if entry.kind != CharacterSaved.name or not (player := CharacterSaved.of(entry).player):
        return
    character = subject(table.viewer, entry)
    former = FormerPlayer.objects.filter(character=character).first()
    if former and former.username.casefold() == player.casefold():
        theirs = Request.objects.filter(character__campaign=table.campaign, author=None, author_name=former.username)
        theirs.update(author=character.owner_id)


LISTENERS.append(return_requests)
