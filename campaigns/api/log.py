"""The log, and undo."""

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from campaigns.actions.describing import LONGEST_LINE, describe_roll
from campaigns.actions.undo import void_entry
from campaigns.queries import log
from campaigns.queries.log import EntryView
from campaigns.queries.rows import LARGEST_ID
from campaigns.queries.viewer import Viewer
from campaigns.web import fields
from campaigns.web.endpoints import Lists, Logs, Shows

CASCADE_PAGE = 1000


class BeforeSerializer(serializers.Serializer):
    before = fields.an_id(required=False, help_text="Entries older than this one, newest first.")


class LogQuerySerializer(BeforeSerializer):
    after = fields.between(0, LARGEST_ID, required=False, help_text="Follow the log from this entry on, oldest first.")
    character = fields.an_id(required=False)
    project = fields.an_id(required=False)
    text = fields.an_id(required=False)
    kind = serializers.CharField(max_length=20, required=False)
    count = fields.between(1, 500, default=100, help_text="Entries in a page.")


class VoidSerializer(serializers.Serializer):
    reason = fields.a_note()
    cascade = serializers.BooleanField(default=False, help_text="Also void the later entries that rest on it.")


class LineSerializer(serializers.Serializer):
    note = serializers.CharField(max_length=LONGEST_LINE, allow_blank=True, help_text="Blank takes the line away.")


class Log(Lists):
    """The entries that the caller may see, newest first. With `after`, the newer ones, oldest first."""

    asks, replies = LogQuerySerializer, EntryView

    def list_all(self, viewer: Viewer, **query: int) -> list[EntryView]:
        return log.read_log(viewer, oldest_first="after" in query, **query)

    def get(self, request: Request, campaign_id: int, **ids: int) -> Response:
        viewer, query = self.reader(campaign_id, ids), self.asked()
        count = query.pop("count")
        entries, onward = self.list_all(viewer, count=count + 1, **query), None
        if len(entries) > count:
            cursor = "after" if "after" in query else "before"
            onward = replace_query_param(request.build_absolute_uri(), cursor, entries[count - 1]["id"])
        return self.listed(entries[:count], onward)


class OneEntry(Shows):
    """One entry of the log."""

    replies = EntryView
    find, view_of = log.find_entry, log.entry_view


class AddLine(Logs):
    """Say what a character did in a roll. It becomes the entry's `note`, in place of any that it had."""

    sends = LineSerializer
    find, does = log.find_entry, describe_roll


class Void(Lists, Logs):
    """POST voids an entry, and replies with the entry that records that. GET lists what a cascade would also void."""

    asks, sends = BeforeSerializer, VoidSerializer
    find, does = log.find_entry, void_entry
    gms_write = True

    def list_all(self, viewer: Viewer, entry_id: int, before: int = LARGEST_ID) -> list[EntryView]:
        """A page of them, and one more if there is another page."""
        later = [each for each in log.resting_on(viewer, log.find_entry(viewer, entry_id)) if each.pk < before]
        return log.entry_views(viewer, later[: CASCADE_PAGE + 1])

    def get(self, request: Request, campaign_id: int, **ids: int) -> Response:
        entries, onward = self.list_all(self.reader(campaign_id, ids), **ids, **self.asked()), None
        if len(entries) > CASCADE_PAGE:
            onward = replace_query_param(request.build_absolute_uri(), "before", entries[CASCADE_PAGE - 1]["id"])
        return self.listed(entries[:CASCADE_PAGE], onward)
