"""A plain check, which costs nothing and changes nothing."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError

from campaigns.actions.input import require_within, skill_name
from campaigns.actions.table import Table
from campaigns.models import Entry
from campaigns.queries.characters import own_character, roll_refusal, sheet_of
from campaigns.rules import checks
from campaigns.rules.dice import LADDER

LARGEST_MODIFIER = 200


def roll_check(
    table: Table,
    *,
    character_id: int,
    skill: str,
    die: int = checks.DEFAULT_DIE,
    modifier: int = 0,
    faces: Sequence[int] | None = None,
) -> Entry:
    character = own_character(table.viewer, character_id)
    table.allow_faces(faces)
    if die not in LADDER:
        raise ValidationError({"die": f"Choose a die from the ladder: {', '.join(map(str, LADDER))}."})
    require_within("modifier", modifier, -LARGEST_MODIFIER, LARGEST_MODIFIER)
    skill = skill_name(table, skill)
    if refusal := roll_refusal(table.viewer, [(character, 0)], None):
        raise refusal
    score = sheet_of(table.viewer, character).score(skill)
    with table.rolling(faces) as dice:
        passed = checks.check(score=score, modifier=modifier, die=die, dice=dice)
    data = {"score": score, "modifier": modifier, "passed": passed}
    return table.log("check", character=character, cast=[character], skill=skill, dice=dice, data=data)
