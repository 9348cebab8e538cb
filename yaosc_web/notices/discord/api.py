"""The campaign's Discord webhook."""

from rest_framework import serializers

from campaigns.actions.writer import Writer
from campaigns.web.endpoints import Creates, Data, Deletes, Shows, Updates
from yaosc_web.notices.discord import actions
from yaosc_web.notices.discord.queries import DiscordInfo, chat_info
from yaosc_web.notices.discord.rules import LONGEST_ADDRESS, TOPICS


class DiscordSerializer(serializers.Serializer):
    address = serializers.CharField(max_length=LONGEST_ADDRESS, help_text="The webhook's URL. No reply ever holds it.")
    topics = serializers.ListField(
        child=serializers.ChoiceField(
            list(TOPICS), error_messages={"invalid_choice": f"Choose from {', '.join(TOPICS)}."}
        ),
        max_length=len(TOPICS),
    )


class Discord(Shows, Updates, Deletes):
    """Where the campaign's news is posted, what is posted, and how that is going. For GMs only."""

    sends, replies = DiscordSerializer, DiscordInfo
    show, destroy = staticmethod(chat_info), staticmethod(actions.remove_webhook)
    gms_write = True

    def perform(self, writer: Writer, data: Data) -> DiscordInfo:
        actions.update_webhook(writer, **data)
        return chat_info(writer.viewer)


class DiscordTest(Creates):
    """Put a test message in the outbox. Within a few seconds, `last_posted` or `failure` says how it went."""

    replies = DiscordInfo
    gms_write = True

    def perform(self, writer: Writer, data: Data) -> DiscordInfo:
        actions.send_test(writer)
        return chat_info(writer.viewer)


class DiscordUnsent(Creates, Deletes):
    """The news that was given up on. POST sends it again, and DELETE forgets it."""

    replies = DiscordInfo
    destroy = staticmethod(actions.forget_unsent)
    gms_write = True

    def perform(self, writer: Writer, data: Data) -> DiscordInfo:
        actions.send_again(writer)
        return chat_info(writer.viewer)
