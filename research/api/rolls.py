"""Working on a project, alone or together."""

from rest_framework import serializers

from campaigns.actions.writer import Writer
from campaigns.queries.characters import find_character
from campaigns.queries.log import RunInfo, run_info
from campaigns.queries.rows import LARGEST_ID
from campaigns.queries.viewer import Viewer
from campaigns.web import fields
from campaigns.web.endpoints import Creates, Data, Lists, Logs, Shows
from research.actions import attempts, teams
from research.queries.state import find_project
from research.queries.teams import VolunteerInfo, volunteer_info, volunteer_infos


class RollSerializer(serializers.Serializer):
    character = fields.an_id(source="character_id")
    dice = fields.faces()


class AttemptSerializer(RollSerializer):
    approach = fields.an_approach()


class AttemptRunSerializer(serializers.Serializer):
    character = fields.an_id(source="character_id")
    times = fields.times()
    approach = fields.an_approach()


class HelpSerializer(RollSerializer):
    helping = fields.an_id(source="helping_id")


class VolunteerSerializer(serializers.Serializer):
    character = fields.an_id()
    rolls = fields.between(0, teams.MOST_VOLUNTEERED, default=1, help_text="0 withdraws.")


class TeamRollSerializer(serializers.Serializer):
    characters = fields.ids(source="character_ids", allow_null=True, help_text="GMs only. By default, the volunteers.")
    after = fields.between(
        0,
        LARGEST_ID,
        default=None,
        allow_null=True,
        help_text="The last entry that you have seen. If the team has rolled since, the reply is that roll.",
    )
    dice = fields.faces()


class Attempts(Logs):
    """One attempt at a project."""

    sends = AttemptSerializer
    find, does = find_project, attempts.attempt


class AttemptRun(Creates):
    """Several attempts, one entry each, stopping at a discovery, a roadblock, completion or a refusal."""

    sends, replies = AttemptRunSerializer, RunInfo
    find = find_project

    def perform(self, writer: Writer, data: Data, project_id: int) -> RunInfo:
        return run_info(writer.viewer, *attempts.keep_working(writer, project_id=project_id, **data))


class Help(Logs):
    """Spend an attempt on helping another researcher. A pass gives +1 help, kept until they roll the project's die."""

    sends = HelpSerializer
    find, does = find_project, teams.help_out


class Volunteers(Lists, Creates):
    """Who has agreed to team rolls, in the order of volunteering."""

    sends, replies = VolunteerSerializer, VolunteerInfo
    find = find_project

    def list_all(self, viewer: Viewer, project_id: int) -> list[VolunteerInfo]:
        return [each for each in volunteer_infos(viewer, find_project(viewer, project_id)) if each["rolls"]]

    def perform(self, writer: Writer, data: Data, project_id: int) -> VolunteerInfo:
        viewer = writer.viewer
        teams.volunteer(writer, project_id=project_id, character_id=data["character"], rolls=data["rolls"])
        return volunteer_info(viewer, find_project(viewer, project_id), find_character(viewer, data["character"]))


class OneVolunteer(Shows):
    """The team rolls that one character has agreed to."""

    replies = VolunteerInfo

    def show(self, viewer: Viewer, project_id: int, character_id: int) -> VolunteerInfo:
        return volunteer_info(viewer, find_project(viewer, project_id), find_character(viewer, character_id))


class TeamRolls(Logs):
    """One roll for a whole team, started by a volunteer or a GM."""

    sends = TeamRollSerializer
    find, does = find_project, teams.team_roll
