"""Serializers for replies, built from the infos' TypedDicts. They shape each reply, and describe it in the schema."""

from datetime import datetime
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NotRequired, Union, get_args, get_origin, get_type_hints, is_typeddict

from rest_framework import serializers

from campaigns.queries.viewer import PAGE_ONLY

PLAIN: dict[object, type[serializers.Field]] = {
    bool: serializers.BooleanField,
    int: serializers.IntegerField,
    float: serializers.FloatField,
    datetime: serializers.DateTimeField,
    dict: serializers.DictField,
}


class Reply(serializers.Serializer):
    """A serializer that omits the fields which its info omits. The REST framework would send them as null."""

    def to_representation(self, instance: Any) -> dict[str, Any]:
        return {
            name: None if instance[name] is None else field.to_representation(instance[name])
            for name, field in self.fields.items()
            if name in instance
        }


def _field(hint: Any, **options: Any) -> serializers.Field | None:
    origin, parts = get_origin(hint), get_args(hint)
    if origin is NotRequired:
        return _field(parts[0], **options)
    if origin is Annotated:
        return None if PAGE_ONLY in parts else _field(parts[0], **options, help_text=parts[1])
    if origin in (Union, UnionType):
        [kind] = set(parts) - {NoneType}
        return _field(kind, **options, allow_null=True)
    if origin is Literal:
        return serializers.ChoiceField(parts, **options)
    if origin is list:
        return serializers.ListField(child=_field(parts[0]), **options)  # type: ignore[arg-type]
    if is_typeddict(hint):
        return reply_of(hint)(**options)
    return serializers.CharField(allow_blank=True, **options) if hint is str else PLAIN[origin or hint](**options)


@cache
def reply_of(info: Any) -> type[serializers.Serializer]:
    """The serializer for a TypedDict. `Annotated[int, "…"]` describes a field, and `PageOnly[int]` leaves it out."""
    if not is_typeddict(info):
        return info
    hints = get_type_hints(info, include_extras=True)
    fields = {name: _field(hint, required=name in info.__required_keys__) for name, hint in hints.items()}
    name = info.__name__.removesuffix("Info") + "Serializer"
    return type(name, (Reply,), {key: field for key, field in fields.items() if field} | {"__doc__": info.__doc__})
