"""Who gets the campaign's starting downtime."""

from campaigns.actions.writer import Writer
from campaigns.entries.sheets import CharacterSaved, never_played, records_of
from campaigns.models import Character


def _played_by_owner_of(writer: Writer, character: Character) -> list[Character]:
    """The other characters of this one's player, oldest first, except any that were declined or withdrawn."""
    others = [each for each in writer.rows.all(Character) if each.owner_id == character.owner_id and each != character]
    return [each for each in others if not never_played(each)]


def _given(character: Character) -> int:
    """The starting downtime that they were given, unless it has been taken back."""
    return sum(record.downtime for record in records_of(character))


def starts_with_time(writer: Writer, character: Character) -> bool:
    """Whether a new character gets the starting downtime.

    A player's first character does, and so does each that a GM makes to hand out later.
    """
    if not writer.campaign.starting_downtime or character.npc:
        return False
    is_unassigned = writer.viewer.is_gm and character.owner_id in (None, writer.viewer.user_id)
    return is_unassigned or not _played_by_owner_of(writer, character)


def pass_on_starting_time(writer: Writer, character: Character) -> None:
    """Give the starting downtime of a declined or withdrawn character to their player's next one, if there is one."""
    given = _given(character)
    if not (given and character.owner_id and never_played(character)):
        return
    heir = next(iter(_played_by_owner_of(writer, character)), None)
    if heir and not heir.npc and not _given(heir):
        writer.add(heir, "downtime", given)
        writer.log(CharacterSaved(["Gets the starting downtime."], downtime=given), character=heir)


def take_back_starting_time(writer: Writer, character: Character) -> None:
    """Take the starting downtime from a declined or withdrawn character who is brought back, if another has had it."""
    held = min(_given(character), character.downtime)
    if held and character.owner_id and any(map(_given, _played_by_owner_of(writer, character))):
        writer.add(character, "downtime", -held)
        event = "Gives up the starting downtime, which their player's other character has had."
        writer.log(CharacterSaved([event], downtime=-held), character=character)
