"""The campaign's skills."""

from rest_framework import serializers

from campaigns.actions.skills import rename_skill
from campaigns.actions.table import Table
from campaigns.queries.skills import SkillView, find_skill, known_skills, skill_view
from campaigns.queries.viewer import Viewer
from campaigns.web import fields
from campaigns.web.endpoints import Data, Lists, Shows, Updates


class SkillSerializer(serializers.Serializer):
    name = fields.a_skill()


class Skills(Lists):
    """The skills that the caller knows of."""

    replies = SkillView

    def list_all(self, viewer: Viewer) -> list[SkillView]:
        return [skill_view(viewer, skill) for skill in known_skills(viewer)]


class OneSkill(Shows, Updates):
    """One skill. A new `name` shows on every sheet, text, offer, project and entry."""

    sends, replies = SkillSerializer, SkillView
    find = find_skill
    gms_write = True

    def show(self, viewer: Viewer, skill_id: int) -> SkillView:
        return skill_view(viewer, find_skill(viewer, skill_id))

    def update(self, table: Table, data: Data, skill_id: int) -> SkillView:
        return skill_view(table.viewer, rename_skill(table, skill_id=skill_id, **data))
