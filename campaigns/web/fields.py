"""Serializer parts that every endpoint shares."""

from typing import Any, ClassVar

from rest_framework import serializers

from campaigns.actions.characters import MOST_CHARACTERS
from campaigns.actions.input import MOST_IN_A_ROW, MOST_SKILLS_IN_A_LIST
from campaigns.models.fields import LONGEST_NOTE, LONGEST_SKILL
from campaigns.queries.rows import LARGEST_ID
from campaigns.rules.dice import MOST_FACES


class Reply(serializers.Serializer):
    """Shapes a view. A field that the view leaves out is left out, where the framework would send null."""

    def to_representation(self, instance: Any) -> dict[str, Any]:
        return {
            name: None if instance[name] is None else field.to_representation(instance[name])
            for name, field in self.fields.items()
            if name in instance and not field.write_only
        }


class ModelReply(Reply, serializers.ModelSerializer):
    """Takes each field's type and range from the model."""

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
        return values | {name: model._meta.get_field(name).get_default() for name in unset}


def an_id(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=LARGEST_ID, **options)


def ids(most: int = MOST_CHARACTERS, **options: Any) -> serializers.ListField:
    return serializers.ListField(child=an_id(), max_length=most, **{"required": False, **options})


def a_skill(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=LONGEST_SKILL, **options)


def skills(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=a_skill(), max_length=MOST_SKILLS_IN_A_LIST, **options)


def a_note() -> serializers.CharField:
    return serializers.CharField(max_length=LONGEST_NOTE, allow_blank=True, default="")


def times() -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=MOST_IN_A_ROW, help_text="The most rolls to make.")


def faces() -> serializers.ListField:
    return serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=100),
        max_length=MOST_FACES,
        allow_null=True,
        default=None,
        source="faces",
        help_text="Faces rolled at the table, in place of the server's dice.",
    )


def shown(field: type[serializers.Field], help_text: str | None = None, **options: Any) -> Any:
    """A field that only replies have."""
    return field(read_only=True, help_text=help_text, **options)


def shown_ids(help_text: str | None = None) -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(), read_only=True, help_text=help_text)


class DieSerializer(Reply):
    sides = serializers.IntegerField()
    face = serializers.IntegerField()


class EntrySerializer(Reply):
    id = serializers.IntegerField()
    kind = serializers.CharField()
    created = serializers.DateTimeField()
    today = serializers.IntegerField(help_text="The campaign's clock at the time.")
    actor = serializers.CharField(allow_blank=True, help_text="Blank for the clock's own ticks.")
    summary = serializers.CharField()
    note = serializers.CharField(allow_blank=True)
    fee = serializers.CharField(allow_blank=True)
    dice = DieSerializer(many=True)
    entered = serializers.BooleanField()
    characters = shown_ids("Everyone who took part.")
    project = serializers.IntegerField(allow_null=True)
    text = serializers.IntegerField(allow_null=True)
    voided = serializers.BooleanField()
    voided_by = shown(serializers.CharField)
    void_reason = shown(serializers.CharField)
    voids = shown_ids("The entries that this one voided.")
    passed = shown(serializers.BooleanField, "For a check or help.")
    learned = shown(serializers.BooleanField, "For study or a lesson.")
    gained = shown(serializers.DictField, "For research: `successes` and `insight`.", child=serializers.IntegerField())
    discoveries = shown_ids("The discoveries that it revealed.")


class StopSerializer(Reply):
    code = serializers.CharField()
    detail = serializers.CharField()


class RunSerializer(Reply):
    results = EntrySerializer(many=True)
    refusal = StopSerializer(allow_null=True, help_text="The refusal that ended the run early, if one did.")


class CopySerializer(serializers.Serializer):
    campaign = an_id(required=False, help_text="Another campaign in which the caller is a GM. By default, this one.")
