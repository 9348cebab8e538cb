"""Setting a project to run by itself, and keeping count of when its turns come."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError

from campaigns.actions.characters import create_character
from campaigns.actions.undo import AFTER_UNDO
from campaigns.actions.writer import Writer
from campaigns.models import Character, Entry, Member
from research.models import Project
from research.queries.state import participants, terms_of

# Besides its participants, these decide whether a project can run by itself.
RUNNING_SETTINGS = frozenset(("every", "whole_party", "draft", "template", "team_only", "method"))


def _count_from(writer: Writer, project: Project, reading: int | None) -> None:
    project.running_since = reading
    writer.save(project, ["running_since"])


def set_running(writer: Writer, project: Project) -> None:
    """Check a saved project's `every`, and start counting its turns from today if it has just begun to run."""
    runs = bool(project.every) and not (project.draft or project.template)
    named = participants(writer.viewer, project)
    if project.every and terms_of(writer.viewer, project).team_only:
        raise ValidationError({"every": "What runs by itself makes no team rolls. Allow solo attempts first."})
    if runs and project.whole_party and named:
        raise ValidationError({"whole_party": "It runs for the whole party or for the characters named, but not both."})
    if runs and not project.whole_party and not named:
        raise ValidationError({"participants": f"“{project.title}” runs by itself, so choose who it runs for."})
    if runs != (project.running_since is not None):
        _count_from(writer, project, writer.campaign.today if runs else None)


def npc_called(writer: Writer, *, name: str) -> Character:
    """The GMs' active NPC of this name, in any letter case. A secret one is made if there is none."""
    writer.viewer.require_gm()
    gms = Member.objects.filter(campaign=writer.campaign, role="gm").values_list("user_id", flat=True)
    namesakes = [each for each in writer.rows.all(Character) if each.npc and each.name.casefold() == name.casefold()]
    for each in namesakes:
        # A player who runs an NPC would know of its private projects.
        if each.state == "active" and each.owner_id in (None, *gms):
            return each
    if namesakes:
        why = "is retired" if namesakes[0].state == "retired" else "is run by a player"
        writer.warnings.append(f"{namesakes[0].name} {why}, so this makes a second NPC of that name.")
    return create_character(writer, values={"name": name, "npc": True, "secret": True})


def count_from_before_undone_time(writer: Writer, undone: Sequence[Entry]) -> None:
    """A project that was opened on a day which has been undone is counted from the present instead."""
    for project in writer.rows.all(Project):
        if (project.running_since or 0) > writer.campaign.today:
            _count_from(writer, project, writer.campaign.today)


AFTER_UNDO.append(count_from_before_undone_time)
