"""The campaign's Discord webhook."""

from rest_framework import serializers

from campaigns.actions.table import Table
from campaigns.queries.viewer import View, Viewer
from campaigns.web.endpoints import Creates, Data, Deletes, Shows, Updates
from campaigns.web.fields import shown
from campaigns.web.replies import Reply
from yaosc_web.notices import actions
from yaosc_web.notices.queries import chat_view
from yaosc_web.notices.rules import LONGEST_ADDRESS, TOPICS


class DiscordSerializer(Reply):
    address = serializers.CharField(
        max_length=LONGEST_ADDRESS, write_only=True, help_text="The webhook's URL. No reply ever holds it."
    )
    topics = serializers.ListField(
        child=serializers.ChoiceField(
            list(TOPICS), error_messages={"invalid_choice": f"Choose from {', '.join(TOPICS)}."}
        ),
        max_length=len(TOPICS),
    )
    connected = shown(serializers.BooleanField, "Whether an address has been given.")
    stopped = shown(serializers.BooleanField, "Discord no longer knows the address.")
    testing = shown(serializers.BooleanField, "A test message is waiting to be sent.")
    last_posted = shown(serializers.DateTimeField, allow_null=True)
    failure = shown(serializers.CharField, "Why the last try failed.", allow_blank=True)
    next_try = shown(serializers.DateTimeField, "After a failure.", allow_null=True)
    unsent = shown(serializers.ListField, "The latest news that was given up on.", child=serializers.CharField())


class Discord(Shows, Updates, Deletes):
    """Where the campaign's news is posted, what is posted, and how that is going. For GMs only."""

    sends = replies = DiscordSerializer
    gms_write = True

    def show(self, viewer: Viewer) -> View:
        return chat_view(viewer)

    def update(self, table: Table, data: Data) -> View:
        actions.update_webhook(table, **data)
        return chat_view(table.viewer)

    def destroy(self, table: Table) -> None:
        actions.remove_webhook(table)


class DiscordTest(Creates):
    """Put a test message in the outbox. Within a few seconds, `last_posted` or `failure` says how it went."""

    replies = DiscordSerializer
    gms_write = True

    def create(self, table: Table, data: Data) -> View:
        actions.send_test(table)
        return chat_view(table.viewer)


class DiscordUnsent(Creates, Deletes):
    """The news that was given up on. POST sends it again, and DELETE forgets it."""

    replies = DiscordSerializer
    gms_write = True

    def create(self, table: Table, data: Data) -> View:
        actions.send_again(table)
        return chat_view(table.viewer)

    def destroy(self, table: Table) -> None:
        actions.forget_unsent(table)
