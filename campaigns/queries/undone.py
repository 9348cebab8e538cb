"""Which of a person's own entries have been undone, in any campaign."""

from collections.abc import Sequence
from typing import Any

from campaigns.models import Entry, Member


def own_undone(user: Any, entry_ids: Sequence[int]) -> list[int]:
    """Those of the entries that this user made, and that have been undone. One for GMs alone is told only to a GM."""
    undone = Entry.objects.filter(pk__in=entry_ids, actor=user.pk, voided_by__isnull=False).order_by("pk")
    return [
        pk
        for pk, campaign_id, gm_only in undone.values_list("pk", "campaign", "gm_only")
        if not gm_only or Member.objects.filter(campaign=campaign_id, user=user.pk, role="gm").exists()
    ]
