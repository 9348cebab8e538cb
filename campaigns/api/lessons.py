"""Lessons."""

from rest_framework import serializers

from campaigns.actions import lessons
from campaigns.models import Lesson
from campaigns.queries.lessons import LessonInfo, find_lesson, lesson_info, lesson_infos
from campaigns.web import fields
from campaigns.web.endpoints import Creates, Deletes, Lists, Logs, Shows, Updates
from campaigns.web.fields import Settings


class LessonSerializer(Settings):
    teacher = fields.an_id()
    student = fields.an_id(required=False, allow_null=True, help_text="Null offers the lessons to anyone.")
    skill = fields.a_skill()
    unsettable = ("fee",)

    class Meta:
        model = Lesson
        fields = ("teacher", "student", "skill", "die", "count", "cost", "fee")


class AttendSerializer(serializers.Serializer):
    character = fields.an_id(source="character_id", default=None, allow_null=True)
    dice = fields.faces()


class Lessons(Lists, Creates):
    """Offers of lessons, made by whoever may act for the teacher."""

    sends, replies = LessonSerializer, LessonInfo
    list_all = staticmethod(lesson_infos)
    does, info_of = lessons.offer_lessons, lesson_info


class OneLesson(Shows, Updates, Deletes):
    """One offer. Either side may withdraw it with DELETE."""

    sends, replies = LessonSerializer, LessonInfo
    find, does, info_of = find_lesson, lessons.update_offer, lesson_info
    destroy = staticmethod(lessons.withdraw_offer)


class Attend(Logs):
    """Attend one lesson. The teacher's die comes first."""

    sends = AttendSerializer
    find, does = find_lesson, lessons.attend
