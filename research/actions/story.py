"""Discoveries, roadblocks and notes."""

from django.core.exceptions import PermissionDenied, ValidationError

from campaigns.actions.input import Values, assign, require_room
from campaigns.actions.writer import Writer
from campaigns.models import Entry
from campaigns.queries.viewer import Viewer
from research.actions.progress import changing_course, movement
from research.actions.rewards import change_rewards, rewarding
from research.entries.running import Cleared
from research.models import Discovery, Note, Project, Roadblock
from research.queries.notes import find_note, note_info
from research.queries.side_effects import shown_at_once, why_it_stays
from research.queries.state import find_discovery, find_project, find_roadblock, found_up_to, state_of

MOST_DISCOVERIES = 500
MOST_ROADBLOCKS = 200
MOST_NOTES = 500


def _save_discovery(writer: Writer, discovery: Discovery, values: Values) -> Discovery:
    writer.viewer.require_gm()
    project = writer.rows.one(Project, discovery.project_id)
    was_secret = discovery.pk is None or discovery.at > found_up_to(writer.viewer, project)
    with rewarding(writer, project):
        changed = assign(discovery, {name: values[name] for name in values if name != "gives"}, ("at", "title", "body"))
        if "at" in changed and discovery.at > project.last_step:
            message = f"A discovery goes from {project.step_name} 1 to the goal, {project.goal}."
            raise ValidationError({"at": message})
        writer.save(discovery, changed)
        if was_secret:
            writer.warnings += shown_at_once(writer.viewer, project, discovery)
        if "gives" in values:
            change_rewards(writer, project, discovery, [] if values["gives"] is None else values["gives"])
    return discovery


def add_discovery(writer: Writer, *, project_id: int, values: Values) -> Discovery:
    project = find_project(writer.viewer, project_id)
    writer.viewer.require_gm()
    require_room("title", project.discoveries.count(), MOST_DISCOVERIES, "discoveries on a project")
    return _save_discovery(writer, Discovery(project=project), values)


def update_discovery(writer: Writer, *, project_id: int, discovery_id: int, values: Values) -> Discovery:
    return _save_discovery(writer, find_discovery(writer.viewer, project_id, discovery_id), values)


def delete_discovery(writer: Writer, *, project_id: int, discovery_id: int) -> None:
    discovery = find_discovery(writer.viewer, project_id, discovery_id)
    writer.viewer.require_gm()
    writer.delete(discovery)


def _save_roadblock(writer: Writer, roadblock: Roadblock, values: Values) -> Roadblock:
    writer.viewer.require_gm()
    project = writer.rows.one(Project, roadblock.project_id)
    before, values = state_of(writer.viewer, project), dict(values)
    if values.get("at", roadblock.at) is None:
        values["at"] = before.progress
    if values.get("at", roadblock.at) != roadblock.at and not before.progress <= values["at"] < project.last_step:
        if before.progress == project.end:
            raise ValidationError({"at": "The project is complete. Raise its goal to make room for a roadblock."})
        message = f"A roadblock goes from the present progress, {before.progress}, to {project.last_step - 1}."
        raise ValidationError({"at": message})
    with changing_course(writer, project):
        writer.save(roadblock, assign(roadblock, values, ("at", "title", "body", "announced")))
    return roadblock


def add_roadblock(writer: Writer, *, project_id: int, values: Values) -> Roadblock:
    """Add a roadblock. Without `at`, it goes at the present progress."""
    project = find_project(writer.viewer, project_id)
    writer.viewer.require_gm()
    require_room("title", project.roadblocks.count(), MOST_ROADBLOCKS, "roadblocks on a project")
    return _save_roadblock(writer, Roadblock(project=project), values)


def update_roadblock(writer: Writer, *, project_id: int, roadblock_id: int, values: Values) -> Roadblock:
    return _save_roadblock(writer, find_roadblock(writer.viewer, project_id, roadblock_id), values)


def delete_roadblock(writer: Writer, *, project_id: int, roadblock_id: int) -> None:
    """Delete a roadblock, unless the log refers to it."""
    roadblock = find_roadblock(writer.viewer, project_id, roadblock_id)
    writer.viewer.require_gm()
    if reason := why_it_stays(roadblock):
        raise ValidationError({"roadblock": reason})
    with changing_course(writer, writer.rows.one(Project, project_id)):
        writer.delete(roadblock)


def clear_roadblock(writer: Writer, *, project_id: int, roadblock_id: int, note: str = "") -> Entry:
    roadblock, project = find_roadblock(writer.viewer, project_id, roadblock_id), writer.rows.one(Project, project_id)
    writer.viewer.require_gm()
    if roadblock.cleared:
        raise ValidationError({"roadblock": "This roadblock has been cleared already."})
    before = state_of(writer.viewer, project)
    with rewarding(writer, project):
        writer.set(roadblock, "cleared", True)
        data = Cleared(*movement(writer, project, before), furthest=project.furthest)
        return writer.log(data, project=project, roadblock=roadblock, note=note)


def add_note(writer: Writer, *, project_id: int, body: str) -> Note:
    """Add a note. Anyone who knows of the project may, and everyone who knows of it can read it."""
    project = find_project(writer.viewer, project_id)
    require_room("body", project.notes.count(), MOST_NOTES, "notes on a project")
    note = Note(project=project, author_id=writer.viewer.user_id, author_name=writer.actor_name)
    assign(note, {"body": body}, ("body",))
    writer.save(note)
    return note


def note_to_delete(viewer: Viewer, project_id: int, note_id: int) -> Note:
    note = find_note(viewer, project_id, note_id)
    if not note_info(viewer, note)["may_delete"]:
        raise PermissionDenied("Only its author or a GM can delete a note.")
    return note


def delete_note(writer: Writer, *, project_id: int, note_id: int) -> None:
    note_to_delete(writer.viewer, project_id, note_id).delete()
