"""What came of an entry that set off automatic rolls, in a few lines."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from campaigns.models import Character, Entry
from campaigns.queries.advances import deadlines_within
from campaigns.queries.characters import work_row
from campaigns.queries.kinds import data_of, in_role, subject
from campaigns.queries.log import visible
from campaigns.queries.runs import set_off_by, summed_up
from campaigns.queries.tabs import fees_paid
from campaigns.queries.viewer import Viewer
from campaigns.rules.time import span
from campaigns.rules.words import some_names


def _time_lost(viewer: Viewer, advance: Entry, events: Sequence[Entry]) -> Counter[Character]:
    """What the cap took from each character, in the advance's own entry or in the `events` of its days."""
    moved = {(figure, row): after - before for figure, row, before, after in advance.changes if isinstance(after, int)}
    back_on = {each.character_id: each.today for each in events if each.kind == "came_back"}
    start, lost = advance.today - advance.data["amount"], Counter[Character]()
    for each in in_role(viewer, advance, "subject"):
        figures = ("character.downtime", each.pk), ("work.set_aside", work_row(viewer, each).pk)
        lost[each] = advance.today - back_on.get(each.pk, start) - sum(moved.get(figure, 0) for figure in figures)
    for entry in events:
        if entry.kind == "time_lost":
            lost[subject(viewer, entry)] += entry.data["lost"]
    return +lost


def _of_an_advance(viewer: Viewer, advance: Entry) -> Iterator[str]:
    events = list(visible(viewer).filter(cause=advance, kind__in=("came_back", "time_lost")).order_by("pk"))
    for entry in events:
        if entry.kind == "came_back":
            yield data_of(entry).words(viewer, entry).headline
    for title, _ in deadlines_within(viewer, advance.today - advance.data["amount"], advance.today):
        yield f"“{title}” has expired"
    alike = defaultdict[int, list[str]](list)
    for character, time in _time_lost(viewer, advance, events).items():
        alike[time].append(character.name)
    for time, names in alike.items():
        yield f"{some_names(names)} {'each ' * (len(names) > 1)}lost {span(time, viewer.campaign.time_unit)} to the cap"


def _repeats_a_finish(entry: Entry, rollers: dict[int | None, int | None]) -> bool:
    """Whether it only says that someone is done with the project which their own roll has finished."""
    own_roll = rollers.get(entry.cause_id) == entry.character_id
    return entry.kind == "work_ended" and bool(entry.project_id) and own_roll and not entry.data.get("lost")


def aftermath(viewer: Viewer, entry_id: int) -> list[str]:
    """Lines that sum up an entry's automatic rolls and their fees.

    For a GM's advance, they also say who came back, what expired and what time was lost.
    """
    entries = set_off_by(viewer, [entry_id])
    rollers: dict[int | None, int | None] = {each.pk: each.character_id for each in entries}
    told = [each for each in entries if not _repeats_a_finish(each, rollers)]
    lines = [run["line"] for run in summed_up(viewer, told, shown=0)]
    if viewer.is_gm:
        for advance in visible(viewer).filter(pk=entry_id, kind="advance", voided_by=None):
            lines += _of_an_advance(viewer, advance)
    fees = fees_paid(entries)
    return [*lines, f"Fees came to {fees} in all"] if fees else lines
