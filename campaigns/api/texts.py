"""The library, and study."""

from collections.abc import Callable

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.actions import study, texts
from campaigns.actions.deleting import delete_unused
from campaigns.actions.table import Table, open_table
from campaigns.models import Text
from campaigns.queries.log import EntryView, RunView, entry_view, run_view
from campaigns.queries.texts import SETTINGS, TextView, find_text, known_texts, text_view
from campaigns.queries.viewer import Viewer
from campaigns.web import fields
from campaigns.web.endpoints import CampaignEndpoint, Creates, Data, Deletes, ListsInPages, Shows, Updates, View
from campaigns.web.fields import CopySerializer, Settings


class TextSerializer(Settings):
    skills = fields.skills()
    holders = fields.ids()
    unsettable = ("description", "gm_notes", "fee", "holders")

    class Meta:
        model = Text
        fields = SETTINGS


class StudentSerializer(serializers.Serializer):
    character = fields.an_id(source="character_id")
    skill = fields.a_skill(default=None, allow_null=True, help_text="Needed if the text has several.")


class StudySerializer(StudentSerializer):
    dice = fields.faces()


class StudyRunSerializer(StudentSerializer):
    times = fields.times()


class Texts(ListsInPages, Creates):
    """The texts that the caller knows of."""

    sends, replies = TextSerializer, TextView
    list_all, view_of = staticmethod(known_texts), staticmethod(text_view)
    gms_write = True

    def create(self, table: Table, data: Data) -> TextView:
        return text_view(table.viewer, texts.create_text(table, values=data))


class OneText(Shows, Updates, Deletes):
    """One text. `archived` puts it away, and brings it back."""

    sends, replies = TextSerializer, TextView
    find = find_text
    gms_write = True

    def show(self, viewer: Viewer, text_id: int) -> TextView:
        return text_view(viewer, find_text(viewer, text_id))

    def update(self, table: Table, data: Data, text_id: int) -> TextView:
        return text_view(table.viewer, texts.update_text(table, text_id=text_id, values=data))

    def destroy(self, table: Table, text_id: int) -> None:
        delete_unused(table, find_text(table.viewer, text_id))


class Study(Creates):
    """One period of study."""

    sends, replies = StudySerializer, EntryView
    find = find_text

    def create(self, table: Table, data: Data, text_id: int) -> EntryView:
        return entry_view(table.viewer, study.study(table, text_id=text_id, **data))


class StudyRun(Creates):
    """Several periods of study, one entry each, stopping at a refusal."""

    sends, replies = StudyRunSerializer, RunView
    find = find_text

    def create(self, table: Table, data: Data, text_id: int) -> RunView:
        return run_view(table.viewer, *study.keep_studying(table, text_id=text_id, **data))


class Duplicates(CampaignEndpoint):
    """Reads from the URL's campaign and writes to the body's, so it is the latter that is locked."""

    sends = CopySerializer
    gms_write = True
    copy: Callable[..., View]

    def post(self, request: Request, campaign_id: int, **ids: int) -> Response:
        def work() -> View:
            source = self.reader(campaign_id, ids)
            with open_table(request.user, self.sent().get("campaign", campaign_id)) as table:
                return self.copy(table, source, **ids)

        return self.created(work)


class DuplicateText(Duplicates):
    """Make a hidden copy of a text, here or in another campaign."""

    replies = TextView
    find = find_text

    def copy(self, table: Table, source: Viewer, text_id: int) -> TextView:
        return text_view(table.viewer, texts.duplicate_text(table, source=source, text_id=text_id))
