"""Costs that come from a campaign with another unit of time."""

from campaigns.actions.writer import Writer
from campaigns.rules.time import converted, span


def cost_here(writer: Writer, cost: int, old_unit: str) -> int:
    """The cost in this campaign's unit, with a warning that says how it was read. `old_unit` is empty if unknown."""
    unit = writer.campaign.time_unit
    new = converted(cost, old_unit, unit)
    if not cost or span(cost, old_unit).casefold() == span(cost, unit).casefold():
        return cost
    if new is not None:
        warning = f"What took {span(cost, old_unit)} takes {span(new, unit)} here."
    elif old_unit:
        warning = f"The units do not convert, so what took {span(cost, old_unit)} takes {span(cost, unit)} here."
    else:
        warning = f"The file names no unit of time, so a cost of {cost:,} is read as {span(cost, unit)}."
    if warning not in writer.warnings:
        writer.warnings.append(warning)
    return cost if new is None else new
