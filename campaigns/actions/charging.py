"""A GM's charge or payment, on the tabs of one character or several."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError

from campaigns.actions.paying import put_on_tab
from campaigns.actions.writer import Writer
from campaigns.entries.tabs import TabPart, TabsChanged
from campaigns.models import Entry
from campaigns.models.fields import as_validation_error
from campaigns.queries.characters import named_characters
from campaigns.rules.charges import Way, read_charge


def charge_or_pay(
    writer: Writer, *, character_ids: Sequence[int], tab: str, note: str = "", way: Way | None = None
) -> Entry:
    """Charge or pay characters. `tab` is a signed amount, or unsigned if `way` is given.

    Dice are rolled for each one.
    """
    writer.viewer.require_gm()
    characters = named_characters(writer.viewer, character_ids, "characters")
    if not characters:
        raise ValidationError({"characters": "Choose at least one character."})
    if npc := next((each for each in characters if each.npc), None):
        raise ValidationError({"characters": f"{npc.name} is an NPC, and has no tab."})
    with as_validation_error("tab"):
        charge = read_charge(tab, way)
    parts = [TabPart(*charge.roll()) for _ in characters]
    for character, part in zip(characters, parts, strict=True):
        for amount, hundredths in zip(charge.amounts, part.hundredths, strict=True):
            put_on_tab(writer, character, amount, hundredths)
    cast = {TabsChanged.role(place): [character] for place, character in enumerate(characters)}
    units = [amount.unit for amount in charge.amounts]
    return writer.log(TabsChanged(units, charge.written, charge.is_owed, parts), cast=cast, note=note)
