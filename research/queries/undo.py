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
    lost = defaultdict[Sort, list[str]](list)
    for project in then.rows.all(Project):
        kept = set(milestones_of(then, project))
        for each in milestones_of(now, now.rows.one(Project, project.pk)):
            if each not in kept:
                lost[each.sort].append(with_starter(now, project, f"“{each.title}”"))
    if titles := lost["discovery"]:
        yield f"The {'discoveries' if titles[1:] else 'discovery'} {some_names(titles)} will be hidden again."
    if titles := lost["finish"]:
        yield f"{some_names(titles)} will no longer be finished."


MORE_UNDO_WARNINGS.append(milestones_taken_back)
