"""Lessons."""

from rest_framework import serializers

from campaigns.actions import lessons
from campaigns.actions.table import Table
from campaigns.models import Lesson
from campaigns.queries.lessons import find_lesson, lesson_view, lesson_views
from campaigns.queries.log import entry_view
from campaigns.queries.viewer import View, Viewer
from campaigns.web import fields
from campaigns.web.endpoints import Creates, Data, Deletes, Lists, Shows, Updates
from campaigns.web.fields import EntrySerializer, ModelReply, shown


class LessonSerializer(ModelReply):
    teacher = fields.an_id()
    student = fields.an_id(required=False, allow_null=True, help_text="Null offers the lessons to anyone.")
    given = shown(serializers.IntegerField)
    lessons_left = shown(serializers.IntegerField, "Null for an offer without end.", allow_null=True)
    in_effect = shown(serializers.DictField, "`cost`, with its default filled in.")
    unsettable = ("fee",)

    class Meta:
        model = Lesson
        fields = (
            "id",
            "teacher",
            "student",
            "skill",
            "die",
            "count",
            "cost",
            "fee",
            "given",
            "lessons_left",
            "in_effect",
        )


class AttendSerializer(serializers.Serializer):
    character = fields.an_id(source="character_id", default=None, allow_null=True)
    dice = fields.faces()


class Lessons(Lists, Creates):
    """Offers of lessons, made by whoever may act for the teacher."""

    sends = replies = LessonSerializer

    def list_all(self, viewer: Viewer) -> list[View]:
        return lesson_views(viewer)

    def create(self, table: Table, data: Data) -> View:
        return lesson_view(table.viewer, lessons.offer_lessons(table, values=data))


class OneLesson(Shows, Updates, Deletes):
    """One offer. Either side may withdraw it with DELETE."""

    sends = replies = LessonSerializer
    find = find_lesson

    def show(self, viewer: Viewer, lesson_id: int) -> View:
        return lesson_view(viewer, find_lesson(viewer, lesson_id))

    def update(self, table: Table, data: Data, lesson_id: int) -> View:
        return lesson_view(table.viewer, lessons.update_offer(table, lesson_id=lesson_id, values=data))

    def destroy(self, table: Table, lesson_id: int) -> None:
        lessons.withdraw_offer(table, lesson_id=lesson_id)


class Attend(Creates):
    """Attend one lesson. The teacher's die comes first."""

    sends, replies = AttendSerializer, EntrySerializer
    find = find_lesson

    def create(self, table: Table, data: Data, lesson_id: int) -> View:
        return entry_view(table.viewer, lessons.attend(table, lesson_id=lesson_id, **data))
