"""The recap."""

from typing import get_args

from rest_framework import serializers

from campaigns.actions.writer import Writer
from campaigns.queries.viewer import Viewer
from campaigns.rules.time import MOST_IN_ALL
from campaigns.web import fields
from campaigns.web.endpoints import Creates, Data, Shows
from yaosc_web.play.queries.recap import Audience, RecapInfo, recap_info
from yaosc_web.play.queries.untold import UntoldInfo, untold_info
from yaosc_web.play.telling import mark_told, take_back


def a_reading(help_text: str) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=MOST_IN_ALL, required=False, help_text=help_text)


class AudienceSerializer(serializers.Serializer):
    audience = serializers.ChoiceField(
        get_args(Audience),
        required=False,
        help_text="Whose view it is. By default `everyone` for a GM, and `me` for a player.",
    )


class RecapQuerySerializer(AudienceSerializer):
    start = a_reading("By default, what the clock read before time last passed. 0 asks for all from the outset.")
    end = a_reading("By default, what it reads now.")
    before = fields.an_id(required=False, help_text="From a reply's `earlier`.")


class Recap(Shows):
    """A digest of a stretch of the clock, in Markdown."""

    asks, replies = RecapQuerySerializer, RecapInfo

    def show(self, viewer: Viewer) -> RecapInfo:
        return recap_info(viewer, **self.asked())


class MarkSerializer(serializers.Serializer):
    mark = serializers.CharField(help_text="The `mark` of the recap that has been told.")


class Untold(Shows, Creates):
    """All that the caller has not yet marked as told, in Markdown. POST marks it, and replies with what is left."""

    asks, sends, replies = AudienceSerializer, MarkSerializer, UntoldInfo

    def show(self, viewer: Viewer) -> UntoldInfo:
        return untold_info(viewer, **self.asked())

    def perform(self, writer: Writer, data: Data) -> UntoldInfo:
        return untold_info(writer.viewer, audience=mark_told(writer, **data))


class TellingSerializer(serializers.Serializer):
    telling = fields.an_id(help_text="The `id` in `last_told`.")


class TakeBack(Creates):
    """Takes back the caller's last mark, and replies with all that is untold again."""

    sends, replies = TellingSerializer, UntoldInfo

    def perform(self, writer: Writer, data: Data) -> UntoldInfo:
        return untold_info(writer.viewer, audience=take_back(writer, **data))
