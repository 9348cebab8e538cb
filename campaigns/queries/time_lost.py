"""The time that each character lost in an advance, read from the figures that it changed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from campaigns.models import Character, Entry
from campaigns.queries.characters import work_row
from campaigns.queries.kinds import in_role
from campaigns.queries.viewer import Viewer
from campaigns.rules.time import span
from campaigns.rules.words import some_names


def _time_away(viewer: Viewer, advance: Entry) -> Counter[int]:
    """For each who came back during an advance, by id, the part of it that they missed."""
    if not advance.data.get("missed"):
        return Counter()
    returns = Entry.objects.filter(campaign_id=viewer.campaign.pk, cause=advance, kind="came_back")
    start = advance.today - advance.data["amount"]
    return Counter({pk: day - start for pk, day in returns.values_list("character", "today")})


def lost_in(viewer: Viewer, advance: Entry) -> Counter[Character]:
    """What the viewer's own characters, or for a GM all, lost in the advance's own entry.

    Another player's loss would give secret work away. A loss between automatic rolls has an entry of its own.
    """
    lost = Counter[Character]()
    if not advance.data.get("lost"):
        return lost
    away = viewer.cached(_time_away, advance)
    if sum(away[pk] for pk in advance.everyone) != advance.data.get("missed", 0):
        # Some return is not in the log, as when a run has yet to reach it. Time away would be taken for a loss.
        return lost
    changes = {(figure, row): (before, after) for figure, row, before, after in advance.changes}
    for each in filter(viewer.may_act_for, in_role(viewer, advance, "subject")):
        figures = ("character.downtime", each.pk), ("work.set_aside", work_row(viewer, each).pk)
        kept = sum(after - before for before, after in (changes.get(figure, (0, 0)) for figure in figures))
        lost[each] = advance.data["amount"] - away[each.pk] - kept
    return +lost


def losses_in_words(viewer: Viewer, lost: Mapping[Character, int], *, capped: bool = True) -> Iterator[str]:
    """Those who lost the same share a line. With no cap, all that can be lost is time that was set aside."""
    alike = defaultdict[int, list[str]](list)
    for character, time in lost.items():
        alike[time].append(character.name)
    how = "to the cap" if capped else "that had been set aside"
    for time, names in alike.items():
        yield f"{some_names(names)} {'each ' * (len(names) > 1)}lost {span(time, viewer.campaign.time_unit)} {how}"
