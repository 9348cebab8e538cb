"""Milestones in the order in which they were reached, told in full: the moments that are played, and Discoveries."""

from collections import defaultdict
from collections.abc import Sequence
from operator import itemgetter
from typing import Annotated, NamedTuple, TypedDict

from django.db.models import F, IntegerField, Q
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from campaigns.models import Entry
from campaigns.queries.characters import names_of
from campaigns.queries.dates import when
from campaigns.queries.log import visible, with_casts
from campaigns.queries.pictures import PictureInfo, picture_info
from campaigns.queries.viewer import PageOnly, Viewer
from campaigns.rules.searching import search_key
from campaigns.rules.words import some_names
from research.entries.base import Movement, credits_for
from research.entries.given import given_by_discoveries
from research.models import Discovery, Project, Roadblock
from research.queries.milestones import SORTS, Milestone, Sort, last_handout, milestones, unplayed
from research.queries.state import with_starter

# Of a pile, only the newest few are played one by one. The others are listed.
MOST_PLAYED = 5
# The shared screen looks for the latest discovery among this many steps forward.
RECENT_STEPS = 200


class Reached(NamedTuple):
    milestone: Milestone
    # None if no entry that the viewer may see accounts for it.
    entry: Entry | None


class ProjectMilestoneInfo(TypedDict):
    key: Annotated[str, "Its name in `played`."]
    sort: Sort
    id: Annotated[int, "Of the discovery or the roadblock, or for a finish of the project."]
    title: str
    body: Annotated[str, "Markdown. Empty for a finish."]
    picture: PictureInfo | None
    project: int
    project_title: str
    at: int
    entry: Annotated[int | None, "The entry that reached it."]
    by: Annotated[str, "Whose roll that was. Empty if it was no roll."]
    when: Annotated[str, "The date in the game, or the clock's reading in words."]
    step_name: PageOnly[str]
    private: PageOnly[bool]
    # The project is a faction's clock.
    ominous: PageOnly[bool]
    # What a discovery gave or cost.
    given: PageOnly[list[str]]


class MomentInfo(ProjectMilestoneInfo):
    credits: str
    last_handout: Milestone | None


def in_order(viewer: Viewer, wanted: Sequence[Milestone], *, among: int | None = None) -> list[Reached]:
    """Pair milestones with the entries that reached them, oldest first. `among` reads only so many of the newest."""
    before, after = (Cast(KT(f"data__progress__{place}"), IntegerField()) for place in (0, 1))
    steps = (
        visible(viewer)
        .filter(project__in={each.project for each in wanted}, kind__in=Movement.names(), voided_by=None)
        .alias(before=before, after=after)
        .filter(Q(after__gt=F("before")) | Q(data__completed=True) | Q(data__blocked=True))
    )
    moves = defaultdict(list)
    for entry in steps.order_by("-pk")[:among]:
        moves[entry.project_id].append((entry, Movement.of(entry)))
    # One that has no entry follows the one before it in its project.
    placed, latest = [], dict[int, int]()
    for each in sorted(wanted, key=lambda milestone: (milestone.at, SORTS.index(milestone.sort))):
        by = next((entry for entry, move in moves[each.project] if move.reached(each)), None)
        latest[each.project] = by.pk if by else latest.get(each.project, 0)
        placed.append((latest[each.project], Reached(each, by)))
    return [reached for _, reached in sorted(placed, key=itemgetter(0))]


def _handout(viewer: Viewer, milestone: Milestone) -> tuple[str, PictureInfo | None]:
    """A milestone's text and picture. A finish has no text, and its project's picture."""
    project = viewer.rows.one(Project, milestone.project)
    if milestone.sort == "finish":
        return "", picture_info(viewer, project)
    if milestone.sort == "roadblock":
        return next(each.body for each in viewer.rows.under(project, Roadblock) if each.pk == milestone.id), None
    # A page holds no lock, so it may just have been deleted.
    found = next((each for each in viewer.rows.under(project, Discovery) if each.pk == milestone.id), None)
    return (found.body, picture_info(viewer, found)) if found else ("", None)


def _info(viewer: Viewer, milestone: Milestone, entry: Entry | None, given: Sequence[str] = ()) -> ProjectMilestoneInfo:
    project = viewer.rows.one(Project, milestone.project)
    body, picture = _handout(viewer, milestone)
    return {
        "key": milestone.key,
        "sort": milestone.sort,
        "id": milestone.id,
        "title": milestone.title,
        "body": body,
        "picture": picture,
        "project": project.pk,
        "project_title": project.title,
        "at": milestone.at,
        "entry": entry.pk if entry else None,
        "by": some_names(names_of(viewer, entry.everyone)) if entry else "",
        "when": when(viewer.campaign, entry.today) if entry else "",
        "step_name": project.step_name,
        "private": project.private,
        "ominous": project.is_ominous,
        "given": list(given),
    }


def milestone_infos(viewer: Viewer, reached: Sequence[Reached]) -> list[ProjectMilestoneInfo]:
    with_casts([each.entry for each in reached if each.entry])
    found = {each for each, _ in reached if each.sort == "discovery"}
    given = given_by_discoveries(viewer, viewer.rows.some(Project, {each.project for each in found}))
    return [_info(viewer, each, entry, given.get(each.id, ()) if each in found else ()) for each, entry in reached]


def moment_info(viewer: Viewer, reached: Reached) -> MomentInfo:
    milestone, entry = reached
    finished = viewer.rows.one(Project, milestone.project) if milestone.sort == "finish" else None
    return {
        **milestone_infos(viewer, [reached])[0],
        "credits": credits_for(viewer, entry) if entry and finished else "",
        "last_handout": last_handout(viewer, finished) if finished else None,
    }


def _found(viewer: Viewer) -> list[Milestone]:
    return [each for each in viewer.cached(milestones) if each.sort == "discovery"]


def discoveries(viewer: Viewer, search: str = "") -> list[ProjectMilestoneInfo]:
    """All that has been found, oldest first, or those that hold every word of `search`."""
    words = search_key(search).split()

    def matches(each: ProjectMilestoneInfo) -> bool:
        text = search_key(" ".join([each["title"], each["body"], each["project_title"], each["by"], each["when"]]))
        return all(word in text for word in words)

    found = milestone_infos(viewer, in_order(viewer, _found(viewer)))
    return list(filter(matches, found)) if words else found


def latest_discovery(viewer: Viewer) -> ProjectMilestoneInfo | None:
    found = in_order(viewer, _found(viewer), among=RECENT_STEPS)
    return _info(viewer, *found[-1]) if found and found[-1].entry else None


class QueueInfo(TypedDict):
    """What to play next: a `pile` of older milestones to list, or else one `moment`."""

    pile: list[Milestone]
    moment: MomentInfo | None
    # The keys of what is shown now, and of what follows it.
    shown: list[str]
    later: list[str]


def queue_info(viewer: Viewer) -> QueueInfo:
    waiting = in_order(viewer, unplayed(viewer))
    # A list of one would take as long to read as the moment itself.
    pile = [each.milestone for each in waiting[:-MOST_PLAYED]] if len(waiting) > MOST_PLAYED + 1 else []
    keys, shown = [each.milestone.key for each in waiting], len(pile) or 1
    return {
        "pile": [
            each._replace(title=with_starter(viewer, viewer.rows.one(Project, each.project), each.title))
            for each in pile
        ],
        "moment": moment_info(viewer, waiting[0]) if waiting and not pile else None,
        "shown": keys[:shown],
        "later": keys[shown:],
    }
