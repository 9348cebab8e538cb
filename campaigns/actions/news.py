"""Recording what a member has read."""

from campaigns.actions.transactions import writing
from campaigns.actions.writer import Writer
from campaigns.models import Member
from campaigns.queries.characters import mine
from campaigns.queries.log import find_entry
from campaigns.queries.news import report_key, reported_entries, reported_teaching, work_key
from campaigns.queries.viewer import Viewer


def mark_seen(viewer: Viewer, *, entry_id: int, hurried: bool = False) -> None:
    """Record the newest entry that this member has seen.

    It is not part of the game, so it does not lock the campaign or make pages refresh.
    """
    if viewer.member and entry_id > viewer.member.seen:
        with writing(hurried=hurried):
            Member.objects.filter(pk=viewer.member.pk, seen__lt=entry_id).update(seen=entry_id)


def dismiss_report(writer: Writer, *, entry_id: int) -> None:
    """Put away one answer, or one character's work up to this entry. All other news stays."""
    viewer, member = writer.viewer, writer.viewer.member
    assert member is not None
    entry = find_entry(viewer, entry_id)
    teaching = reported_teaching(viewer)
    report = next((work_key(teacher) for teacher, lessons in teaching.items() if entry in lessons), report_key(entry))
    # Characters with nothing to report are brought up to date too, so that pages read less of the log.
    idle = {work_key(each.pk) for each in mine(viewer) if each.pk not in teaching}
    idle -= {report_key(each) for each in reported_entries(viewer)}
    marks = {key: max(entry.pk, member.dismissed.get(key, 0)) for key in (report, *idle)}
    member.dismissed = {key: pk for key, pk in (member.dismissed | marks).items() if pk > member.seen}
    writer.save(member, ["dismissed"])
