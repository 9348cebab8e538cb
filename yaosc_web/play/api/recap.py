"""The recap."""

from rest_framework import serializers

from campaigns.queries.viewer import View, Viewer
from campaigns.rules.time import MOST_IN_ALL
from campaigns.web import fields
from campaigns.web.endpoints import Shows
from campaigns.web.fields import Reply
from yaosc_web.play.queries.recap import AUDIENCES, recap_view


def a_reading(help_text: str) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=MOST_IN_ALL, required=False, help_text=help_text)


class RecapQuerySerializer(serializers.Serializer):
    start = a_reading("By default, what the clock read before time last passed.")
    end = a_reading("By default, what it reads now.")
    audience = serializers.ChoiceField(
        AUDIENCES, required=False, help_text="Whose view it is. By default `everyone` for a GM, and `me` for a player."
    )
    before = fields.an_id(required=False, help_text="From a reply's `earlier`.")


class EarlierSerializer(Reply):
    end = serializers.IntegerField()
    before = serializers.IntegerField()


class RecapSerializer(Reply):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    audience = serializers.ChoiceField(AUDIENCES)
    markdown = serializers.CharField()
    earlier = EarlierSerializer(
        allow_null=True, help_text="A long stretch comes in parts. Ask with these and `start` for the part before."
    )


class Recap(Shows):
    """A digest of a stretch of the clock, in Markdown."""

    asks, replies = RecapQuerySerializer, RecapSerializer

    def show(self, viewer: Viewer) -> View:
        return recap_view(viewer, **self.asked())
