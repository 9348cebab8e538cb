"""Discoveries, roadblocks and notes."""

from rest_framework import serializers

from campaigns.actions.table import Table
from campaigns.queries.log import EntryView, entry_view
from campaigns.queries.viewer import Viewer
from campaigns.web import fields
from campaigns.web.endpoints import Creates, Data, Deletes, Lists, Shows, Updates
from campaigns.web.fields import Settings
from research.actions import story
from research.models import Discovery, Note, Roadblock
from research.queries import state
from research.queries.projects import (
    DiscoveryView,
    NoteView,
    RoadblockView,
    discovery_view,
    find_note,
    note_view,
    note_views,
    roadblock_view,
)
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

    sends, replies = DiscoverySerializer, DiscoveryView
    find = find_project
    gms_write = True

    def list_all(self, viewer: Viewer, project_id: int) -> list[DiscoveryView]:
        known = state.known_discoveries(viewer, find_project(viewer, project_id))
        return [discovery_view(viewer, discovery) for discovery in known]

    def create(self, table: Table, data: Data, project_id: int) -> DiscoveryView:
        return discovery_view(table.viewer, story.add_discovery(table, project_id=project_id, values=data))


class OneDiscovery(Shows, Updates, Deletes):
    """One discovery."""

    sends, replies = DiscoverySerializer, DiscoveryView
    find = find_discovery
    gms_write = True

    def show(self, viewer: Viewer, **ids: int) -> DiscoveryView:
        return discovery_view(viewer, find_discovery(viewer, **ids))

    def update(self, table: Table, data: Data, **ids: int) -> DiscoveryView:
        return discovery_view(table.viewer, story.update_discovery(table, values=data, **ids))

    def destroy(self, table: Table, **ids: int) -> None:
        story.delete_discovery(table, **ids)


class Roadblocks(Lists, Creates):
    """Roadblocks. Players see one once it is reached, or if it is announced."""

    sends, replies = RoadblockSerializer, RoadblockView
    find = find_project
    gms_write = True

    def list_all(self, viewer: Viewer, project_id: int) -> list[RoadblockView]:
        known = state.known_roadblocks(viewer, find_project(viewer, project_id))
        return [roadblock_view(viewer, roadblock) for roadblock in known]

    def create(self, table: Table, data: Data, project_id: int) -> RoadblockView:
        return roadblock_view(table.viewer, story.add_roadblock(table, project_id=project_id, values=data))


class OneRoadblock(Shows, Updates, Deletes):
    """One roadblock. It can be deleted until the log tells of it."""

    sends, replies = RoadblockSerializer, RoadblockView
    find = find_roadblock
    gms_write = True

    def show(self, viewer: Viewer, **ids: int) -> RoadblockView:
        return roadblock_view(viewer, find_roadblock(viewer, **ids))

    def update(self, table: Table, data: Data, **ids: int) -> RoadblockView:
        return roadblock_view(table.viewer, story.update_roadblock(table, values=data, **ids))

    def destroy(self, table: Table, **ids: int) -> None:
        story.delete_roadblock(table, **ids)


class Clear(Creates):
    """Clear a roadblock. Successes that waited behind it now count."""

    sends, replies = ClearSerializer, EntryView
    find = find_roadblock
    gms_write = True

    def create(self, table: Table, data: Data, **ids: int) -> EntryView:
        return entry_view(table.viewer, story.clear_roadblock(table, note=data["note"], **ids))


class Notes(Lists, Creates):
    """The table's notes on a project."""

    sends, replies = NoteSerializer, NoteView
    find = find_project

    def list_all(self, viewer: Viewer, project_id: int) -> list[NoteView]:
        return note_views(viewer, find_project(viewer, project_id))

    def create(self, table: Table, data: Data, project_id: int) -> NoteView:
        return note_view(table.viewer, story.add_note(table, project_id=project_id, **data))


class OneNote(Shows, Deletes):
    """One note. Its author or a GM may delete it."""

    replies = NoteView

    def show(self, viewer: Viewer, **ids: int) -> NoteView:
        return note_view(viewer, find_note(viewer, **ids))

    def destroy(self, table: Table, **ids: int) -> None:
        story.delete_note(table, **ids)
