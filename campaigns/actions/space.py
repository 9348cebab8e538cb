"""The limit on what an account stores, and the room that is kept free on the disk.

A campaign's `size` is measured in the background after it has changed, so the limit is enforced a little late.
"""

import shutil
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.models import F

from campaigns.actions.transactions import snapshot, writing
from campaigns.models import Campaign, Receipt
from campaigns.queries.belongings import account_size, measure, owner_size
from campaigns.rules.refusals import Refused

MEGABYTE = 2**20
# Estimates, in bytes, of a new campaign and of a receipt whose reply has been removed.
NEW_CAMPAIGN_BYTES, RECEIPT_BYTES = 16 * 1024, 300
# A small change of settings may go a tenth past the limit, so that a GM can still hide a text.
SMALL_CHANGE_GRACE = 1.1
# The free space to leave on the disk. With less, SQLite may be unable even to delete.
KEPT_FREE = 20 * MEGABYTE
MEASURED_AT_ONCE = 50
FULL = "storage_full"


def _require_within_limit(size: float) -> None:
    if size > settings.STORAGE_LIMIT > 0:
        limit = f"{settings.STORAGE_LIMIT / MEGABYTE:,g} MB"
        detail = f"Nothing was saved: the campaigns that one person owns may take up {limit}, and this would pass that."
        raise Refused(FULL, f"{detail} Their owner can export and delete one, or ask the host for more room.")


def require_space(user_id: int, more: int) -> None:
    _require_within_limit(account_size(user_id) + more)


def require_space_in(campaign_id: int, *, small_change: bool) -> None:
    """Refuse if the campaign's owner is over their limit."""
    _require_within_limit(owner_size(campaign_id) / (SMALL_CHANGE_GRACE if small_change else 1))


def require_space_for_file(campaign_id: int, size: int) -> None:
    _require_within_limit(owner_size(campaign_id) + size)
    if size > MEGABYTE:
        require_disk(size)


def require_space_for_campaign(user_id: int, size: int = NEW_CAMPAIGN_BYTES) -> None:
    """Refuse if a new campaign would take the user past their limit.

    The receipts of their deleted campaigns count too, or making and deleting campaigns could fill the disk.
    """
    require_space(user_id, size + RECEIPT_BYTES * Receipt.objects.filter(user_id=user_id, campaign=None).count())


def require_disk(more: int) -> None:
    """Refuse unless the database's disk has room for this many more bytes.

    PostgreSQL's disk cannot be seen from here, so it is taken to be the data folder's, as it is under Docker.
    """
    # PostgreSQL writes everything twice: to its write-ahead log, and to its tables.
    folder, needed = settings.DATA_DIR, 2 * more
    if connection.vendor == "sqlite":
        file = Path(connection.settings_dict["NAME"])
        with connection.cursor() as cursor:
            [[spare]] = cursor.execute("SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size")
        # All of the write-ahead log may have yet to move into the database.
        folder, needed = file.parent, max(0, more + Path(f"{file}-wal").stat().st_size - spare)
    if shutil.disk_usage(folder).free < KEPT_FREE + needed:
        raise Refused("no_disk_space", "Nothing was saved: the server's disk has no room for this. Tell its host.")


def update_size(campaign_id: int) -> None:
    """Measure a campaign, and store its size. It reads the whole campaign, so call it outside any transaction."""
    campaign = Campaign.objects.filter(pk=campaign_id)
    with snapshot():
        version, size = campaign.values_list("version", flat=True).first(), measure(campaign_id)
    with writing():
        # On PostgreSQL, a campaign that an action has locked is not waited for. It is measured again later.
        if campaign.select_for_update(skip_locked=True, no_key=True):
            campaign.update(size=size, measured_version=version)


def update_size_if_short(campaign_id: int) -> None:
    """Measure a campaign now if its owner has used half their limit, so that a deletion frees their room at once."""
    if 2 * owner_size(campaign_id) > settings.STORAGE_LIMIT > 0:
        update_size(campaign_id)


def update_sizes() -> None:
    """Measure some of the campaigns that have changed. They are picked at random, so that every one gets its turn."""
    changed = Campaign.objects.filter(version__gt=F("measured_version")).order_by("?")
    for campaign_id in changed.values_list("pk", flat=True)[:MEASURED_AT_ONCE]:
        update_size(campaign_id)
