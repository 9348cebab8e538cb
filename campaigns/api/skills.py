"""The campaign's skills."""

from rest_framework import serializers

from campaigns.actions.skills import rename_skill
from campaigns.queries.skills import SkillView, find_skill, known_skills, skill_view
from campaigns.queries.viewer import Viewer
from campaigns.web import fields
from campaigns.web.endpoints import Lists, Shows, Updates


class SkillSerializer(serializers.Serializer):
    name = fields.a_skill()


class Skills(Lists):
    """The skills that the caller knows of."""

    replies = SkillView

    def list_all(self, viewer: Viewer) -> list[SkillView]:
        return [skill_view(viewer, skill) for skill in known_skills(viewer)]


class OneSkill(Shows, Updates):
    """One skill, for GMs. A new `name` shows on every sheet, text, offer, project and entry."""

    sends, replies = SkillSerializer, SkillView
    find, does, view_of = find_skill, rename_skill, skill_view
    gms_write = True
