"""The shape of each column in a file, taken from the model's own field wherever that says enough."""

from collections.abc import Collection, Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from campaigns.actions.characters import MOST_CHARACTERS
from campaigns.actions.input import MOST_SKILLS_IN_A_LIST
from campaigns.models.fields import IdList
from research.actions.projects import MOST_PREREQUISITES
from research.models import Project
from research.rules.terms import MOST_INSIGHT, MOST_SUCCESSES, RANGES
from yaosc_web.transfer import shapes
from yaosc_web.transfer.layout import SECTIONS, Section
from yaosc_web.transfer.shapes import Misfit, Shape, list_of, one_of, or_null, whole

LARGEST_DIE = RANGES["die"][1]
MOST_DICE = MOST_CHARACTERS + 1

CARD = list_of(whole(1, LARGEST_DIE), LARGEST_DIE, distinct=True)
SPECIAL: dict[str, Shape] = {
    "project.insight": whole(0, MOST_INSIGHT),
    "project.successes": whole(0, MOST_SUCCESSES),
    "project.crossed": CARD,
    "project.first_crossed": CARD,
    "entry.dice": list_of(shapes.in_order(whole(2, LARGEST_DIE), whole(1, LARGEST_DIE)), MOST_DICE),
    "entry.data": shapes.anything,
    "entry.changes": shapes.anything,
    "schedule.weekdays": list_of(whole(0, 6), 7, least=1, distinct=True),
}


def _declared(field: Any) -> list[Any]:
    """The field's own validators, without those that Django adds for the database's sake."""
    return field.deconstruct()[3].get("validators", [])


def _with_validators(shape: Shape, field: Any) -> Shape:
    validators = _declared(field)

    def check(value: Any) -> None:
        shape(value)
        for validator in validators:
            try:
                validator(value)
            except ValidationError as error:
                raise Misfit(f"is {shapes.shown(value)}. {error.messages[0].rstrip('.')}") from None

    return check if validators else shape


def _plain(field: Any) -> Shape:
    if special := SPECIAL.get(f"{field.model._meta.model_name}.{field.name}"):
        return special
    if field.choices:
        return one_of([value for value, _ in field.choices])
    match field:
        case models.BooleanField():
            return shapes.flag
        case models.IntegerField():
            # A number with no stated range is a count. Play takes some, such as ranks, past what may be typed.
            limits = {type(validator): validator.limit_value for validator in _declared(field)}
            return whole(limits.get(MinValueValidator, 0), limits.get(MaxValueValidator, shapes.LARGEST))
        case models.CharField() | models.TextField():
            return _with_validators(shapes.text(field.max_length or 0, blank=field.blank), field)
        case models.DateTimeField():
            return shapes.moment
        case models.TimeField():
            return shapes.time_of_day
    raise TypeError(f"{field} needs a shape in SPECIAL")


def shape_of(field: Any) -> Shape:
    """For a column that names no other row."""
    return or_null(_plain(field)) if field.null else _plain(field)


def skill_list(a_skill: Shape, *, least: int = 0) -> Shape:
    return list_of(a_skill, MOST_SKILLS_IN_A_LIST, least=least, distinct=True)


def column_shapes(
    section: Section, ids: Mapping[type[models.Model], Collection[int]], skills: Collection[str]
) -> dict[str, Shape]:
    """`ids` and `skills` are what the file's rows may name."""
    a_skill = "a name from “skills”"
    columns = {}
    for name, field in section.fields.items():
        if model := section.links.get(name):
            # A row may name a later one of its own list, so those links are looked into at the list's end.
            link = whole(1) if model is section.model else one_of(ids[model], f"an id from “{SECTIONS[model].name}”")
            if isinstance(field, IdList):
                link = list_of(link, MOST_PREREQUISITES if model is Project else MOST_CHARACTERS, distinct=True)
            columns[name] = or_null(link) if field.null else link
        elif name == "skill":
            columns[name] = one_of({"", *skills} if field.blank else skills, a_skill)
        elif name in ("skills", "secondary_skills"):
            columns[name] = skill_list(one_of(skills, a_skill), least=0 if field.blank else 1)
        else:
            columns[name] = shape_of(field)
    return columns
