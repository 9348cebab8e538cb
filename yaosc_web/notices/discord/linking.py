"""Linking an account to a person in Discord: the site shows a code, and they type it there."""

from datetime import timedelta
from typing import Annotated, TypedDict

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.crypto import get_random_string

from campaigns.actions.transactions import writing
from campaigns.rules.refusals import Refused
from yaosc_web.accounts.models import User
from yaosc_web.accounts.passwords import lock_account
from yaosc_web.hosting import allowances
from yaosc_web.notices.discord.models import DiscordUser

# Without those that look alike.
LETTERS, CODE_LENGTH = "ABCDEFGHJKMNPQRSTUVWXYZ23456789", 8
CODE_LASTS = timedelta(minutes=10)
GUESSES, GUESSING_PERIOD = 5, timedelta(minutes=15)


class DiscordLinkInfo(TypedDict):
    linked: bool
    name: Annotated[str, "Their name in Discord when they linked it."]
    mention: Annotated[bool, "Whether a digest mentions them."]
    code: Annotated[str | None, "To type after `/downtime code:`. It works once, and for ten minutes."]


def link_info(user: User) -> DiscordLinkInfo:
    row = DiscordUser.objects.filter(user=user).first() or DiscordUser()
    code = row.code if row.code_expires > timezone.now() else None
    return {"linked": bool(row.discord_id), "name": row.name, "mention": row.mention, "code": code}


def linked_user(discord_id: str) -> User | None:
    row = DiscordUser.objects.select_related("user").filter(discord_id=discord_id, user__is_active=True).first()
    return row.user if row else None


@writing()
def make_code(user: User) -> None:
    """Make the user's linking code, or renew the live one, so that a double tap cannot show a dead code."""
    if not settings.DISCORD_PUBLIC_KEY:
        raise Refused("no_discord", "This server's host has not set up /downtime in Discord.")
    lock_account(user)
    row, _ = DiscordUser.objects.select_for_update().get_or_create(user=user)
    row.code = link_info(user)["code"] or get_random_string(CODE_LENGTH, LETTERS)
    row.code_expires = timezone.now() + CODE_LASTS
    row.save()


def use_code(typed: str, *, discord_id: str, name: str) -> User:
    """Link a Discord user to the account whose code they typed. This replaces any link that either had."""
    granted, until = allowances.take(f"discord codes {discord_id}", limit=GUESSES, period=GUESSING_PERIOD)
    if not granted:
        raise allowances.Exhausted(until, "codes")
    code = "".join(filter(str.isalnum, typed)).upper()
    with writing():
        row = DiscordUser.objects.select_for_update().filter(code=code, code_expires__gt=timezone.now()).first()
        if row is None:
            raise ValidationError("That code is wrong, used or out of date. Get another on your account page.")
        DiscordUser.objects.filter(discord_id=discord_id).exclude(pk=row.pk).delete()
        row.discord_id, row.name, row.code = discord_id, name[:100], None
        row.save()
    return row.user


@writing()
def set_mention(user: User, *, mention: bool) -> None:
    if not DiscordUser.objects.filter(user=user).exclude(discord_id=None).update(mention=mention):
        raise Refused("no_discord", "Link your account to Discord first.")


@writing()
def unlink(user: User) -> None:
    DiscordUser.objects.filter(user=user).delete()
