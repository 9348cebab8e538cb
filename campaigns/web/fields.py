"""Serializer parts that every endpoint shares."""

from typing import Any, ClassVar

from rest_framework import serializers

from campaigns.actions.input import MOST_IN_A_ROW
from campaigns.queries.rows import LARGEST_ID
from campaigns.rules.dice import MOST_FACES
from campaigns.rules.sizes import LONGEST_NOTE, LONGEST_SKILL, LONGEST_TITLE, MOST_CHARACTERS, MOST_SKILLS_IN_A_LIST


class Settings(serializers.ModelSerializer):
    """A request that sets a row's columns. It takes each field's type and range from the model."""

    # Null puts these back to the model's default. No switch is among them: a stray null must not reveal a secret.
    unsettable: ClassVar[tuple[str, ...]] = ()

    def get_fields(self) -> dict[str, serializers.Field]:
        fields = super().get_fields()
        for name in self.unsettable:
            fields[name].allow_null = True
        return fields

    def to_internal_value(self, data: Any) -> Any:
        values = super().to_internal_value(data)
        unset = (name for name in self.unsettable if name in values and values[name] is None)
        model: Any = self.Meta.model
        lists = [name for name, field in self.fields.items() if isinstance(field, serializers.ListField)]
        return values | {name: [] if name in lists else model._meta.get_field(name).get_default() for name in unset}


def between(low: int, high: int, **options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=low, max_value=high, **options)


def an_id(**options: Any) -> serializers.IntegerField:
    return between(1, LARGEST_ID, **options)


def ids(most: int = MOST_CHARACTERS, **options: Any) -> serializers.ListField:
    return serializers.ListField(child=an_id(), max_length=most, **{"required": False, **options})


def a_skill(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=LONGEST_SKILL, **options)


def skills(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=a_skill(), max_length=MOST_SKILLS_IN_A_LIST, **options)


def an_approach() -> serializers.CharField:
    help_text = "The name of one of the project's `approaches`, in any letter case. Needed if it has any."
    return serializers.CharField(
        max_length=LONGEST_TITLE, default=None, allow_null=True, allow_blank=True, help_text=help_text
    )


def a_note() -> serializers.CharField:
    return serializers.CharField(max_length=LONGEST_NOTE, allow_blank=True, default="")


def times() -> serializers.IntegerField:
    return between(1, MOST_IN_A_ROW, help_text="The most rolls to make.")


def faces() -> serializers.ListField:
    return serializers.ListField(
        child=between(1, 100),
        max_length=MOST_FACES,
        allow_null=True,
        default=None,
        source="faces",
        help_text="Faces rolled at the table, in place of the server's dice.",
    )


class CopySerializer(serializers.Serializer):
    campaign = an_id(required=False, help_text="Another campaign in which the caller is a GM. By default, this one.")
