"""The campaign's skills."""

from rest_framework import serializers

from campaigns.actions.skills import merge_skills, rename_skill
from campaigns.actions.writer import Writer
from campaigns.queries.merging import MergeInfo, Merger
from campaigns.queries.skills import SkillInfo, find_skill, known_skills, skill_info
from campaigns.queries.viewer import Viewer
from campaigns.web import fields
from campaigns.web.endpoints import Creates, Data, Lists, Shows, Updates


class SkillSerializer(serializers.Serializer):
    name = fields.a_skill()


class MergeSerializer(serializers.Serializer):
    into = fields.an_id(help_text="The skill that stays.")


class Skills(Lists):
    """The skills that the caller knows of."""

    replies = SkillInfo

    def list_all(self, viewer: Viewer) -> list[SkillInfo]:
        return [skill_info(viewer, skill) for skill in known_skills(viewer)]


class OneSkill(Shows, Updates):
    """One skill, for GMs. A new `name` shows on every sheet, text, offer, project and entry."""

    sends, replies = SkillSerializer, SkillInfo
    find, does, info_of = find_skill, rename_skill, skill_info
    gms_write = True


class MergeSkill(Shows, Creates):
    """POST merges this skill into another, for good. GET replies the same, and changes nothing. For GMs."""

    asks, sends, replies = MergeSerializer, MergeSerializer, MergeInfo
    find = find_skill
    gms_write = True

    def show(self, viewer: Viewer, skill_id: int) -> MergeInfo:
        return Merger(viewer, find_skill(viewer, skill_id), self.asked()["into"]).info()

    def perform(self, writer: Writer, data: Data, skill_id: int) -> MergeInfo:
        return merge_skills(writer, skill_id=skill_id, **data)
