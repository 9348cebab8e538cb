"""The recap."""

from typing import get_args

from rest_framework import serializers

from campaigns.queries.viewer import Viewer
from campaigns.rules.time import MOST_IN_ALL
from campaigns.web import fields
from campaigns.web.endpoints import Shows
from yaosc_web.play.queries.recap import Audience, RecapInfo, recap_info


def a_reading(help_text: str) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=MOST_IN_ALL, required=False, help_text=help_text)


class RecapQuerySerializer(serializers.Serializer):
    start = a_reading("By default, what the clock read before time last passed. 0 asks for all from the outset.")
    end = a_reading("By default, what it reads now.")
    audience = serializers.ChoiceField(
        get_args(Audience),
        required=False,
        help_text="Whose view it is. By default `everyone` for a GM, and `me` for a player.",
    )
    before = fields.an_id(required=False, help_text="From a reply's `earlier`.")


class Recap(Shows):
    """A digest of a stretch of the clock, in Markdown."""

    asks, replies = RecapQuerySerializer, RecapInfo

    def show(self, viewer: Viewer) -> RecapInfo:
        return recap_info(viewer, **self.asked())
