"""Recording which milestones each player has been played."""

from collections.abc import Collection

from campaigns.actions.joining import AFTER_BECOMING_A_PLAYER
from campaigns.actions.transactions import writing
from campaigns.actions.writer import AFTER_ENTRY, Writer
from campaigns.models import Entry, Member
from campaigns.queries.kinds import KINDS
from campaigns.queries.viewer import Viewer, viewer_of
from research.entries.rolls import Worked
from research.models import Project
from research.queries.milestones import milestones_of, unplayed


def _remember(member: Member, keys: Collection[str]) -> None:
    if set(keys) <= set(member.played):
        return
    with writing():
        # It is read afresh, since their other device may have added to it.
        stored = Member.objects.filter(pk=member.pk)
        before = stored.select_for_update().values_list("played", flat=True).first() or []
        member.played = list(dict.fromkeys([*before, *keys]))
        stored.update(played=member.played)


def mark_played(viewer: Viewer, *, keys: Collection[str]) -> None:
    """Record that these milestones have been played to the viewer. A key that is not waiting is passed over.

    It is not part of the game, so it does not lock the campaign or make pages refresh.
    """
    if viewer.member:
        _remember(viewer.member, [each.key for each in unplayed(viewer) if each.key in keys])


def skip_the_past(member: Member) -> None:
    """Count all that has been reached so far as played, so that a new player is not met by the whole campaign."""
    viewer = viewer_of(member)
    _remember(member, [each.key for project in viewer.rows.all(Project) for each in milestones_of(viewer, project)])


def skip_own_roll(writer: Writer, entry: Entry) -> None:
    """Count what a player's own roll reached as played, since its result shows it."""
    viewer = writer.viewer
    if entry.auto or viewer.is_gm or not viewer.member or not issubclass(KINDS[entry.kind], Worked):
        return
    roll = Worked.of(entry)
    if Worked.news_in(viewer, [entry]):
        reached = milestones_of(viewer, writer.rows.one(Project, entry.project_id))
        _remember(viewer.member, [each.key for each in reached if roll.reached(each)])


AFTER_BECOMING_A_PLAYER.append(skip_the_past)
AFTER_ENTRY.append(skip_own_roll)
