"""What came of an entry that set off automatic rolls, in a few lines."""

from collections.abc import Iterator

from campaigns.models import Entry
from campaigns.queries.advances import DEADLINES, deadlines_within
from campaigns.queries.kinds import data_of, subject
from campaigns.queries.log import private_among, visible
from campaigns.queries.runs import set_off_by, summed_up
from campaigns.queries.tabs import fees_paid
from campaigns.queries.time_lost import losses_in_words, lost_in
from campaigns.queries.viewer import Viewer


def _marked(line: str, private: bool) -> str:
    """The mark comes first, since a GM reads these lines out."""
    return f"Private: {line}" if private else line


def _of_an_advance(viewer: Viewer, advance: Entry) -> Iterator[str]:
    events = list(visible(viewer).filter(cause=advance, kind__in=("came_back", "time_lost")).order_by("pk"))
    private = private_among(viewer, [each.pk for each in events])
    for entry in events:
        if entry.kind == "came_back":
            yield _marked(data_of(entry).words(viewer, entry).headline, entry.pk in private)
    public = [each for source in DEADLINES for each in source(viewer.as_everyone())]
    for title, day in deadlines_within(viewer, advance.today - advance.data["amount"], advance.today):
        yield _marked(f"“{title}” has expired", (title, day) not in public)
    lost = lost_in(viewer, advance)
    for entry in events:
        if entry.kind == "time_lost":
            lost[subject(viewer, entry)] += entry.data["lost"]
    yield from losses_in_words(viewer, +lost, capped=advance.data["cap"] is not None)


def _repeats_a_finish(entry: Entry, rollers: dict[int | None, int | None]) -> bool:
    """Whether it only says that someone no longer keeps at the project which their own roll has finished."""
    own_roll = rollers.get(entry.cause_id) == entry.character_id
    return entry.kind == "work_ended" and bool(entry.project_id) and own_roll and not entry.data.get("lost")


def aftermath(viewer: Viewer, entry_id: int) -> list[str]:
    """Lines that sum up an entry's automatic rolls and their fees.

    For a GM's advance, they also say who came back, what expired and what time was lost.
    """
    entries = set_off_by(viewer, [entry_id])
    rollers: dict[int | None, int | None] = {each.pk: each.character_id for each in entries}
    told = [each for each in entries if not _repeats_a_finish(each, rollers)]
    private = private_among(viewer, [each.pk for each in entries])
    lines = [
        _marked(run["line"], secret)
        for secret in (False, True)
        for run in summed_up(viewer, [each for each in told if (each.pk in private) is secret], shown=0)
    ]
    if viewer.is_gm:
        for advance in visible(viewer).filter(pk=entry_id, kind="advance", voided_by=None):
            lines += _of_an_advance(viewer, advance)
    if fees := fees_paid(entries):
        some_private = any(each.charges for each in entries if each.pk in private)
        lines.append(_marked(f"Fees came to {fees} in all", some_private))
    return lines
