"""What merging two skills would do to the DCs of approaches."""

from collections import defaultdict
from collections.abc import Iterator

from campaigns.models import Skill
from campaigns.queries.merging import MERGE_EFFECTS
from campaigns.queries.viewer import Viewer
from campaigns.rules.words import and_list
from research.models import Approach, ApproachCheck, Project


def dc_of(viewer: Viewer, check: ApproachCheck) -> int:
    """A check's own DC, or else its project's."""
    return viewer.rows.one(Project, check.project_id).terms((), ()).dc if check.dc is None else check.dc


def lost_dcs(viewer: Viewer, skill: Skill, into: Skill) -> Iterator[str]:
    """A sentence for each approach whose checks of these skills have different DCs, of which only the lowest stays."""
    dcs: dict[Approach, set[int]] = defaultdict(set)
    checks = ApproachCheck.objects.filter(skill__in=(skill, into)).select_related("approach")
    for check in checks.order_by("project_id", "approach__place"):
        dcs[check.approach].add(dc_of(viewer, check))
    for approach, found in dcs.items():
        kept, *lost = sorted(found)
        if lost:
            where = f"“{approach.name}” in “{viewer.rows.one(Project, approach.project_id).title}”"
            yield f"{where} loses {and_list([f'DC {dc}' for dc in lost])}, and will have {into.name} against DC {kept}."


MERGE_EFFECTS.append(lost_dcs)
