"""Sends what is due to Discord, as the server's background thread would."""

from yaosc_web.notices.discord.outbox import send_next
from yaosc_web.notices.discord.queries import webhooks_due


def drain():
    while due := webhooks_due():
        for webhook_id in due:
            send_next(webhook_id)


def trouble(game):
    return [need["text"] for need in game.gm.list("needs/") if need["kind"] == "discord"]
