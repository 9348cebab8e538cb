"""What a GM does to a project."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import ClassVar

from django.db.models import Model, Q

from campaigns.models import Entry
from campaigns.queries.dates import date_at, when
from campaigns.queries.kinds import ONE, Wording, actor, noted, subject
from campaigns.queries.tabs import fees_paid
from campaigns.queries.viewer import Viewer
from campaigns.rules.markdown import plain
from campaigns.rules.words import first_capital, plural
from research.entries.base import Movement, OnProject, project_of, roadblock_of
from research.entries.phrases import reopened
from research.models import Project
from research.queries.state import is_complete
from research.rules.method import steps_moved
from research.rules.methods import METHODS

Setting = str | int | bool | None

# For the settings whose own names are not words.
SETTING_LABELS = {
    "dc": "DC",
    "learning_dc": "learning DC",
    "limit": "attempt limit",
    "limit_base": "base attempts",
    "team_only": "team rolls only",
    "once": "one copy each",
    "every": "time between its own turns",
}


class Adjusted(Movement, frozen=True):
    name, label = "adjust", "Adjustment"
    builds_on_work = True

    insight: int
    successes: int

    def insight_gained(self) -> int:
        return self.insight

    def sets_back_a_finish(self, project: Project) -> bool:
        before, after = self.progress
        return after < before == self.goal and not project.endless

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        project, (before, after) = project_of(viewer, entry), self.progress
        steps = first_capital(plural(project.step_name)) if project.wording.is_clock else "Successes"
        # Successes may be waiting behind a roadblock, so a player is told of progress alone.
        moves = [("Insight", self.insight), (steps, self.successes if viewer.is_gm else 0)]
        detail = " ".join(f"{name} {amount:+}." for name, amount in moves if amount)
        if not viewer.is_gm and self.place(viewer, entry):
            detail = f"{detail} {steps_moved(after - before, project.step_name)}.".strip()
        words = Wording(f"{actor(entry)} adjusted “{project.title}”", detail)
        return self.with_consequences(viewer, entry, words)

    def events(self, viewer: Viewer, entry: Entry) -> Iterator[str]:
        before, after = self.progress
        if entry.note.strip():
            yield noted("Set back" if after < before else "Moved on" if after > before else "Adjusted", entry)
        yield from super().events(viewer, entry)


class Cleared(Movement, frozen=True):
    name, label = "clear", "Roadblock cleared"
    about = ("project", "roadblock")

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        roadblock = roadblock_of(viewer, entry)
        what = f"{f'“{roadblock.title}”' if roadblock else 'a roadblock'} on “{project_of(viewer, entry).title}”"
        return self.with_consequences(viewer, entry, Wording(f"{actor(entry)} cleared {what}", news=("roadblock",)))

    def events(self, viewer: Viewer, entry: Entry) -> Iterator[str]:
        if roadblock := roadblock_of(viewer, entry):
            yield noted(f"Cleared “{plain(roadblock.title)}”", entry)
        yield from super().events(viewer, entry)


class Rerouted(Movement, frozen=True):
    """A new goal, or a roadblock that was moved or deleted, changed where the project stands."""

    name, label = "reroute", "Change of course"
    voidable = False

    unblocked: bool
    reopened: bool

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        said = {"The roadblock no longer stops the work.": self.unblocked, "There is more to do.": self.reopened}
        headline = f"{actor(entry)} changed the way ahead in “{project_of(viewer, entry).title}”"
        words = Wording(headline, " ".join(filter(said.get, said)), news=("roadblock",) if self.unblocked else ())
        return self.with_consequences(viewer, entry, words)

    def events(self, viewer: Viewer, entry: Entry) -> Iterator[str]:
        project = project_of(viewer, entry)
        # If the goal has been put back, the earlier finish stands.
        if self.reopened and not (is_complete(viewer, project) and project.end == self.progress[0]):
            yield reopened(project)
        yield from super().events(viewer, entry)


class HandedOut(OnProject, frozen=True):
    """A discovery's rewards were given without a roll: they were added late, or an undo uncovered them."""

    name, label = "hand_out", "Rewards handed out"
    in_recap = False

    rewarded: bool = False
    # They were added to a discovery that had given its others already.
    added: bool = False

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        return Wording(f"{actor(entry)} handed out rewards for “{project_of(viewer, entry).title}”")

    def resting_on_it(self, viewer: Viewer, entry: Entry) -> Sequence[Q]:
        """Rewards that were added later depend on this entry, since undoing it lets the discovery give
        them all again.
        """
        return [] if self.added else [Q(project_id=entry.project_id, kind=self.name, data__added=True)]


class OwnProject(OnProject, frozen=True):
    about, roles = ("project", "character"), {"subject": ONE}
    in_chat = False
    verb: ClassVar[str]
    # For a recap, where the project's title says whose it is.
    event: ClassVar[str]

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        return Wording(f"{subject(viewer, entry).name} {self.verb} “{project_of(viewer, entry).title}”")

    def events(self, viewer: Viewer, entry: Entry) -> Iterator[str]:
        yield self.event

    def resting_on_it(self, viewer: Viewer, entry: Entry) -> Sequence[Q]:
        return [*super().resting_on_it(viewer, entry), Q(project_id=entry.project_id, kind=GaveUp.name)]


