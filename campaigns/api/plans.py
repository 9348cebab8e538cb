"""Reading plans, and the gaps in the library."""

from rest_framework import serializers

from campaigns.queries.characters import find_character
from campaigns.queries.plans import gap_views, lesson_outlooks, reading_plan_view
from campaigns.queries.viewer import View, Viewer
from campaigns.rules.sheets import HIGHEST_SCORE, LOWEST_SCORE
from campaigns.web import fields
from campaigns.web.endpoints import Lists, Shows
from campaigns.web.fields import Reply


class AmbitionSerializer(serializers.Serializer):
    skill = fields.a_skill()
    wanted = serializers.IntegerField(min_value=LOWEST_SCORE, max_value=HIGHEST_SCORE, help_text="The score to reach.")


class StageSerializer(Reply):
    score = serializers.IntegerField(help_text="The score that this stage raises by 1.")
    text = serializers.IntegerField()
    title = serializers.CharField()
    chance = serializers.FloatField(help_text="The chance in each period of study.")
    time = serializers.FloatField()


class ReadingPlanSerializer(Reply):
    skill = serializers.CharField()
    score = serializers.IntegerField()
    wanted = serializers.IntegerField()
    stuck_at = serializers.IntegerField(allow_null=True, help_text="Where the texts run out, if short of `wanted`.")
    time = serializers.FloatField(help_text="The expected time for all the stages.")
    periods = serializers.FloatField(help_text="The expected periods of study.")
    stages = StageSerializer(many=True)


class LessonOddsSerializer(Reply):
    character = serializers.IntegerField()
    lessons = serializers.FloatField(help_text="The expected number of lessons to the next point, momentum included.")


class GapSerializer(Reply):
    skill = serializers.CharField()
    score = serializers.IntegerField(help_text="No text with a die raises this score.")
    points = serializers.BooleanField(help_text="A text with points does, while they last.")
    summary = serializers.CharField()
    waiting = serializers.ListField(child=serializers.CharField(), help_text="Player characters at this score.")


class ReadingPlan(Shows):
    """The texts that take a character to a wanted score in the least expected time."""

    asks, replies = AmbitionSerializer, ReadingPlanSerializer

    def show(self, viewer: Viewer, character_id: int) -> View:
        return reading_plan_view(viewer, find_character(viewer, character_id), **self.asked())


class LessonOdds(Lists):
    """What an offer is worth to its student, or else to the caller's characters or a GM's party."""

    replies = LessonOddsSerializer

    def list_all(self, viewer: Viewer, lesson_id: int) -> list[View]:
        return lesson_outlooks(viewer, lesson_id)


class LibraryGaps(Lists):
    """Where each skill in the library runs out. For GMs."""

    replies = GapSerializer

    def list_all(self, viewer: Viewer) -> list[View]:
        return gap_views(viewer)
