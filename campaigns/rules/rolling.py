"""The refusals that every roll shares, in their order."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from campaigns.rules.refusals import Refused
from campaigns.rules.time import span


class Roller(Protocol):
    name: str
    state: str
    npc: bool
    away: bool
    away_until: int | None
    downtime: int


class Payer(NamedTuple):
    """Someone who pays for a roll. `set_aside` is time that they have for this roll beyond their balance."""

    roller: Roller
    cost: int
    set_aside: int = 0


def not_active(roller: Roller) -> Refused | None:
    if roller.state == "active":
        return None
    if roller.state == "pending":
        return Refused("not_active", f"{roller.name} is waiting for approval.", ("Ask the GM.", "Approve them first."))
    return Refused(
        "not_active", f"{roller.name} is retired.", ("The GM can bring them back.", "Bring them back first.")
    )


def no_downtime(roller: Roller, cost: int, unit: str, set_aside: int = 0) -> Refused | None:
    if (held := roller.downtime + set_aside) >= cost:
        return None
    detail = f"This takes {span(cost, unit)}, and {roller.name} has {span(held, unit)}."
    return Refused("no_downtime", detail, ("Ask the GM for more.", "Give them more time first."))


def first_refusal(
    *, closed: bool, costs: Sequence[Payer], own: Refused | None, unit: str, when: Callable[[int], str]
) -> Refused | None:
    """The first reason to refuse a roll, or None.

    `own` is the refusal from the action's own rules, if any. `when` puts a reading of the clock into words.
    """
    if closed:
        return Refused("table_closed", "The GM has closed the table for now.", ("Roll when it opens again.", ""))
    for roller, *_ in costs:
        if refusal := not_active(roller):
            return refusal
    for roller, *_ in costs:
        if roller.away and roller.away_until is not None:
            return Refused("away", f"{roller.name} is away until {when(roller.away_until)}.")
        if roller.away:
            return Refused(
                "away", f"{roller.name} is away.", ("The GM can mark them as back.", "Mark them as back first.")
            )
    if own:
        return own
    for roller, cost, set_aside in costs:
        if not roller.npc and (refusal := no_downtime(roller, cost, unit, set_aside)):
            return refusal
    return None
