"""The discoveries and finishes that an undo would take back."""

from collections import defaultdict
from collections.abc import Iterator

from campaigns.queries.undo_warnings import MORE_UNDO_WARNINGS
from campaigns.queries.viewer import Viewer
from campaigns.rules.words import some_names
from research.models import Project
from research.queries.milestones import Sort, milestones_of
from research.queries.state import with_starter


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


MORE_UNDO_WARNINGS.append(milestones_taken_back)
