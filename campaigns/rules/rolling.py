"""The refusals that every roll shares, in their order."""

from collections.abc import Sequence
from typing import Protocol

from campaigns.rules.refusals import Refused
from campaigns.rules.time import span


class Roller(Protocol):
    name: str
    state: str
    npc: bool
    downtime: int


def not_active(roller: Roller) -> Refused | None:
    if roller.state == "active":
        return None
    if roller.state == "pending":
        return Refused("not_active", f"{roller.name} is waiting for approval.", ("Ask the GM.", "Approve them first."))
    return Refused(
        "not_active", f"{roller.name} is retired.", ("The GM can bring them back.", "Make them active first.")
    )


def no_downtime(roller: Roller, cost: int, unit: str) -> Refused | None:
    if roller.downtime >= cost:
        return None
    detail = f"This takes {span(cost, unit)}, and {roller.name} has {span(roller.downtime, unit)}."
    return Refused("no_downtime", detail, ("Ask the GM for more.", "Give them more time first."))


def first_refusal(
    *, closed: bool, costs: Sequence[tuple[Roller, int]], own: Refused | None, unit: str
) -> Refused | None:
    """`own` is the first refusal of the action's own rules. NPCs pay no downtime."""
    if closed:
        return Refused("table_closed", "The GM has closed the table for now. Roll when it opens again.")
    for roller, _ in costs:
        if refusal := not_active(roller):
            return refusal
    if own:
        return own
    for roller, cost in costs:
        if not roller.npc and (refusal := no_downtime(roller, cost, unit)):
            return refusal
    return None
