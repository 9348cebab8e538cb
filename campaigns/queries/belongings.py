"""Finding every row that belongs to a campaign, and measuring their size."""

from functools import cache
from typing import Any

from django.apps import apps
from django.db import connection
from django.db.models import (
    BigIntegerField,
    BinaryField,
    CharField,
    Func,
    JSONField,
    Model,
    QuerySet,
    Sum,
    TextField,
    Value,
)
from django.db.models.functions import Length

from campaigns.models import Campaign, Member, Receipt

# What a column takes besides its text, with its share of the indexes.
COLUMN_BYTES = 16


@cache
def parents() -> dict[type[Model], Any]:
    """Map each model that belongs to a campaign to its foreign key towards that campaign. Parents come first."""
    found: dict[type[Model], Any] = {}
    newest: list[type[Model]] = [Campaign]
    while newest:
        known = len(found)
        for model in apps.get_models():
            for key in model._meta.fields:
                if key.related_model in newest and not key.null:
                    found.setdefault(model, key)
        newest = list(found)[known:]
    return found


def path_to_campaign(model: type[Model]) -> str:
    """The lookup that leads from one of these models to its campaign's id."""
    path, step = [], model
    while key := parents().get(step):
        path.append(key.name)
        step = key.related_model
    return "__".join([*path, "pk"])


def belonging_to(campaign_id: int, model: type[Model]) -> QuerySet[Any]:
    return model._default_manager.filter(**{path_to_campaign(model): campaign_id})


def _bytes_in(model: type[Model], campaign: int) -> int:
    length = "LENGTH(CAST(%(expressions)s AS BLOB))"
    if connection.vendor == "postgresql":
        length = "OCTET_LENGTH(%(expressions)s::text)"
    columns = model._meta.fields
    texts = [each.name for each in columns if isinstance(each, CharField | TextField | JSONField)]
    lengths = [Func(name, template=f"COALESCE({length}, 0)", output_field=BigIntegerField()) for name in texts]
    lengths += [Length(each.name) for each in columns if isinstance(each, BinaryField)]
    rows = Receipt.objects.filter(campaign_id=campaign) if model is Receipt else belonging_to(campaign, model)
    return rows.aggregate(size=Sum(sum(lengths, Value(COLUMN_BYTES * len(columns)))))["size"] or 0


def measure(campaign_id: int) -> int:
    """Estimate a campaign's size in bytes. It reads the whole campaign, so call it with no lock held."""
    models: list[type[Model]] = [*parents(), Receipt]
    return sum(_bytes_in(model, campaign_id) for model in models)


def account_size(user_id: int) -> int:
    """The bytes in the campaigns that someone owns."""
    return Member.objects.filter(user_id=user_id, is_owner=True).aggregate(size=Sum("campaign__size"))["size"] or 0


def owner_size(campaign_id: int) -> int:
    """The bytes in all the campaigns of this one's owner."""
    owned = Member.objects.filter(
        is_owner=True, user__memberships__campaign=campaign_id, user__memberships__is_owner=True
    )
    return sum(owned.values_list("campaign__size", flat=True))
