"""Lessons."""

from rest_framework import serializers

from campaigns.actions import lessons
from campaigns.actions.table import Table
from campaigns.models import Lesson
from campaigns.queries.lessons import LessonView, find_lesson, lesson_view, lesson_views
from campaigns.queries.log import EntryView, entry_view
from campaigns.queries.viewer import Viewer
from campaigns.web import fields
from campaigns.web.endpoints import Creates, Data, Deletes, Lists, Shows, Updates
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

    sends, replies = LessonSerializer, LessonView

    def list_all(self, viewer: Viewer) -> list[LessonView]:
        return lesson_views(viewer)

    def create(self, table: Table, data: Data) -> LessonView:
        return lesson_view(table.viewer, lessons.offer_lessons(table, values=data))


class OneLesson(Shows, Updates, Deletes):
    """One offer. Either side may withdraw it with DELETE."""

    sends, replies = LessonSerializer, LessonView
    find = find_lesson

    def show(self, viewer: Viewer, lesson_id: int) -> LessonView:
        return lesson_view(viewer, find_lesson(viewer, lesson_id))

    def update(self, table: Table, data: Data, lesson_id: int) -> LessonView:
        return lesson_view(table.viewer, lessons.update_offer(table, lesson_id=lesson_id, values=data))

    def destroy(self, table: Table, lesson_id: int) -> None:
        lessons.withdraw_offer(table, lesson_id=lesson_id)


class Attend(Creates):
    """Attend one lesson. The teacher's die comes first."""

    sends, replies = AttendSerializer, EntryView
    find = find_lesson

    def create(self, table: Table, data: Data, lesson_id: int) -> EntryView:
        return entry_view(table.viewer, lessons.attend(table, lesson_id=lesson_id, **data))
