"""Working on a project, alone or together."""

from rest_framework import serializers

from campaigns.actions.table import Table
from campaigns.queries.characters import find_character
from campaigns.queries.log import entry_view, run_view
from campaigns.queries.viewer import View, Viewer
from campaigns.web import fields
from campaigns.web.endpoints import Creates, Data, Lists, Shows
from campaigns.web.fields import EntrySerializer, Reply, RunSerializer, shown
from research.actions import attempts, teams
from research.queries.researchers import volunteer_view, volunteer_views
from research.queries.state import find_project


class AttemptSerializer(serializers.Serializer):
    character = fields.an_id(source="character_id")
    dice = fields.faces()


class AttemptRunSerializer(serializers.Serializer):
    character = fields.an_id(source="character_id")
    times = fields.times()


class HelpSerializer(AttemptSerializer):
    helping = fields.an_id(source="helping_id")


class VolunteerSerializer(Reply):
    id = shown(serializers.IntegerField, "The same as `character`.")
    character = fields.an_id()
    rolls = serializers.IntegerField(min_value=0, max_value=teams.MOST_VOLUNTEERED, default=1, help_text="0 withdraws.")


class TeamRollSerializer(serializers.Serializer):
    characters = fields.ids(source="character_ids", allow_null=True, help_text="GMs only. By default, the volunteers.")
    dice = fields.faces()


class Attempts(Creates):
    """One attempt at a project."""

    sends, replies = AttemptSerializer, EntrySerializer
    find = find_project

    def create(self, table: Table, data: Data, project_id: int) -> View:
        return entry_view(table.viewer, attempts.attempt(table, project_id=project_id, **data))


class AttemptRun(Creates):
    """Several attempts, one entry each, stopping at a discovery, a roadblock, completion or a refusal."""

    sends, replies = AttemptRunSerializer, RunSerializer
    find = find_project

    def create(self, table: Table, data: Data, project_id: int) -> View:
        return run_view(table.viewer, *attempts.keep_working(table, project_id=project_id, **data))


class Help(Creates):
    """Spend an attempt on helping another researcher's next roll."""

    sends, replies = HelpSerializer, EntrySerializer
    find = find_project

    def create(self, table: Table, data: Data, project_id: int) -> View:
        return entry_view(table.viewer, teams.help_out(table, project_id=project_id, **data))


class Volunteers(Lists, Creates):
    """Who has agreed to team rolls, in the order of volunteering."""

    sends = replies = VolunteerSerializer
    find = find_project

    def list_all(self, viewer: Viewer, project_id: int) -> list[View]:
        return volunteer_views(viewer, find_project(viewer, project_id))

    def create(self, table: Table, data: Data, project_id: int) -> View:
        viewer = table.viewer
        teams.volunteer(table, project_id=project_id, character_id=data["character"], rolls=data["rolls"])
        return volunteer_view(viewer, find_project(viewer, project_id), find_character(viewer, data["character"]))


class OneVolunteer(Shows):
    """The team rolls that one character has agreed to."""

    replies = VolunteerSerializer

    def show(self, viewer: Viewer, project_id: int, character_id: int) -> View:
        return volunteer_view(viewer, find_project(viewer, project_id), find_character(viewer, character_id))


class TeamRolls(Creates):
    """One roll for a whole team, started by a volunteer or a GM."""

    sends, replies = TeamRollSerializer, EntrySerializer
    find = find_project

    def create(self, table: Table, data: Data, project_id: int) -> View:
        named = data.get("character_ids") or ()
        entry = teams.team_roll(table, project_id=project_id, character_ids=named, faces=data["faces"])
        return entry_view(table.viewer, entry)
