"""What an undo would do to projects' stories and deadlines, and the standing work that it would not bring back."""

from collections import defaultdict
from collections.abc import Iterator

from campaigns.entries.work import PROJECT_COMPLETE, WorkChange, WorkEnded
from campaigns.models import Character
from campaigns.queries.log import not_voided
from campaigns.queries.undo_warnings import MORE_UNDO_WARNINGS
from campaigns.queries.viewer import Viewer
from campaigns.queries.work import task_of
from campaigns.rules.words import some_names
from research.models import Project
from research.queries.milestones import Sort, milestones_of
from research.queries.state import is_complete, status_of, with_starter


def milestones_taken_back(now: Viewer, then: Viewer) -> Iterator[str]:
    lost, any_secret = defaultdict[Sort, list[str]](list), False
    for project in then.rows.all(Project):
        kept = set(milestones_of(then, project))
        for each in milestones_of(now, now.rows.one(Project, project.pk)):
            if each not in kept:
                lost[each.sort].append(with_starter(now, project, f"“{each.title}”"))
                any_secret |= each.sort == "discovery" and project.is_secret
    if titles := lost["discovery"]:
        fate = "no longer count as found" if any_secret else "be hidden again"
        yield f"The {'discoveries' if titles[1:] else 'discovery'} {some_names(titles)} will {fate}."
    if titles := lost["finish"]:
        yield f"{some_names(titles)} will no longer be finished."


def milestones_brought_back(now: Viewer, then: Viewer) -> Iterator[str]:
    """Undoing a setback takes the work forward again, which may show a handout that nobody has seen."""
    for project in then.rows.all(Project):
        present = set(milestones_of(now, now.rows.one(Project, project.pk)))
        gained = [each for each in milestones_of(then, project) if each not in present]
        if titles := [f"“{each.title}”" for each in gained if each.sort == "discovery"]:
            yield f"{some_names(titles)} will be {'found' if project.is_secret else 'shown to the players'} at once."
        if any(each.sort == "finish" for each in gained):
            yield f"“{project.title}” will be {'full' if project.is_ominous else 'finished'} again."


def expiries(now: Viewer, then: Viewer) -> Iterator[str]:
    """A project that is no longer finished may be past its deadline."""
    for project in then.rows.all(Project):
        if status_of(then, project) == "expired" != status_of(now, now.rows.one(Project, project.pk)):
            yield f"“{project.title}” will have expired, since its deadline has passed."


def _left_off(now: Viewer, then: Viewer, project: Project) -> Iterator[str]:
    """Those whose standing work ended with this project's finish, and whom the undo leaves with none."""
    changes = not_voided(now).filter(kind__in=WorkChange.names()).order_by("pk")
    for end in changes.filter(kind=WorkEnded.name, project=project.pk, data__why=PROJECT_COMPLETE):
        character = then.rows.one(Character, end.character_id)
        if not task_of(then, character) and not changes.filter(character=character.pk, pk__gt=end.pk).exists():
            yield character.name


def work_not_resumed(now: Viewer, then: Viewer) -> Iterator[str]:
    for project in then.rows.all(Project):
        reopens = is_complete(now, now.rows.one(Project, project.pk)) and not is_complete(then, project)
        if reopens and (names := sorted(_left_off(now, then, project))):
            yield f"Standing work on “{project.title}” will not resume by itself for {some_names(names)}."


MORE_UNDO_WARNINGS.extend([milestones_taken_back, milestones_brought_back, expiries, work_not_resumed])
