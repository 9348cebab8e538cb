"""The library, and study."""

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.actions import study, texts
from campaigns.actions.deleting import delete_unused
from campaigns.actions.writer import Writer, open_writer
from campaigns.models import Text
from campaigns.queries.log import RunInfo, run_info
from campaigns.queries.texts import SETTINGS, TextInfo, find_text, known_texts, text_info
from campaigns.web import fields
from campaigns.web.endpoints import CampaignEndpoint, Creates, Data, Deletes, Info, ListsInPages, Logs, Shows, Updates
from campaigns.web.fields import CopySerializer, Settings
from campaigns.web.pictures import PictureEndpoint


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

    sends, replies = TextSerializer, TextInfo
    list_all = staticmethod(known_texts)
    does, info_of = texts.create_text, text_info
    gms_write = True


class OneText(Shows, Updates, Deletes):
    """One text. `archived` puts it away, and brings it back."""

    sends, replies = TextSerializer, TextInfo
    find, does, info_of = find_text, texts.update_text, text_info
    gms_write = True

    def destroy(self, writer: Writer, text_id: int) -> None:
        delete_unused(writer, find_text(writer.viewer, text_id))


class TextPicture(PictureEndpoint):
    """A text's picture. POST replies with the text."""

    replies = TextInfo
    find, info_of = find_text, text_info


class Study(Logs):
    """One period of study."""

    sends = StudySerializer
    find, does = find_text, study.study


class StudyRun(Creates):
    """Several periods of study, one entry each, stopping at a refusal."""

    sends, replies = StudyRunSerializer, RunInfo
    find = find_text

    def perform(self, writer: Writer, data: Data, text_id: int) -> RunInfo:
        return run_info(writer.viewer, *study.keep_studying(writer, text_id=text_id, **data))


class Duplicates(CampaignEndpoint):
    """Copies something from the URL's campaign into the one named in the body, which is the one that is locked."""

    sends = CopySerializer
    gms_write = True

    def post(self, request: Request, campaign_id: int, **ids: int) -> Response:
        def work() -> Info:
            source = self.reader(campaign_id, ids)
            with open_writer(request.user, self.sent().get("campaign", campaign_id)) as writer:
                return self.perform(writer, {"source": source}, **ids)

        return self.created(work)


class DuplicateText(Duplicates):
    """Make a hidden copy of a text, here or in another campaign."""

    replies = TextInfo
    find, does, info_of = find_text, texts.duplicate_text, text_info
