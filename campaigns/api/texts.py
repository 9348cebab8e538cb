"""The library, and study."""

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.actions import study, texts
from campaigns.actions.deleting import delete_unused
from campaigns.actions.table import Table, open_table
from campaigns.models import Text
from campaigns.queries.log import RunView, run_view
from campaigns.queries.texts import SETTINGS, TextView, find_text, known_texts, text_view
from campaigns.web import fields
from campaigns.web.endpoints import CampaignEndpoint, Creates, Data, Deletes, ListsInPages, Logs, Shows, Updates, View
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
    list_all = staticmethod(known_texts)
    does, view_of = texts.create_text, text_view
    gms_write = True


class OneText(Shows, Updates, Deletes):
    """One text. `archived` puts it away, and brings it back."""

    sends, replies = TextSerializer, TextView
    find, does, view_of = find_text, texts.update_text, text_view
    gms_write = True

    def destroy(self, table: Table, text_id: int) -> None:
        delete_unused(table, find_text(table.viewer, text_id))


class Study(Logs):
    """One period of study."""

    sends = StudySerializer
    find, does = find_text, study.study


class StudyRun(Creates):
    """Several periods of study, one entry each, stopping at a refusal."""

    sends, replies = StudyRunSerializer, RunView
    find = find_text

    def perform(self, table: Table, data: Data, text_id: int) -> RunView:
        return run_view(table.viewer, *study.keep_studying(table, text_id=text_id, **data))


class Duplicates(CampaignEndpoint):
    """Reads from the URL's campaign and writes to the body's, so it is the latter that is locked."""

    sends = CopySerializer
    gms_write = True

    def post(self, request: Request, campaign_id: int, **ids: int) -> Response:
        def work() -> View:
            source = self.reader(campaign_id, ids)
            with open_table(request.user, self.sent().get("campaign", campaign_id)) as table:
                return self.perform(table, {"source": source}, **ids)

        return self.created(work)


class DuplicateText(Duplicates):
    """Make a hidden copy of a text, here or in another campaign."""

    replies = TextView
    find, does, view_of = find_text, texts.duplicate_text, text_view
