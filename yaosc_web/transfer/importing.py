"""Making a new campaign from a file. Until the last transaction gives it a GM it has no members, so nobody sees it."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from typing import IO, Annotated, Any, TypedDict

from django.db import OperationalError
from django.utils import timezone

from campaigns.actions.campaign import require_may_add_campaign
from campaigns.actions.clearing import UNFINISHED, discard
from campaigns.actions.input import MOST_SKILLS_IN_A_CAMPAIGN
from campaigns.actions.joining import add_member
from campaigns.actions.space import require_disk, require_space_for_campaign
from campaigns.actions.transactions import Key, first_reply, run_once, writing
from campaigns.models import Campaign
from campaigns.models.fields import LARGEST_COUNT
from campaigns.queries.belongings import COLUMN_BYTES, measure
from campaigns.queries.campaign import CampaignInfo, campaign_info
from campaigns.queries.viewer import viewer_for
from campaigns.rules.sizes import MOST_CHARACTERS, MOST_TEXTS
from campaigns.rules.words import MOST_NAMES, some_names
from research.actions.projects import MOST_PROJECTS
from yaosc_web.transfer.checking import check_campaign, typed_rows
from yaosc_web.transfer.layout import sections
from yaosc_web.transfer.models import FormerPlayer
from yaosc_web.transfer.saving import Saver, still_saving
from yaosc_web.transfer.scanning import MOST_ROWS, Document, scanned
from yaosc_web.transfer.versions import CAMPAIGN

MOST_ENTRIES = 1_000_000
AS_IN_PLAY = {
    "skills": MOST_SKILLS_IN_A_CAMPAIGN,
    "characters": MOST_CHARACTERS,
    "texts": MOST_TEXTS,
    "projects": MOST_PROJECTS,
}


class PlayedBefore(TypedDict):
    character: int
    name: str
    player: Annotated[str, "A username on the server that made the file. It gives no access here."]


class ImportedCampaign(CampaignInfo):
    players: Annotated[list[PlayedBefore], "Who played whom."]
    warnings: list[str]


def _open_to(user: Any, campaign: Campaign, created: datetime, due: datetime | None) -> ImportedCampaign:
    still_saving(campaign)
    require_may_add_campaign(user, "file")
    require_space_for_campaign(user.pk, campaign.size)
    # Ticks that fell due since the export are skipped.
    campaign.next_tick = due and max(due, campaign.schedule.timetable.after(timezone.now()))
    campaign.created, campaign.version = created, 0
    campaign.save(update_fields=["next_tick", "created", "version", "size"])
    add_member(campaign, user, role="gm", is_owner=True)
    former = FormerPlayer.objects.filter(character__campaign=campaign).select_related("character").order_by("pk")
    players = [PlayedBefore(character=x.character_id, name=x.character.name, player=x.username) for x in former]
    warnings = []
    if players:
        played: dict[str, list[str]] = {}
        for each in players:
            played.setdefault(each["player"], []).append(each["name"])
        before = "; ".join(f"{player} played {some_names(played[player])}" for player in list(played)[:MOST_NAMES])
        before += "; and there were others" * (len(played) > MOST_NAMES)
        how = "Invite your players under Party. There each can ask for their characters, and you can take your own."
        warnings.append(f"Before, {before}. {how}")
    if due:
        warnings.append("The real-time clock runs on from its next tick. Those since the export are not made up.")
    return {**campaign_info(viewer_for(user, campaign.pk)), "players": players, "warnings": warnings}


def _size_when_saved(document: Document) -> int:
    columns = sum(document.lengths[each.name] * len(each.model._meta.fields) for each in sections().values())
    return COLUMN_BYTES * columns + sum(spool.seek(0, os.SEEK_END) for spool in document.lists.values())


def import_campaign(
    *,
    user: Any,
    file: IO[bytes],
    key: Key | None = None,
    shape: Callable[[ImportedCampaign], Mapping[str, object]] = dict,
    any_size: bool = False,
) -> ImportedCampaign:
    """Import a campaign's file, once for each idempotency `key`. `shape` makes the reply that is kept for a repeat."""
    if first := first_reply(user, key):
        return first
    require_may_add_campaign(user, "file")
    most = {"entries": MOST_ENTRIES}
    lists = {
        s.name: LARGEST_COUNT if any_size else most.get(s.name, MOST_ROWS) for s in sections().values() if not s.single
    }
    singles = [section.name for section in sections().values() if section.single]
    with scanned(file, CAMPAIGN, lists | AS_IN_PLAY, "exported", *singles) as document:
        named_entries, section = check_campaign(document), sections()[Campaign]
        require_space_for_campaign(user.pk, size := _size_when_saved(document))
        require_disk(size)
        [(given, _)] = typed_rows(document, section)
        settings = {name: given[name] for name in section.columns.keys() - {"created", "next_tick", *section.keys}}
        with writing():
            campaign = Campaign.objects.create(**settings, version=UNFINISHED)

        def finish() -> Mapping[str, object]:
            with writing() as current:
                current.campaign_id = campaign.pk
                return shape(_open_to(user, campaign, given["created"], given["next_tick"]))

        try:
            Saver(document, campaign, named_entries).save()
            campaign.size = measure(campaign.pk)
            return run_once(user, key, finish)
        finally:
            # If this cannot be written now, the background thread does it later.
            with suppress(OperationalError):
                if Campaign.objects.filter(pk=campaign.pk, version__lt=0).exists():
                    discard(campaign.pk)
