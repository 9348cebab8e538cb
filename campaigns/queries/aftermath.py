"""What came of an entry that set off automatic rolls, in a few lines."""

from collections import Counter
from collections.abc import Iterator

from campaigns.models import Entry
from campaigns.queries.advances import deadlines_within
from campaigns.queries.kinds import data_of, subject
from campaigns.queries.log import visible
from campaigns.queries.runs import set_off_by, summed_up
from campaigns.queries.tabs import fees_paid
from campaigns.queries.viewer import Viewer
from campaigns.rules.time import span


def _of_an_advance(viewer: Viewer, advance: Entry) -> Iterator[str]:
    unit, lost = viewer.campaign.time_unit, Counter[str]()
    for entry in visible(viewer).filter(cause=advance, kind__in=("came_back", "time_lost")).order_by("pk"):
        if entry.kind == "time_lost":
            lost[subject(viewer, entry).name] += entry.data["lost"]
        else:
            yield data_of(entry).words(viewer, entry).headline
    for title, _ in deadlines_within(viewer, advance.today - advance.data["amount"], advance.today):
        yield f"“{title}” has expired"
    for name, time in (+lost).items():
        yield f"{name} lost {span(time, unit)} to the cap"
    if rest := advance.data.get("lost"):
        yield f"The cap took {span(rest, unit)} in all{' from the others' * bool(+lost)}"


def aftermath(viewer: Viewer, entry_id: int) -> list[str]:
    """Lines that sum up an entry's automatic rolls and their fees.

    For a GM's advance, they also say who came back, what expired and what time was lost.
    """
    entries = set_off_by(viewer, [entry_id])
    lines = [run["line"] for run in summed_up(viewer, entries, shown=0)]
    if viewer.is_gm:
        for advance in visible(viewer).filter(pk=entry_id, kind="advance", voided_by=None):
            lines += _of_an_advance(viewer, advance)
    fees = fees_paid(entries)
    return [*lines, f"Fees came to {fees} in all"] if fees else lines
