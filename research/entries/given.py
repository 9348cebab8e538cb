"""What found discoveries have given and cost, for their cards."""

from collections import defaultdict
from collections.abc import Iterable

from campaigns.entries.rewards import rewards_in_short
from campaigns.queries.log import visible
from campaigns.queries.rewards import Rewarded
from campaigns.queries.viewer import Viewer
from research.models import Project
from research.queries.state import found_with_rewards


def given_by_discoveries(viewer: Viewer, projects: Iterable[Project]) -> dict[int, list[str]]:
    """Phrases by the id of each discovery. They come from the entries that the viewer may see, so tell no secret.

    An entry names a step, and not a discovery. So where two at one step have rewards, both are left out.
    """
    givers = defaultdict(list)
    for project in projects:
        for each in found_with_rewards(viewer, project):
            givers[project.pk, each.at].append(each.pk)
    if not givers:
        return {}
    rewards = visible(viewer).filter(
        project__in={project for project, _ in givers}, kind__in=Rewarded.names(), voided_by=None, data__at__gt=0
    )
    given = defaultdict(list)
    for entry in rewards.order_by("pk"):
        given[entry.project_id, Rewarded.of(entry).at].append(entry)
    return {ids[0]: rewards_in_short(viewer, given[step]) for step, ids in givers.items() if len(ids) == 1}
