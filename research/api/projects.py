"""Projects, and what a GM does to them."""

from typing import ClassVar

from rest_framework import serializers

from campaigns.actions.deleting import delete_unused
from campaigns.actions.writer import Writer
from campaigns.api.texts import Duplicates
from campaigns.queries.characters import known_characters
from campaigns.queries.viewer import Viewer
from campaigns.rules.sizes import LONGEST_TITLE
from campaigns.web import fields
from campaigns.web.endpoints import Creates, Data, Deletes, ListsInPages, Logs, Shows, Updates
from campaigns.web.fields import Settings
from research.actions import attempts, designs, own, progress, projects
from research.models import Project
from research.queries.project_settings import SETTINGS
from research.queries.project_types import ProjectInfo
from research.queries.projects import project_info
from research.queries.state import find_project, freed_by_deleting, known_projects
from research.rules.terms import LONGEST_GOAL, MOST_INSIGHT, MOST_SUCCESSES

# Of researchers, in one page of projects.
MOST_LINES = 6000


class ProjectSettingsSerializer(Settings):
    skills = fields.skills(required=False)
    secondary_skills = fields.skills(required=False)
    participants = fields.ids()
    prerequisites = fields.ids(projects.MOST_PREREQUISITES)
    crossed = serializers.ListField(
        child=fields.between(1, 100),
        max_length=100,
        required=False,
        allow_null=True,
        help_text="The numbers to cross off the card as a head start.",
    )
    outcomes = serializers.JSONField(
        required=False, allow_null=True, help_text="1 to 100 rows of `from`, `steps`, `text`, `tell_gm` and `gives`."
    )
    size = serializers.JSONField(
        required=False, allow_null=True, help_text="For a template: `unit`, `per_step` and `share`."
    )
    approaches = serializers.JSONField(
        required=False,
        allow_null=True,
        help_text="For a table: up to 8 of `name`, `checks`, `bonus`, `fee` and `most`.",
    )
    unsettable: ClassVar[tuple[str, ...]] = (
        *("description", "gm_notes", "fee", "step_name", "mark", "verb", "limit"),
        *("skills", "secondary_skills", "participants", "prerequisites"),
    )

    class Meta:
        model = Project
        fields: tuple[str, ...] = (*SETTINGS, "crossed")
        extra_kwargs = {name: {"allow_null": True} for name in projects.RESETTABLE}


class AdjustSerializer(serializers.Serializer):
    insight = fields.between(-MOST_INSIGHT, MOST_INSIGHT, default=0)
    successes = fields.between(-MOST_SUCCESSES, MOST_SUCCESSES, default=0)
    note = fields.a_note()


class ExtraAttemptsSerializer(serializers.Serializer):
    character = fields.an_id(source="character_id")
    amount = fields.between(-attempts.MOST_EXTRA_ATTEMPTS, attempts.MOST_EXTRA_ATTEMPTS)


class SplitSerializer(serializers.Serializer):
    titles = serializers.ListField(
        child=serializers.CharField(max_length=LONGEST_TITLE), min_length=1, max_length=designs.MOST_PARTS
    )
    goal = fields.between(1, LONGEST_GOAL, help_text="The goal of each smaller project.")


class StartSerializer(serializers.Serializer):
    character = fields.an_id(source="character_id")
    title = serializers.CharField(max_length=LONGEST_TITLE, allow_blank=True, default="")
    size = serializers.DecimalField(
        12,
        2,
        coerce_to_string=False,
        allow_null=True,
        default=None,
        help_text="For a template with a `size`, in its unit.",
    )


class Projects(ListsInPages, Creates):
    """The projects that the caller knows of."""

    sends, replies = ProjectSettingsSerializer, ProjectInfo
    list_all = staticmethod(known_projects)
    does, info_of = projects.create_project, project_info
    gms_write = True

    def page_size(self, viewer: Viewer) -> int:
        """Fewer projects to a page in a large campaign, since each has a line for each character."""
        return min(200, MOST_LINES // max(len(known_characters(viewer)), 1))


class OneProject(Shows, Updates, Deletes):
    """One project. `method`, `die`, `head_start` and `crossed` are fixed while a roll on it stands."""

    sends, replies = ProjectSettingsSerializer, ProjectInfo
    find, does, info_of = find_project, projects.update_project, project_info
    gms_write = True

    def destroy(self, writer: Writer, project_id: int) -> None:
        project = find_project(writer.viewer, project_id)
        delete_unused(writer, project, freed_by_deleting(writer.viewer, project))


class StartOwn(Creates):
    """Give a character their own copy of a template. Replies with the copy."""

    sends, replies = StartSerializer, ProjectInfo
    find, does, info_of = find_project, own.start_project, project_info


class GiveUp(Logs):
    """Archive a project of one's own."""

    find, does = find_project, own.give_up


class Adjust(Logs):
    """Move insight and successes up or down."""

    sends = AdjustSerializer
    find, does = find_project, progress.adjust
    gms_write = True


class ExtraAttempts(Logs):
    """Add to one character's allowance, or with a negative amount take back what was added."""

    sends = ExtraAttemptsSerializer
    find, does = find_project, attempts.give_extra_attempts
    gms_write = True


class Split(Creates):
    """Make smaller projects on the same terms, as prerequisites of this one. Replies with this one."""

    sends, replies = SplitSerializer, ProjectInfo
    find = find_project
    gms_write = True

    def perform(self, writer: Writer, data: Data, project_id: int) -> ProjectInfo:
        designs.split_project(writer, project_id=project_id, **data)
        return project_info(writer.viewer, find_project(writer.viewer, project_id))


class DuplicateProject(Duplicates):
    """Make a draft copy of a project, without its play, here or in another campaign."""

    replies = ProjectInfo
    find, does, info_of = find_project, designs.duplicate_project, project_info
