"""What a character can do, their journal, what needs the GM, and the demo."""

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.api.campaigns import CampaignSerializer
from campaigns.queries.campaign import campaign_view
from campaigns.queries.characters import find_character, own_character
from campaigns.queries.viewer import View, Viewer, viewer_for
from campaigns.web.endpoints import Endpoint, Lists, Shows
from campaigns.web.fields import Reply, StopSerializer, shown
from yaosc_web.play.demo import make_demo
from yaosc_web.play.queries.characters import journal_view, options
from yaosc_web.play.queries.dashboard import needs


class OptionSerializer(Reply):
    kind = serializers.ChoiceField(("research", "lesson", "study"))
    title = serializers.CharField()
    project = shown(serializers.IntegerField)
    lesson = shown(serializers.IntegerField)
    text = shown(serializers.IntegerField)
    skill = shown(serializers.CharField)
    cost = serializers.IntegerField()
    fee = serializers.CharField(allow_blank=True)
    attempts_left = shown(serializers.IntegerField, allow_null=True)
    chance = shown(serializers.FloatField, "Of a success, or of a point.")
    insight_chance = shown(serializers.FloatField)
    momentum_chance = shown(serializers.FloatField)
    refusal = StopSerializer(allow_null=True, help_text="Why it would be refused now.")


def rows(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.DictField(), help_text=help_text)


class JournalSerializer(Reply):
    skills = rows("`skill`, `start`, `score`, and `steps`: each `today` and `score`.")
    read = rows("`text`, `title`, `skill`, `periods`, `points`.")
    teachers = rows("`teacher`, `name`, `skill`, `lessons`, `points`.")
    found = rows("`project`, `title`, `status`, `attempts`, and the titles of its `discoveries`.")


class NeedSerializer(Reply):
    kind = serializers.CharField()
    text = serializers.CharField()
    project = shown(serializers.IntegerField)
    roadblock = shown(serializers.IntegerField)
    character = shown(serializers.IntegerField)


class Options(Lists):
    """What a character can do now, with the cost and chances of each. For their player and for GMs."""

    replies = OptionSerializer
    find = find_character

    def list_all(self, viewer: Viewer, character_id: int) -> list[View]:
        return options(viewer, own_character(viewer, character_id))


class Journal(Shows):
    """A character's skills over time, what they read, who taught them and what they found."""

    replies = JournalSerializer

    def show(self, viewer: Viewer, character_id: int) -> View:
        return journal_view(viewer, find_character(viewer, character_id))


class Needs(Lists):
    """What needs a GM: roadblocks reached, researchers out of attempts, approvals and deadlines."""

    replies = NeedSerializer

    def list_all(self, viewer: Viewer) -> list[View]:
        return needs(viewer)


class Demo(Endpoint):
    """Make a demo campaign in mid-play, with the caller as its GM."""

    replies = CampaignSerializer

    def post(self, request: Request) -> Response:
        return self.created(lambda: campaign_view(viewer_for(request.user, make_demo(request.user).pk)))
