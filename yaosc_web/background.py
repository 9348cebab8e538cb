"""What the server does by itself: clock ticks, automatic rolls, the outboxes, measuring, and clearing out old rows.

Every copy of the server runs this. All that they must agree on is in the database.
"""

import logging
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from time import monotonic

from django.contrib.sessions.models import Session
from django.db import InterfaceError, OperationalError, connection
from django.utils import timezone

from campaigns.actions.clearing import clear_leftovers
from campaigns.actions.schedule import play_on
from campaigns.actions.space import update_sizes
from campaigns.actions.transactions import writing
from campaigns.models import Receipt
from campaigns.queries.schedule import campaigns_due
from campaigns.rules.refusals import Refused
from yaosc_web.accounts.actions import finish_deletions
from yaosc_web.notices.discord.models import Post
from yaosc_web.notices.discord.outbox import send_next
from yaosc_web.notices.discord.queries import webhooks_due
from yaosc_web.notices.push.outbox import follow_new_campaigns, notify
from yaosc_web.notices.push.queries import subscriptions_due

log = logging.getLogger(__name__)

# In seconds. The pause between rounds also gathers a burst of rolls into one message.
BETWEEN_ROUNDS, BETWEEN_PRUNINGS, AFTER_A_FAULT, LONGEST_SENDING = 2, 6 * 3600, 300, 2
BETWEEN_CLEARINGS, BETWEEN_MEASURINGS = 20, 10
# After a job, wait this many times as long as it took, up to so many seconds. Measuring a huge campaign is slow.
REST_FOR_WORK, LONGEST_REST = 20, 60
SENDERS = 8
KEPT_FOR = timedelta(days=30)
PRUNED_AT_ONCE = 500


def prune() -> None:
    now = timezone.now()
    for old in (
        Receipt.objects.filter(created__lt=now - KEPT_FOR),
        Post.objects.filter(created__lt=now - KEPT_FOR),
        Session.objects.filter(expire_date__lt=now),
    ):
        # A few at a time, so that no roll waits long for SQLite's one writer.
        while batch := list(old.values_list("pk", flat=True)[:PRUNED_AT_ONCE]):
            with writing():
                old.filter(pk__in=batch).delete()


class Background:
    """The background thread, which runs what is due every two seconds. Calls to outside services go to thread pools."""

    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._senders = ThreadPoolExecutor(SENDERS, "discord")
        self._webhook_jobs: dict[int, Future[None]] = {}
        self._notifiers = ThreadPoolExecutor(SENDERS, "push")
        self._pushes: dict[int, Future[None]] = {}
        self._not_before: dict[str, float] = {}
        self._database_is_away = False

    @contextmanager
    def running(self) -> Iterator[None]:
        thread = threading.Thread(target=self._run, name="background", daemon=True)
        thread.start()
        try:
            yield
        finally:
            # A call that is under way is finished and recorded, or its message would be sent again.
            self._stopping.set()
            thread.join(BETWEEN_ROUNDS)
            self._notifiers.shutdown(cancel_futures=True)
            self._senders.shutdown(cancel_futures=True)

    def _run(self) -> None:
        while not self._stopping.is_set():
            self.make_round()
            self._stopping.wait(BETWEEN_ROUNDS)
        connection.close()

    def make_round(self) -> None:
        with self._logging_failure("Finding what is due"):
            sent = monotonic()
            while self._step_each_campaign():
                if monotonic() > sent + BETWEEN_ROUNDS:
                    self._start_sending()
                    sent = monotonic()
            self._start_sending()
            self._database_is_away = False
        for job, do, pause in (
            ("Subscribing", follow_new_campaigns, 0),
            ("Clearing", clear_leftovers, BETWEEN_CLEARINGS),
            ("Deleting accounts", finish_deletions, BETWEEN_CLEARINGS),
            ("Measuring", update_sizes, BETWEEN_MEASURINGS),
            ("Pruning", prune, BETWEEN_PRUNINGS),
        ):
            if self._may_try(job):
                with self._logging_failure(job):
                    began = monotonic()
                    do()
                    rest = min(REST_FOR_WORK * (monotonic() - began), LONGEST_REST) if pause else 0
                    self._not_before[job] = monotonic() + max(pause, rest)

    def _step_each_campaign(self) -> bool:
        """Take one step in each campaign that has work due, so that none holds up another.

        Returns whether there is more.
        """
        more = False
        for campaign_id in campaigns_due():
            if self._may_try(job := f"The clock of campaign {campaign_id}"):
                with self._logging_failure(job):
                    more |= play_on(campaign_id)
        return more

    def _start_sending(self) -> None:
        self._webhook_jobs = {pk: job for pk, job in self._webhook_jobs.items() if not job.done()}
        for webhook_id in webhooks_due():
            if webhook_id not in self._webhook_jobs and not self._stopping.is_set():
                self._webhook_jobs[webhook_id] = self._senders.submit(self._send_for_a_while, webhook_id)
        self._pushes = {pk: push for pk, push in self._pushes.items() if not push.done()}
        for pk in subscriptions_due():
            if pk not in self._pushes and not self._stopping.is_set():
                self._pushes[pk] = self._notifiers.submit(self._notify, pk)

    def _notify(self, subscription_id: int) -> None:
        with self._logging_failure(f"The notification of subscription {subscription_id}"):
            notify(subscription_id)
        connection.close()

    def _send_for_a_while(self, webhook_id: int) -> None:
        """Send a webhook's messages for a short while only, so that a backlog or a slow channel does not
        starve others.
        """
        ends = monotonic() + LONGEST_SENDING
        with self._logging_failure(f"The outbox of webhook {webhook_id}"):
            while send_next(webhook_id) and monotonic() < ends and not self._stopping.is_set():
                pass
        connection.close()

    def _may_try(self, job: str) -> bool:
        return monotonic() >= self._not_before.get(job, 0) and not self._stopping.is_set()

    @contextmanager
    def _logging_failure(self, job: str) -> Iterator[None]:
        """Log a job's failure and carry on. The job was rolled back, so it is still due and will be tried again."""
        try:
            yield
        except (OperationalError, InterfaceError) as error:
            if not self._database_is_away:
                log.warning("%s must wait for the database: %s", job, error)
            self._database_is_away = True
            connection.close()
        except Refused as refusal:
            log.warning("%s must wait: %s", job, refusal.detail)
            self._not_before[job] = monotonic() + AFTER_A_FAULT
        except Exception:
            log.exception("%s failed", job)
            self._not_before[job] = monotonic() + AFTER_A_FAULT
