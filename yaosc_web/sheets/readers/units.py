"""A book list's costs and fees, in the unit that their column's heading gives."""

import re

from campaigns.files import Unreadable, quoted
from campaigns.rules.amounts import lacks_only_a_unit, why_counted
from campaigns.rules.dice_sums import LARGEST_AMOUNT
from campaigns.rules.sizes import LONGEST_TITLE
from campaigns.rules.tab_units import CENT, SYMBOLS
from campaigns.rules.time import MOST_AT_ONCE
from yaosc_web.sheets.readers.cells import NUMBER, Cell
from yaosc_web.sheets.readers.remarks import split_heading, words_in

# Only these convert. Tables differ on how many hours of study make a day, and how many days a month.
DAYS_IN = {"day": 1, "week": 7, "tenday": 10, "fortnight": 14}
SHORT = {"d": "day", "w": "week", "wk": "week", "h": "hour", "hr": "hour"}
TIME = {*DAYS_IN, "minute", "hour", "month", "season", "year"}
MONEY = {"gp", "sp", "cp", "ep", "pp", "gold", "silver", "copper", "platinum", "coin", "coins", "credits", "money"}
SPREADSHEET_ERROR = re.compile(r"#(DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!)")
FEE_INSTEAD = "Cost is time; money goes in a “Fee” column."


def _time_key(unit: str) -> str:
    """A key for comparing units, which is the same for "Weeks", "week" and "wks"."""
    key = unit.casefold().removesuffix("s")
    return SHORT.get(key, key)


def is_time(unit: str) -> bool:
    return _time_key(unit) in TIME


def is_money(unit: str) -> bool:
    return bool(words_in(unit) & MONEY or set(unit) & set(SYMBOLS))


def read_cost(cell: Cell, time_unit: str) -> int | None:
    """Read a cost, converted from the heading's unit to `time_unit`, which is the campaign's."""
    unit = split_heading(cell.column.heading)[1]
    given, own = _time_key(unit), _time_key(time_unit)
    if not cell or given in ("", "time", "downtime", own) or cell.plain.removesuffix("s").endswith(own):
        try:
            return cell.whole(0, MOST_AT_ONCE, unit=time_unit)
        except Unreadable as error:
            raise Unreadable(f"{error} {FEE_INSTEAD}") from None
    if given not in DAYS_IN or own not in DAYS_IN:
        remedy = f"Give it in {time_unit}." if is_time(unit) else FEE_INSTEAD
        raise cell.wrong(f"is in {quoted(unit)}, which cannot be turned into this campaign's {time_unit}. {remedy}")
    number = cell.whole(0, MOST_AT_ONCE * DAYS_IN[own] // DAYS_IN[given], unit=f"{given}s") or 0
    cost, rest = divmod(number * DAYS_IN[given], DAYS_IN[own])
    if rest:
        raise cell.wrong(f"{given}s is no whole number of {time_unit}, in which this campaign counts.")
    return cost


def read_fee(cell: Cell, warnings: list[str]) -> str | None:
    """Read a fee, of which "free" is none. Warn if it has a number in it but will be counted."""
    if not cell:
        return None
    fee = "" if cell.plain == "free" else _with_its_unit(cell, warnings)
    if any(map(str.isnumeric, fee)) and not lacks_only_a_unit(fee) and (why := why_counted(fee)):
        warnings.append(f"The fee {quoted(fee)} is not read as an amount, so rolls will count it. {why}")
    return fee


def _with_its_unit(cell: Cell, warnings: list[str]) -> str:
    """A bare number, or dice, takes the heading's unit. Any other fee stays as it is written."""
    fee, unit = cell.name(LONGEST_TITLE), split_heading(cell.column.heading)[1]
    number = NUMBER.fullmatch(cell.plain.replace(" ", ""))
    if SPREADSHEET_ERROR.fullmatch(fee):
        raise cell.wrong("is a spreadsheet's error, and no fee.")
    if not (number or cell.is_number() or lacks_only_a_unit(fee)):
        return fee
    if not unit:
        warnings.append(f"Fees in column {cell.column.label} have no unit. Write “25 gp”, or head it “Fee (gp)”.")
        return fee
    if re.search(r"[0-9]", unit):
        raise cell.wrong(f"is in {quoted(unit)}, which has a number of its own. Write each fee in full, as “250 gp”.")
    if number and number[1] != "-" and number[4] and len(number[4]) < 3 and int(number[4]):
        fee = f"{number[2]}.{number[4]}"
    elif number or cell.is_number():
        fee = str(cell.whole(0, LARGEST_AMOUNT))
    if unit == CENT:
        return f"{fee}{unit}"
    return f"{unit}{fee}" if unit in SYMBOLS else f"{fee} {unit}"
