"""The log, and undo."""

from typing import Annotated, TypedDict

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from campaigns.actions.describing import LONGEST_LINE, describe_roll
from campaigns.actions.undo import void_entry
from campaigns.models import Entry
from campaigns.queries import log
from campaigns.queries.log import EntryInfo
from campaigns.queries.rows import LARGEST_ID
from campaigns.queries.undo import out_of_range
from campaigns.queries.viewer import RefusalInfo, Viewer, refusal_info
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

    asks, replies = LogQuerySerializer, EntryInfo

    def list_all(self, viewer: Viewer, **query: int) -> list[EntryInfo]:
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

    replies = EntryInfo
    find, info_of = log.find_entry, log.entry_info


class AddLine(Logs):
    """Say what a character did in a roll. It becomes the entry's `note`, in place of any that it had."""

    sends = LineSerializer
    find, does = log.find_entry, describe_roll


class VoidPreview(TypedDict):
    results: list[EntryInfo]
    next: str | None
    refusal: Annotated[RefusalInfo | None, "Why even a cascade would be refused: a number would leave its range."]
    in_the_way: Annotated[list[int], "With that refusal, the entries to void first, newest first."]


class Void(Lists, Logs):
    """POST voids an entry, and replies with the entry that records that. GET lists what a cascade would also void."""

    asks, sends, page = BeforeSerializer, VoidSerializer, VoidPreview
    find, does = log.find_entry, void_entry
    gms_write = True

    def list_all(self, viewer: Viewer, entry_id: int) -> list[Entry]:  # type: ignore[override]
        return log.resting_on(viewer, log.find_entry(viewer, entry_id))

    def get(self, request: Request, campaign_id: int, **ids: int) -> Response:
        viewer, before = self.reader(campaign_id, ids), self.asked().get("before", LARGEST_ID)
        later, onward = self.list_all(viewer, **ids), None
        listed = [each for each in later if each.pk < before]
        if len(listed) > CASCADE_PAGE:
            onward = replace_query_param(request.build_absolute_uri(), "before", listed[CASCADE_PAGE - 1].pk)
        entry = log.find_entry(viewer, **ids)
        refusal = out_of_range(viewer, [*later, entry]) if not entry.voided_by_id else None
        reply = self.listed(log.entry_infos(viewer, listed[:CASCADE_PAGE]), onward)
        reply.data |= {"refusal": refusal_info(refusal), "in_the_way": refusal.extra["in_the_way"] if refusal else []}
        return reply
