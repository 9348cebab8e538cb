"""What is news to a member, in words for them, and which devices are waiting to hear."""

from collections.abc import Iterator
from typing import NamedTuple

from django.conf import settings
from django.contrib.auth import HASH_SESSION_KEY
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from campaigns.entries.private import Answered
from campaigns.entries.work import WorkEvent
from campaigns.models import AutoRolls, Entry
from campaigns.queries.characters import mine
from campaigns.queries.kinds import ran_by_itself
from campaigns.queries.log import entry_infos, visible
from campaigns.queries.viewer import Viewer, campaign_url
from campaigns.queries.work import task_of
from campaigns.rules.words import and_list
from research.entries.base import Movement, project_of
from research.entries.phrases import found_label
from research.queries.milestones import is_anothers_own
from research.queries.self_running import runners
from yaosc_web.notices.push.models import Device, Subscription
from yaosc_web.notices.push.rules import NewsLine
from yaosc_web.play.queries.dashboard import needs

# The kinds of entry that may be news: to whoever asked or plays the character, and to whoever knows of the project.
REPORTS, FINDS = (*Answered.names(), *WorkEvent.names()), Movement.names()


class Pending(NamedTuple):
    """Something that waits for the member, such as a roll that is ready. Its `key` is stable, and holds no text."""

    key: str
    line: NewsLine
    # The key to record if they act and leave it waiting.
    seen_key: str


def is_offered() -> bool:
    """Whether the site can send notifications. Browsers and push services both need it to be on https."""
    return settings.PUBLIC_URL.startswith("https://")


def is_logged_in(device: Device) -> bool:
    """Whether the device's session is still valid. One that has expired or been ended stays in the database a while."""
    proof = device.session.get_decoded().get(HASH_SESSION_KEY)
    return device.session.expire_date > timezone.now() and proof == device.user.get_session_auth_hash()


def _card(viewer: Viewer, character_id: int | None) -> str:
    return f"{campaign_url(viewer, 'play')}#character-{character_id}"


def pending_for(viewer: Viewer) -> Iterator[Pending]:
    for need in needs(viewer) if viewer.is_gm else ():
        about = (need.get(name) for name in ("kind", "project", "roadblock", "character", "request", "reminder"))
        key = " ".join(map(str, about)) + str(need.get("rereading", ""))
        yield Pending(key, NewsLine(need["text"], campaign_url(viewer)), key)
    for character in mine(viewer):
        task = task_of(viewer, character)
        if task and task.makes_rolls and not task.waiting() and task.has_its_time():
            key = f"ready {character.pk} {tuple(task.target)}"
            line = NewsLine(f"{character.name} has a roll ready: {task.title}", _card(viewer, character.pk))
            # A roll that they leave for later is news again, once, when time has passed.
            yield Pending(key, line, f"{key} {viewer.campaign.today}")


def latest_entry(viewer: Viewer) -> int:
    return Entry.objects.filter(campaign=viewer.campaign).order_by("-pk").values_list("pk", flat=True).first() or 0


def _happenings(viewer: Viewer, subscription: Subscription) -> Iterator[NewsLine]:
    characters = [each.pk for each in mine(viewer)]
    if viewer.is_gm and not characters:
        return
    entries = (
        visible(viewer)
        .filter(pk__gt=max(subscription.last_entry, subscription.member.seen), voided_by=None)
        .exclude(pk__in=subscription.own_entries)
        # Whoever gave the time was shown the rolls that it set off, and the work that those ended.
        .exclude(auto=True, cause__actor=viewer.user_id)
        .exclude(cause__auto=True, cause__cause__actor=viewer.user_id)
        .order_by("pk")
    )
    theirs = Q(request=None, character__in=characters) | Q(request__author=viewer.user_id)
    for info in entry_infos(viewer, list(entries.filter(theirs, kind__in=REPORTS))):
        text = f"{info['headline']}: {info['note']}" if info["kind"] == Answered.name else info["summary"]
        yield NewsLine(text, _card(viewer, info["characters"][0]))
    for entry in entries.filter(kind__in=FINDS).iterator():
        project, found = project_of(viewer, entry), Movement.of(entry).found(viewer, entry)
        if found and not is_anothers_own(viewer, project):
            titles = and_list([f"“{each.title}”" for each in found])
            line = f"{found_label(project, len(found))} in “{project.title}”: {titles}"
            yield NewsLine(line, campaign_url(viewer, "project", project.pk))
        # It was nobody's standing work, so no end of work tells them. A GM hears of it under Needs you.
        finished = ran_by_itself(entry) and Movement.of(entry).stopped_or_done(viewer, entry)[1]
        if finished and not viewer.is_gm and any(map(viewer.owns, runners(viewer, project))):
            yield NewsLine(f"“{project.title}” is complete", campaign_url(viewer, "project", project.pk))


def news_for(viewer: Viewer, subscription: Subscription) -> tuple[list[NewsLine], list[str]]:
    """The lines to send, with what waits for the member first, and the keys that they will then know."""
    known, lines, keys = set(subscription.known), [], []
    for each in pending_for(viewer):
        keys.append(each.seen_key if each.seen_key in known else each.key)
        if keys[-1] not in known:
            lines.append(each.line)
    return [*lines, *_happenings(viewer, subscription)], keys


def settled() -> QuerySet[Subscription]:
    """The subscriptions in campaigns that have no ticks or automatic rolls due."""
    rolling = Exists(AutoRolls.objects.filter(campaign=OuterRef("member__campaign")))
    return Subscription.objects.filter(~rolling).exclude(member__campaign__next_tick__lte=timezone.now())


def subscriptions_due() -> list[int]:
    """The ids of the subscriptions that may have news to send now, the longest waiting first."""
    due = settled().filter(waiting__gt=0, not_before__lte=timezone.now())
    return list(due.order_by("not_before").values_list("pk", flat=True)) if is_offered() else []


def not_subscribed(devices: QuerySet[Device]) -> list[tuple[int, int]]:
    """The (device, member) pairs of ids for campaigns that a device's user is in, and that it does not follow yet."""
    pairs = devices.filter(user__memberships__isnull=False).values_list("pk", "user__memberships")
    return list(pairs.difference(Subscription.objects.filter(device__in=devices).values_list("device", "member")))
