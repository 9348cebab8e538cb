"""Checks on what a person typed, shared by every action that saves settings."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Model

from campaigns.actions.writer import Writer
from campaigns.models import Entry, Skill
from campaigns.queries.skills import knows_skill, now_called, skill_called, skill_now_called, spelling
from campaigns.rules.amounts import read_amounts
from campaigns.rules.dice_sums import TooLarge
from campaigns.rules.former_amounts import had_the_form_of_an_amount
from campaigns.rules.refusals import Refused
from campaigns.rules.sheets import skill_key, tidy_name
from campaigns.rules.sizes import LONGEST_SKILL, MOST_SKILLS_IN_A_LIST

Values = Mapping[str, Any]

MOST_SKILLS_IN_A_CAMPAIGN = 5000
MOST_IN_A_ROW = 100


def _require_fee_within_limits(fee: str) -> None:
    """Refuse a plain fee such as "11d6 gp". Any other is counted, since stored ones like it must still be copied."""
    try:
        read_amounts(fee)
    except ValueError as error:
        if isinstance(error, TooLarge) and had_the_form_of_an_amount(fee):
            raise ValidationError({"fee": str(error)}) from None


def assign(row: Model, values: Values, allowed: Collection[str]) -> list[str]:
    """Put settings on a row, check them against its fields, and return the names of those that changed."""
    if unknown := set(values) - set(allowed):
        raise TypeError(f"Not settings of {type(row).__name__}: {sorted(unknown)}")
    changed = [name for name, value in values.items() if getattr(row, name) != value]
    for name in changed:
        setattr(row, name, values[name])
    if "fee" in changed:
        _require_fee_within_limits(values["fee"])
    checked = allowed if row.pk is None else changed
    row.clean_fields(exclude=[field.name for field in row._meta.fields if field.name not in checked])
    return changed


def require_within(field: str, value: int, low: int, high: int) -> None:
    if not low <= value <= high:
        raise ValidationError({field: f"Give a whole number from {low:,} to {high:,}."})


def require_room(field: str, present: int, most: int, what: str) -> None:
    if present >= most:
        raise ValidationError({field: f"There is room for {most:,} {what}, and no more."})


def tidy_skill_name(name: str, field: str = "skill") -> str:
    name = tidy_name(name)
    if not 0 < len(name) <= LONGEST_SKILL:
        raise ValidationError({field: f"A skill's name has 1 to {LONGEST_SKILL} characters."})
    return name


def skill_for(writer: Writer, name: str, field: str = "skill", *, as_written: bool = False) -> Skill:
    """Find the skill with this name, in any letter case, or make it. A former name matches too, unless `as_written`."""
    name = tidy_skill_name(name, field)
    skill = (skill_now_called if as_written else skill_called)(writer.viewer, name)
    if skill is None:
        require_room(field, len(writer.rows.all(Skill)), MOST_SKILLS_IN_A_CAMPAIGN, "skills in a campaign")
        writer.save(skill := Skill(campaign=writer.campaign, name=name, key=skill_key(name)))
    elif skill.key != skill_key(name):
        writer.warnings.append(now_called(name, spelling(writer.viewer, skill)))
    elif name != spelling(writer.viewer, skill) and not knows_skill(writer.viewer, skill):
        skill.players_name = name
        writer.save(skill, ["players_name"])
    return skill


def skill_ids(writer: Writer, names: Iterable[str], field: str = "skills") -> list[int]:
    names = list(names)
    if len(names) > MOST_SKILLS_IN_A_LIST:
        raise ValidationError({field: f"List at most {MOST_SKILLS_IN_A_LIST} skills."})
    return list(dict.fromkeys(skill_for(writer, name, field).pk for name in names))


def repeat(roll: Callable[[], Entry], times: int, until: Callable[[], bool]) -> tuple[list[Entry], Refused | None]:
    """Roll up to `times` times, one entry each. Returns the entries, and the refusal that stopped them, if one did."""
    require_within("times", times, 1, MOST_IN_A_ROW)
    entries = [roll()]
    while len(entries) < times and not until():
        try:
            entries.append(roll())
        except Refused as refusal:
            return entries, refusal
    return entries, None
