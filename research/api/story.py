"""Discoveries, roadblocks and notes."""

from rest_framework import serializers

from campaigns.actions.writer import Writer
from campaigns.queries.viewer import Viewer
from campaigns.web import fields
from campaigns.web.endpoints import Creates, Data, Deletes, Lists, Logs, Shows, Updates
from campaigns.web.fields import Settings
from research.actions import story
from research.models import Discovery, Note, Roadblock
from research.queries import state
from research.queries.notes import NoteInfo, find_note, note_info, note_infos
from research.queries.project_types import DiscoveryInfo, RoadblockInfo
from research.queries.projects import discovery_info, roadblock_info
from research.queries.state import find_discovery, find_project, find_roadblock


class DiscoverySerializer(Settings):
    gives = serializers.JSONField(
        required=False, allow_null=True, help_text="Up to 10 of `{skill, amount}`, `{tab}` and `{text}`."
    )
    unsettable = ("body",)

    class Meta:
        model = Discovery
        fields = ("at", "title", "body", "gives")


class RoadblockSerializer(Settings):
    unsettable = ("body",)

    class Meta:
        model = Roadblock
        fields = ("at", "title", "body", "announced")
        extra_kwargs = {"at": {"required": False, "allow_null": True, "help_text": "By default, the present progress."}}


class NoteSerializer(Settings):
    class Meta:
        model = Note
        fields = ("body",)


class ClearSerializer(serializers.Serializer):
    note = fields.a_note()


class Discoveries(Lists, Creates):
    """Handouts. Players see one once progress reaches it."""

    sends, replies = DiscoverySerializer, DiscoveryInfo
    find, does, info_of = find_project, story.add_discovery, discovery_info
    gms_write = True

    def list_all(self, viewer: Viewer, project_id: int) -> list[DiscoveryInfo]:
        known = state.known_discoveries(viewer, find_project(viewer, project_id))
        return [discovery_info(viewer, discovery) for discovery in known]


class OneDiscovery(Shows, Updates, Deletes):
    """One discovery."""

    sends, replies = DiscoverySerializer, DiscoveryInfo
    find, does, info_of = find_discovery, story.update_discovery, discovery_info
    destroy = staticmethod(story.delete_discovery)
    gms_write = True


class Roadblocks(Lists, Creates):
    """Roadblocks. Players see one once it is reached, or if it is announced."""

    sends, replies = RoadblockSerializer, RoadblockInfo
    find, does, info_of = find_project, story.add_roadblock, roadblock_info
    gms_write = True

    def list_all(self, viewer: Viewer, project_id: int) -> list[RoadblockInfo]:
        known = state.known_roadblocks(viewer, find_project(viewer, project_id))
        return [roadblock_info(viewer, roadblock) for roadblock in known]


class OneRoadblock(Shows, Updates, Deletes):
    """One roadblock. It can be deleted until the log tells of it."""

    sends, replies = RoadblockSerializer, RoadblockInfo
    find, does, info_of = find_roadblock, story.update_roadblock, roadblock_info
    destroy = staticmethod(story.delete_roadblock)
    gms_write = True


class Clear(Logs):
    """Clear a roadblock. Successes that waited behind it now count."""

    sends = ClearSerializer
    find, does = find_roadblock, story.clear_roadblock
    gms_write = True


class Notes(Lists, Creates):
    """The table's notes on a project."""

    sends, replies = NoteSerializer, NoteInfo
    find = find_project

    def list_all(self, viewer: Viewer, project_id: int) -> list[NoteInfo]:
        return note_infos(viewer, find_project(viewer, project_id))

    def perform(self, writer: Writer, data: Data, project_id: int) -> NoteInfo:
        return note_info(writer.viewer, story.add_note(writer, project_id=project_id, **data))


class OneNote(Shows, Deletes):
    """One note. Its author or a GM may delete it."""

    replies = NoteInfo
    find, info_of = find_note, note_info
    destroy = staticmethod(story.delete_note)
