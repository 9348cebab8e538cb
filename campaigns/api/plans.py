"""Reading plans, and the gaps in the library."""

from rest_framework import serializers

from campaigns.queries.characters import find_character
from campaigns.queries.plans import (
    GapInfo,
    LessonOddsInfo,
    ReadingPlanInfo,
    gap_infos,
    lesson_outlooks,
    reading_plan_info,
)
from campaigns.queries.viewer import Viewer
from campaigns.rules.sheets import HIGHEST_SCORE, LOWEST_SCORE
from campaigns.web import fields
from campaigns.web.endpoints import Lists, Shows


class AmbitionSerializer(serializers.Serializer):
    skill = fields.a_skill()
    wanted = fields.between(LOWEST_SCORE, HIGHEST_SCORE, help_text="The score to reach.")


class ReadingPlan(Shows):
    """The texts that take a character to a wanted score in the least expected time."""

    asks, replies = AmbitionSerializer, ReadingPlanInfo

    def show(self, viewer: Viewer, character_id: int) -> ReadingPlanInfo:
        return reading_plan_info(viewer, find_character(viewer, character_id), **self.asked())


class LessonOdds(Lists):
    """What an offer is worth to its student, or else to the caller's characters or a GM's party."""

    replies = LessonOddsInfo
    list_all = staticmethod(lesson_outlooks)


class LibraryGaps(Lists):
    """Where each skill in the library runs out. For GMs."""

    replies = GapInfo
    list_all = staticmethod(gap_infos)
