"""Standing work: taking it up, and what becomes of it."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from django.db.models import Q

from campaigns.models import Entry, Lesson, Text, Work
from campaigns.queries.dates import when
from campaigns.queries.kinds import ANY_NUMBER, ONE, Kind, RecapLine, Wording, in_role, moved, subject
from campaigns.queries.lessons import teacher_of
from campaigns.queries.log import not_voided
from campaigns.queries.skills import skill_name
from campaigns.queries.viewer import Viewer
from campaigns.rules.markdown import plain
from campaigns.rules.time import span
from campaigns.rules.words import some_names

PROJECT_COMPLETE = "The project is complete."
# The log keeps a reason as it was given. One that may since have ceased to hold is told in the past tense.
IN_THE_PAST = {
    PROJECT_COMPLETE: "The project had been finished.",
    "The score has reached": "The score had reached",
    "No text at hand takes": "No text at hand took",
    "The offer has been": "The offer had been",
    "these lessons have been": "these lessons had been",
    " is an NPC now.": " had become an NPC.",
}


class WorkChange(Kind, frozen=True):
    """A change to a character's work. It links to the work's text or project, so only those who know of that see it."""

    about, roles = ("character",), {"subject": ONE}
    outlives_links, in_recap, in_chat = True, False, False
    verb: ClassVar[str]

    wanted: int | None
    # Time that had been set aside.
    lost: int = 0
    why: str = ""
    teaching: bool = False

    def _what(self, viewer: Viewer, entry: Entry) -> str:
        skill = skill_name(viewer, entry.skill_id)
        if entry.project_id:
            projects: Any = Entry.project.field.related_model
            return f"“{viewer.rows.one(projects, entry.project_id).title}”"
        if entry.text_id:
            return f"{skill} in “{viewer.rows.one(Text, entry.text_id).title}”"
        if not entry.skill_id:
            return "something that has been deleted"
        if self.teaching:
            return f"teaching {skill}"
        if self.wanted is None:
            return f"lessons in {skill}{self._from_teacher(viewer, entry)}"
        return f"the reading plan “{skill} to {self.wanted}”"

    def _loss(self, viewer: Viewer) -> str:
        return f"{span(self.lost, viewer.campaign.time_unit)} set aside went unused." if self.lost else ""

    def _from_teacher(self, viewer: Viewer, entry: Entry) -> str:
        """Whose lessons it took up or left off. Every player knows of whoever has offered any."""
        before, after = moved([entry], "work.lesson_id") or (None, None)
        lesson_id = after if isinstance(self, WorkChosen) else before
        lesson = viewer.rows.get(Lesson, lesson_id) if lesson_id else None
        if not lesson or lesson.teacher_id == entry.character_id:
            return ""
        return f" from {teacher_of(viewer, lesson).name}"

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        headline = f"{subject(viewer, entry).name} {self.verb} {self._what(viewer, entry)}"
        why = self.why
        for present, past in IN_THE_PAST.items():
            why = why.replace(present, past)
        return Wording(headline, " ".join(filter(None, [why, self._loss(viewer)])))

    def resting_on_it(self, viewer: Viewer, entry: Entry) -> Sequence[Q]:
        return [Q(character_id=entry.character_id, kind__in=WorkChange.names())]


class WorkChosen(WorkChange, frozen=True):
    name, label, verb = "work", "Standing work", "keeps at"
    bookkeeping = True

    def _loss(self, viewer: Viewer) -> str:
        """The time lost, for GMs only. It was set aside for earlier work, which may have been a secret."""
        return super()._loss(viewer) if viewer.is_gm else ""


class WorkStopped(WorkChange, frozen=True):
    name, label, verb = "work_stopped", "Work stopped", "stopped working at"
    bookkeeping = True


class WorkEvent(WorkChange, frozen=True):
    follows = True
    verb_once_undone: ClassVar[str] = "left off"

    # Its cause has been undone without it, so `why` is no longer true.
    cause_undone: bool = False

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        if not self.cause_undone:
            return super().words(viewer, entry)
        headline = f"{subject(viewer, entry).name} {self.verb_once_undone} {self._what(viewer, entry)}"
        return Wording(headline, f"What caused that has since been undone. {self._loss(viewer)}".strip())

    def goes_with_cause(self, viewer: Viewer, entry: Entry) -> bool:
        """Undo this with its cause, unless the player has since chosen again: their newer choice stands."""
        [later] = self.resting_on_it(viewer, entry)
        return (
            not not_voided(viewer).filter(later, pk__gt=entry.pk, kind__in=(WorkChosen.name, WorkStopped.name)).exists()
        )


class WorkEnded(WorkEvent, frozen=True):
    name, label, verb = "work_ended", "Work ended", "no longer keeps at"

    def _loss(self, viewer: Viewer) -> str:
        """An advance sets its time aside at the start, so this may include days that came after the work had ended."""
        return f"{span(self.lost, viewer.campaign.time_unit)} beyond the cap went unused." if self.lost else ""


class WorkDeleted(WorkEvent, frozen=True):
    """Work ended because its text or project was deleted.

    It is private, as no link is left to say who may know of it.
    """

    name, label, verb = "work_deleted", "Work deleted", "no longer keeps at"
    private = True


class AutoStopped(WorkEvent, frozen=True):
    name, label, verb = "auto_stopped", "Automatic rolls stopped", "no longer rolls automatically for"
    verb_once_undone = "stopped rolling automatically for"


class TimeLost(Kind, frozen=True):
    """The cap took some of a character's time, or set it aside. It is private, since it may reveal secret work.

    One that was stored with several characters has no `character`, and so is for GMs only.
    """

    name, label = "time_lost", "Time beyond the cap"
    roles = {"subject": ANY_NUMBER}
    follows, private, in_recap, in_chat = True, True, False, False
    bookkeeping = True

    lost: int
    # An undo gave it back to work that had since been dropped.
    with_work: bool = False

    def is_bookkeeping(self, entry: Entry) -> bool:
        return not self.with_work

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        names = some_names([each.name for each in in_role(viewer, entry, "subject")]) or "A character"
        if not self.lost:
            return Wording(f"{names} set aside time beyond the cap")
        lost = span(self.lost, viewer.campaign.time_unit)
        if self.with_work:
            return Wording(f"{names} had time set aside for work that has since stopped", f"{lost} went unused.")
        return Wording(f"{names} lost {lost} to the cap{' in all' * (len(entry.everyone) > 1)}")

    def resting_on_it(self, viewer: Viewer, entry: Entry) -> Sequence[Q]:
        return losses_of_time_set_aside(viewer, entry)


def losses_of_time_set_aside(viewer: Viewer, entry: Entry) -> Sequence[Q]:
    """A filter for the later entries that lost time which this one set aside. They must be undone first."""
    rows = [row for figure, row, before, after in entry.changes if figure == "work.set_aside" and after > before]
    if not rows:
        return []
    works = viewer.rows.named_in_log(Work, rows)
    theirs = Q(parts__character__in=tuple(works[row].character_id for row in rows))
    return [theirs & Q(kind__in=(*WorkChange.names(), TimeLost.name), data__lost__gt=0)]


class Away(Kind, frozen=True):
    name, label = "away", "Away"
    about, roles = ("character",), {"subject": ONE}

    away: bool
    until: int | None = None

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        until = "" if self.until is None else f" until {when(viewer.campaign, self.until)}"
        return Wording(f"{subject(viewer, entry).name} is {'away' if self.away else 'back'}{until}")

    @classmethod
    def recap(cls, viewer: Viewer, entries: Sequence[Entry]) -> Iterator[RecapLine]:
        for entry in entries:
            data = cls.of(entry)
            until = "" if data.until is None else f" until {when(viewer.campaign, data.until)}"
            said = f"{subject(viewer, entry).name} {'went away' if data.away else 'came back'}{until}"
            yield RecapLine("Also", plain(said), about=entry.pk)

    def resting_on_it(self, viewer: Viewer, entry: Entry) -> Sequence[Q]:
        return [Q(character_id=entry.character_id, kind__in=Away.names())]


class CameBack(Away, frozen=True):
    """The clock reached their day of return."""

    name, label = "came_back", "Return"
    follows = True
