"""The backup that the server makes each day, and which of the older ones it keeps."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.contrib.auth import get_user_model
from django.core.management import CommandError
from django.db import connection
from django.utils import timezone

from yaosc_web.hosting import backup_folder
from yaosc_web.hosting.backup_folder import DAILY, WEEKLY, Backup

log = logging.getLogger(__name__)

DAILIES_KEPT, WEEKLIES_KEPT = 7, 4
WEEK = timedelta(days=7)
# In seconds.
BETWEEN_LOOKS, AFTER_A_FAULT = 10, 900


def _so_far(*labels: str) -> list[Backup]:
    """The backups with these labels, newest first, without any that a wrong clock has dated in the future."""
    today = timezone.now().date()
    return [each for each in backup_folder.listed(*labels) if each.made.date() <= today]


def _is_due() -> bool:
    """Whether today's backup is missing. It looks in the folder, so a computer that was off catches up at once."""
    if any(each.made.date() == timezone.now().date() for each in _so_far(DAILY)):
        return False
    # Backups of an empty site would push out the ones that could bring it back.
    return get_user_model().objects.exists()


def _thin_out() -> None:
    """Turn each surplus daily backup into a weekly one, or delete it, and delete the surplus weeklies.

    It goes by their number and not their age, so a long pause deletes none.
    """
    for daily in reversed(_so_far(DAILY)[DAILIES_KEPT:]):
        if all(daily.made.date() - weekly.made.date() >= WEEK for weekly in _so_far(WEEKLY)):
            daily.file.rename(daily.file.with_name(daily.file.name.replace(DAILY, WEEKLY)))
        else:
            daily.file.unlink()
    for weekly in _so_far(WEEKLY)[WEEKLIES_KEPT:]:
        weekly.file.unlink()


def back_up_if_due() -> None:
    if not _is_due():
        return
    with backup_folder.locked(wait=AFTER_A_FAULT):
        # Another server that shares the folder may have made it meanwhile.
        if _is_due():
            # On a small disk the oldest backups are deleted to make room, but never the newest.
            backup_folder.add(DAILY, expendable=_so_far(DAILY, WEEKLY)[:0:-1])
            _thin_out()


@contextmanager
def backing_up() -> Iterator[None]:
    """Makes the dailies on a thread of their own, so that a long one holds up no tick."""
    stopping = threading.Event()

    def run() -> None:
        pause = BETWEEN_LOOKS
        while not stopping.wait(pause):
            pause = AFTER_A_FAULT
            try:
                back_up_if_due()
                pause = BETWEEN_LOOKS
            except CommandError as error:
                log.warning("The daily backup must wait. %s", error)
            except Exception:
                log.exception("The daily backup failed")
            connection.close()

    if settings.DAILY_BACKUPS:
        threading.Thread(target=run, name="backups", daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
