"""The time that each character lost as time passed. An advance's is read from the figures that it changed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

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


def lost_between_rolls(entry: Entry) -> int:
    """What the cap took in an entry of its own, if this is one."""
    return entry.data["lost"] if entry.kind == "time_lost" and not entry.data.get("with_work") else 0


def own_losses(viewer: Viewer, entries: Sequence[Entry]) -> list[str]:
    """All that the viewer's own characters lost in these advances and losses between rolls, added up and in words."""
    lost = {capped: Counter[Character]() for capped in (True, False)}
    for entry in entries:
        if entry.kind == "advance":
            lost[entry.data["cap"] is not None].update(lost_in(viewer, entry))
        elif entry.character_id:
            lost[True][viewer.rows.one(Character, entry.character_id)] += lost_between_rolls(entry)
    own = {capped: {each: time for each, time in (+lost[capped]).items() if viewer.owns(each)} for capped in lost}
    return [line for capped in own for line in losses_in_words(viewer, own[capped], capped=capped)]


def losses_in_words(viewer: Viewer, lost: Mapping[Character, int], *, capped: bool = True) -> Iterator[str]:
    """Those who lost the same share a line. With no cap, all that can be lost is time that was set aside."""
    alike = defaultdict[int, list[str]](list)
    for character, time in lost.items():
        alike[time].append(character.name)
    how = "to the cap" if capped else "that had been set aside"
    for time, names in alike.items():
        yield f"{some_names(names)} {'each ' * (len(names) > 1)}lost {span(time, viewer.campaign.time_unit)} {how}"
