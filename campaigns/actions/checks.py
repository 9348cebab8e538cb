"""A plain check, which costs nothing and changes nothing."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError

from campaigns.actions.input import require_within, tidy_skill_name
from campaigns.actions.writer import Writer
from campaigns.entries.learning import Checked
from campaigns.models import Entry
from campaigns.models.work import Target
from campaigns.queries.characters import own_character, roll_refusal, score_row
from campaigns.queries.skills import knows_skill, skill_called
from campaigns.rules import checks
from campaigns.rules.dice import LADDER

LARGEST_MODIFIER = 200


def roll_check(
    writer: Writer,
    *,
    character_id: int,
    skill: str,
    die: int | None = None,
    dc: int | None = None,
    modifier: int = 0,
    faces: Sequence[int] | None = None,
) -> Entry:
    character = own_character(writer.viewer, character_id)
    writer.allow_faces(faces)
    if dc is not None:
        require_within("dc", dc, *checks.DCS)
        if die not in (None, 20):
            raise ValidationError({"die": "A check against a DC is always on a d20."})
    if die not in (None, *LADDER):
        raise ValidationError({"die": f"Choose a die from the ladder: {', '.join(map(str, LADDER))}."})
    require_within("modifier", modifier, -LARGEST_MODIFIER, LARGEST_MODIFIER)
    typed = tidy_skill_name(skill)
    if refusal := roll_refusal(writer.viewer, [(character, 0)], None, Target()):
        raise refusal
    found = skill_called(writer.viewer, typed)
    score = score_row(writer.viewer, character, found.pk).score if found else 0
    known = found if found and knows_skill(writer.viewer, found) else None
    with writer.rolling(faces) as dice:
        if dc is None:
            passed = checks.check(score=score, modifier=modifier, die=die or checks.DEFAULT_DIE, dice=dice)
        else:
            passed = checks.check_against(dc, score=score, modifier=modifier, dice=dice)
    return writer.log(
        Checked(score, modifier, passed, "" if known else typed, dc), character=character, skill=known, dice=dice
    )