class Started(OwnProject, frozen=True):
    name, label, verb, event = "start", "Project started", "started", "Started"
    starts_project = True

    # For a copy of a template that has a size, such as "300 gp".
    size: str = ""

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        price = f", of which {paid} goes on the tab" if (paid := fees_paid([entry])) else ""
        return replace(super().words(viewer, entry), detail=f"It comes to {self.size}{price}." if self.size else "")

    def settings_undone(self, viewer: Viewer, entry: Entry, undone: set[int]) -> Sequence[tuple[Model, str, object]]:
        return [(project_of(viewer, entry), "archived", True)]


class GaveUp(OwnProject, frozen=True):
    name, label, verb, event = "give_up", "Project given up", "gave up", "Given up"

    def events(self, viewer: Viewer, entry: Entry) -> Iterator[str]:
        since = "" if project_of(viewer, entry).archived else ", but it has since been brought back"
        return (event + since for event in super().events(viewer, entry))

    def resting_on_it(self, viewer: Viewer, entry: Entry) -> Sequence[Q]:
        """Adds any fresh start of a template that allows one copy, or an undo would leave the character with two."""
        template = viewer.rows.get(Project, project_of(viewer, entry).started_from_id or 0)
        again = Q(kind=Started.name, character_id=entry.character_id, project__started_from=template)
        return [*super().resting_on_it(viewer, entry), *([again] if template and template.once else [])]

    def settings_undone(self, viewer: Viewer, entry: Entry, undone: set[int]) -> Sequence[tuple[Model, str, object]]:
        return [(project_of(viewer, entry), "archived", False)]


class Blocked(OnProject, frozen=True):
    """A roadblock was put where the work stood."""

    name, label = "roadblock", "Roadblock placed"
    about, voidable = ("project", "roadblock"), False

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        return Wording(f"A roadblock stopped work on “{project_of(viewer, entry).title}”", news=("roadblock",))

    def events(self, viewer: Viewer, entry: Entry) -> Iterator[str]:
        if roadblock := roadblock_of(viewer, entry):
            yield f"Stopped by “{plain(roadblock.title)}”"


class DeadlineMoved(OnProject, frozen=True):
    """The deadline was set to the day `due`, or removed."""

    name, label = "deadline", "Change of deadline"
    voidable = False

    due: int | None

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        change = "removed" if self.due is None else f"set to {when(viewer.campaign, self.due)}"
        return Wording(f"The deadline of “{project_of(viewer, entry).title}” was {change}")

    def events(self, viewer: Viewer, entry: Entry) -> Iterator[str]:
        """The deadline as it stands, since it may have been changed again."""
        due = project_of(viewer, entry).deadline
        yield "It has no deadline now" if due is None else f"Its deadline is now {plain(when(viewer.campaign, due))}"


def _move(viewer: Viewer, name: str, old: Setting, new: Setting) -> str:
    label = SETTING_LABELS.get(name, name.replace("_", " "))
    if isinstance(new, bool):
        return f"{label} turned {'on' if new else 'off'}"
    if name == "fee":
        old, new = old or None, new or None
    if name == "method":
        old, new = (METHODS[each].title if each in METHODS else each for each in (old, new))
    if name == "deadline":
        old, new = ((date_at(viewer.campaign, each) or each) if isinstance(each, int) else each for each in (old, new))
    return f"{label} set to {new}" if old is None else f"{label} {old} → {'unset' if new is None else new}"


class SettingsChange(OnProject, frozen=True):
    """A project's settings changed. With no `moves`, the project is new. `effects` are what the GM was warned of."""

    gm_only, bookkeeping, in_recap = True, True, False

    moves: list[tuple[str, Setting, Setting]] | None = None
    effects: list[str] = []

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        title = project_of(viewer, entry).title
        if self.moves is None:
            return Wording(f"{actor(entry)} made the project “{title}”")
        moves = ", ".join(_move(viewer, *move) for move in self.moves)
        sentences = [f"{first_capital(moves)}."] if moves else []
        return Wording(f"{actor(entry)} changed “{title}”", " ".join([*sentences, *self.effects]))


class Reshaped(SettingsChange, frozen=True):
    name, label = "setup", "Change of method"
    builds_on_work = True


class ProjectSaved(SettingsChange, frozen=True):
    name, label = "project", "Project settings"
    voidable = False


class DealtWith(OnProject, frozen=True):
    name, label = "dealt_with", "Dealt with"
    gm_only, bookkeeping, in_recap = True, True, False

    what: str

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        return Wording(f"{actor(entry)} dealt with something on “{project_of(viewer, entry).title}”", f"{self.what}.")

    def resting_on_it(self, viewer: Viewer, entry: Entry) -> Sequence[Q]:
        return []
