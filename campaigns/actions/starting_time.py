"""Who gets the campaign's starting downtime."""

from campaigns.actions.table import Table
from campaigns.entries.sheets import CharacterSaved, never_played, records_of
from campaigns.models import Character


def _played_by_owner_of(table: Table, character: Character) -> list[Character]:
    """Their player's other characters, oldest first. One who was turned down or withdrawn does not count."""
    others = [each for each in table.rows.all(Character) if each.owner_id == character.owner_id and each != character]
    return [each for each in others if not never_played(each)]


def starts_with_time(table: Table, character: Character) -> bool:
    """A player's first character does. So does each that a GM makes for nobody else, to be handed out later."""
    if not table.campaign.starting_downtime or character.npc:
        return False
    is_unassigned = table.viewer.is_gm and character.owner_id in (None, table.viewer.user_id)
    return is_unassigned or not _played_by_owner_of(table, character)


def pass_on_starting_time(table: Table, character: Character) -> None:
    """For one who has just been declined or withdrawn. Their player may have made the next one already."""
    given = sum(record.downtime for record in records_of(character))
    if not (given and character.owner_id and never_played(character)):
        return
    heir = next(iter(_played_by_owner_of(table, character)), None)
    if heir and not heir.npc and not any(record.downtime for record in records_of(heir)):
        table.add(heir, "downtime", given)
        table.log(CharacterSaved(["Gets the starting downtime."], downtime=given), character=heir)
