"""Deleting a campaign's rows in small batches, so that other campaigns' writes are not held up."""

from array import array
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from campaigns.actions.transactions import NOT_KEPT, after_writing, writing
from campaigns.models import Campaign, Entry, Invite, Member, Receipt
from campaigns.models.work import AutoRolls
from campaigns.queries.belongings import belonging_to, parents
from campaigns.queries.deleting import links_of

# The `version` that marks a campaign as being imported. Each batch renews its `created`, to show that it is alive.
UNFINISHED = -1
ABANDONED_AFTER = timedelta(minutes=2)
# The `version` that marks a campaign as deleted. It is far below 0, since an action that was waiting may still raise
# it.
DELETED = -(2**62)
AT_ONCE = 500


def discard(campaign_id: int) -> None:
    """Mark a campaign as deleted and remove its members, so that nobody sees it once this transaction ends.

    Its other rows are deleted afterwards, by `clear_leftovers` if the server stops meanwhile.
    """
    with writing() as current:
        Campaign.objects.filter(pk=campaign_id).update(version=DELETED, next_tick=None)
        for model in (AutoRolls, Invite, Member):
            model.objects.filter(campaign_id=campaign_id).delete()
        current.campaign_id = None
        after_writing(lambda: _clear(campaign_id))


def clear_leftovers() -> None:
    """Finish the deletions that were interrupted, and delete the imports that were."""
    silent = Campaign.objects.filter(version=UNFINISHED, created__lt=timezone.now() - ABANDONED_AFTER)
    if silent.exists():
        with writing():
            silent.update(version=DELETED)
    for campaign_id in Campaign.objects.filter(version__lt=UNFINISHED, members=None).values_list("pk", flat=True):
        _clear(campaign_id)


def in_batches(rows: QuerySet[Any], change: Callable[[QuerySet[Any]], object]) -> None:
    """Apply `change` to the rows, a batch at a time, each batch in a transaction of its own."""
    ids = array("q", rows.values_list("pk", flat=True).iterator())
    for start in range(0, len(ids), AT_ONCE):
        with writing():
            change(rows.model._default_manager.filter(pk__in=ids[start : start + AT_ONCE]))


def update_in_batches(rows: QuerySet[Any], **values: object) -> None:
    in_batches(rows, lambda batch: batch.update(**values))


def _clear(campaign_id: int) -> None:
    # Keep the receipts, without their replies, so that a repeat of an old request is still not carried out.
    update_in_batches(Receipt.objects.filter(campaign_id=campaign_id), campaign=None, reply=NOT_KEPT)
    for link in (link.name for link in links_of(Entry) if link.related_model is Entry):
        update_in_batches(belonging_to(campaign_id, Entry).filter(**{f"{link}__isnull": False}), **{link: None})
    # Delete the rows that refer to entries, then the entries, then children before their parents, so that little is
    # left to cascade.
    naming = [model for model in parents() if any(link.related_model is Entry for link in links_of(model))]
    for model in dict.fromkeys([*sorted(naming, key=lambda each: each is Entry), *reversed(parents())]):
        in_batches(belonging_to(campaign_id, model), QuerySet.delete)
    with writing():
        Campaign.objects.filter(pk=campaign_id).delete()
