"""The limit on what an account stores, and the room that is kept free on the disk.

A campaign's `size` grows by what each transaction writes. That overstates an edit, so now and then it is measured.
"""

import math
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection

from campaigns.models import Campaign, Member, Receipt
from campaigns.queries.belongings import COLUMN_BYTES, account_size
from campaigns.rules.refusals import Refused

MEGABYTE = 2**20
# The owner's campaigns are added up only when this one passes a multiple of this.
STEP = 16 * 1024
# A write that adds no row and no more than this may go a tenth past the limit. So a GM can still hide a text.
SMALL = 2048
# On a disk with less, SQLite may be unable to delete.
KEPT_FREE = 20 * MEGABYTE
RECEIPT_BYTES = 300
# The values that one transaction may add, with 100 bytes of text as one more. SQLite saves them in about 0.3 seconds.
MOST_ADDED = 400_000
FULL = "storage_full"


def require_space(user_id: int, more: int, *, grace: float = 1) -> None:
    if settings.STORAGE_LIMIT and account_size(user_id) + more > settings.STORAGE_LIMIT * grace:
        limit = f"{settings.STORAGE_LIMIT / MEGABYTE:,g} MB"
        detail = f"Nothing was saved: the campaigns that one person owns may take up {limit}, and this would pass that."
        raise Refused(FULL, f"{detail} Their owner can export and delete one, or ask the host for more room.")


def require_space_for_campaign(user_id: int, size: int = STEP) -> None:
    """Receipts that have outlived their campaign count here, or making and deleting could go on without end."""
    require_space(user_id, size + RECEIPT_BYTES * Receipt.objects.filter(user_id=user_id, campaign=None).count())


def require_disk(more: int) -> None:
    """PostgreSQL's disk cannot be seen from here. It is taken to be the data folder's, as it is under Docker."""
    # Everything is written twice there: to its log, and to its tables.
    folder, needed = settings.DATA_DIR, 2 * more
    if connection.vendor == "sqlite":
        file = Path(connection.settings_dict["NAME"])
        with connection.cursor() as cursor:
            [[spare]] = cursor.execute("SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size")
        # All of the write-ahead log may have yet to move into the database.
        folder, needed = file.parent, max(0, more + Path(f"{file}-wal").stat().st_size - spare)
    if shutil.disk_usage(folder).free < KEPT_FREE + needed:
        raise Refused("no_disk_space", "Nothing was saved: the server's disk has no room for this. Tell its host.")


def _text_bytes(value: Any) -> int:
    # PostgreSQL's driver wraps JSON.
    text = str(value.obj) if hasattr(value, "obj") else value
    return len(text.encode(errors="replace")) if isinstance(text, str) else 0


@dataclass
class Meter:
    """What one transaction writes. It is one of Django's execute wrappers."""

    campaign_id: int | None = None
    written: int = 0
    added: int = 0
    deletes: bool = False

    def __call__(self, execute: Callable[..., Any], sql: str, values: Any, many: bool, context: Any) -> Any:
        if self.campaign_id and values and sql.startswith(("INSERT", "UPDATE")):
            cells = [cell for row in values for cell in row] if many else values
            self.written += (text := sum(map(_text_bytes, cells)))
            if sql.startswith("INSERT"):
                self.written += COLUMN_BYTES * len(cells)
                self.added += 0 if Receipt._meta.db_table in sql else len(cells) + text // 100
            if self.added > MOST_ADDED:
                raise Refused("too_much", "Nothing was saved: that adds too much at once. Do it in smaller parts.")
        return execute(sql, values, many, context)

    def charge(self) -> bool:
        """Refuses what passes the owner's limit. Returns whether the campaign should be measured afresh."""
        if not self.campaign_id or not (self.written or self.deletes):
            return False
        with connection.cursor() as cursor:
            sql = f"UPDATE {Campaign._meta.db_table} SET size = size + %s WHERE id = %s RETURNING size"
            cursor.execute(sql, [self.written, self.campaign_id])
            [[size]] = cursor.fetchall()
        before = size - self.written
        if size // STEP == before // STEP and not self.deletes:
            return False
        owners = Member.objects.filter(campaign_id=self.campaign_id, is_owner=True).values_list("user", flat=True)
        owner = owners.first() or 0
        if self.deletes:
            return 0 < settings.STORAGE_LIMIT < 2 * account_size(owner)
        require_space(owner, 0, grace=1 if self.added or self.written > SMALL else 1.1)
        if self.written > MEGABYTE:
            require_disk(self.written)
        # Each time that it has grown by a tenth.
        return size > 4 * STEP and int(math.log(size, 1.1)) > int(math.log(before + 1, 1.1))
