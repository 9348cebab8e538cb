"""Giving imported requests back to whoever wrote them."""

from campaigns.actions.writer import AFTER_ENTRY, Writer
from campaigns.entries.sheets import CharacterSaved
from campaigns.models import Entry, Request
from campaigns.queries.campaign import member_called
from campaigns.rules.names import name_key
from campaigns.rules.words import FORMER_MEMBER


def return_requests(writer: Writer, entry: Entry) -> None:
    """A member who is handed a character gets those of its imported requests that were written under their name.

    Neither is enough alone: anyone may take a name, and a character may go to someone new.
    """
    player = CharacterSaved.of(entry).player if entry.kind == CharacterSaved.name else ""
    if player and (member := member_called(writer.viewer, player)):
        names = {name_key(member.name), name_key(player)} - {name_key(FORMER_MEMBER)}
        imported = Request.objects.filter(character=entry.character_id, author=None)
        theirs = [pk for pk, name in imported.values_list("pk", "author_name") if name_key(name) in names]
        imported.filter(pk__in=theirs).update(author=member.user_id)


AFTER_ENTRY.append(return_requests)
