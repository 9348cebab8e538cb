"""A digest of a stretch of the clock, in Markdown, from the entries that one viewer may see.

An undone advance leaves later entries with readings that never were. So a stretch is a part of the log, bounded by the
advances that still count, and the clock's readings are worked back from the present.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Literal, TypedDict, get_args

from django.core.exceptions import ValidationError
from django.db.models import F, OuterRef, Q, Subquery

from campaigns.entries.time import Advanced
from campaigns.models import Character, Entry
from campaigns.queries.dates import when
from campaigns.queries.kinds import KINDS, RecapLine, Section, data_of, noted, subject
from campaigns.queries.log import not_voided, undone_advances, visible, with_casts
from campaigns.queries.tabs import fees_by_payer, fees_paid
from campaigns.queries.viewer import Viewer
from campaigns.rules.markdown import bold, plain
from campaigns.rules.words import and_list
from research.entries.phrases import recap_title
from research.models import Project
from research.queries.state import known_projects, status_of

# A longer stretch comes in parts, so that a recap costs the same however long the log is.
MOST_ENTRIES = 1000
Audience = Literal["everyone", "me"]


class Earlier(TypedDict):
    end: int
    before: int


class RecapInfo(TypedDict):
    start: int
    end: int
    audience: Audience
    markdown: str
    earlier: Annotated[Earlier | None, "A long stretch comes in parts. Ask with these and `start` for the part before."]


def in_recap() -> Q:
    return ~Q(kind__in=[name for name, kind in KINDS.items() if not kind.in_recap])


def _corrections(viewer: Viewer) -> dict[int, int]:
    """An advance made straight after an undone one takes its place, and with it what was done meanwhile."""
    log = Entry.objects.filter(campaign_id=viewer.campaign.pk).order_by("pk").values("pk")
    undone = undone_advances(viewer).annotate(
        next_advance=Subquery(log.filter(kind=Advanced.name, pk__gt=OuterRef("pk"))[:1]),
        after_undo=Subquery(log.filter(in_recap(), pk__gt=OuterRef("voided_by"))[:1]),
    )
    places: dict[int, int] = {}
    for pk, correction in sorted(undone.filter(next_advance=F("after_undo")).values_list("pk", "next_advance")):
        places[correction] = places.get(pk, pk)
    return places


def _advances(viewer: Viewer) -> Iterator[tuple[int, int, int]]:
    """Newest first: each one's place in the log, and what the clock read before and after it."""
    reading, older, places = viewer.campaign.today, Q(), viewer.cached(_corrections)
    advances = not_voided(viewer).filter(kind=Advanced.name).order_by("-pk").values_list("pk", "data__amount")
    batch = 10
    while found := list(advances.filter(older)[:batch]):
        for pk, amount in found:
            yield places.get(pk, pk), reading - amount, reading
            reading -= amount
        older, batch = Q(pk__lt=found[-1][0]), 4 * batch


def _stretch(viewer: Viewer, start: int, lowest: int, end: int, before: int | None) -> list[Entry]:
    """What was done from the reading `lowest` on, newest first, each with `today` put right."""
    # A stretch of one reading has no room for the time that led up to it.
    bounds, reading = ~Q(kind=Advanced.name) if start == end else Q(), viewer.campaign.today
    for place, old, new in _advances(viewer):
        if new > end or place >= (before or place + 1):
            before, reading = min(place, before or place), old
        elif lowest == 0:
            break
        elif old < lowest:
            bounds &= Q(pk__gte=place)
            break
    if reading < lowest:
        return []
    found = visible(viewer).filter(bounds, Q(pk__lt=before) if before else Q(), in_recap(), voided_by=None)
    entries = list(found.defer("changes", "created").order_by("-pk")[: MOST_ENTRIES + 1])
    put_readings_right(viewer, entries)
    return entries


def put_readings_right(viewer: Viewer, entries: Sequence[Entry]) -> None:
    """Set each entry's `today` by the advances that still count. `entries` are newest first."""
    advances = _advances(viewer)
    place, _, reading = next(advances, (0, 0, 0))
    for entry in entries:
        while entry.pk < place:
            place, _, reading = next(advances, (0, 0, 0))
        entry.today = reading


def _stretch_in_words(viewer: Viewer, start: int, end: int) -> str:
    campaign = viewer.campaign
    if start == end:
        return when(campaign, end)
    if campaign.calendar:
        return f"{when(campaign, start)} to {when(campaign, end)}"
    return f"{campaign.time_unit} {start:,} to {end:,}"


def audience_of(viewer: Viewer, audience: Audience | None) -> tuple[Audience, Viewer]:
    """The audience, and a viewer who sees what it may.

    A GM will paste a recap to the table, so by default theirs holds only what every player may see.
    """
    audience = audience or ("everyone" if viewer.is_gm else "me")
    return audience, viewer.as_everyone() if audience == "everyone" else viewer


def document(viewer: Viewer, start: int, end: int, text: str, *, in_part: bool) -> str:
    stretch = plain(_stretch_in_words(viewer, start, end)) + " (in part)" * in_part
    return f"# {plain(viewer.campaign.name)}: {stretch}\n\n{text or 'Nothing happened.'}\n"


def _whole_start(viewer: Viewer, start: int, lowest: int) -> tuple[int, int]:
    """`start` and `lowest`, moved back to take in the whole of the first advance that the stretch touches."""
    if start > viewer.campaign.today:
        raise ValidationError({"start": "That is still to come."})
    if lowest:
        start = next((old for _, old, _ in _advances(viewer) if old < lowest), start)
        lowest = start + 1
    return start, lowest


def _whole_end(viewer: Viewer, end: int) -> int:
    """The end of the advance that `end` falls in, or the present if `end` is still to come."""
    return next((new for _, old, new in _advances(viewer) if old < end), min(end, viewer.campaign.today))


def recap_info(
    viewer: Viewer,
    *,
    start: int | None = None,
    end: int | None = None,
    audience: Audience | None = None,
    before: int | None = None,
    widen: bool = False,
) -> RecapInfo:
    """The time from `start` to `end` on the clock, and what was done with it. `before` is an entry to stop short of.

    It holds the advances that ended in that time. With `widen`, it holds and is headed by all those that it touches.
    """
    audience, viewer = audience_of(viewer, audience)
    if end is None:
        end = max(viewer.campaign.today, start or 0)
    if start is not None and start > end:
        raise ValidationError({"end": "The stretch cannot end before it starts."})
    if widen:
        end = _whole_end(viewer, end)
    # What was done at `start` belongs to the stretch that ended there. Asking for 0 is asking for the whole campaign.
    if start is None:
        start, lowest = next(((old, old + 1) for _, old, new in _advances(viewer) if new <= end), (0, 0))
    else:
        lowest = start if start in (0, end) else start + 1
        if widen:
            start, lowest = _whole_start(viewer, start, lowest)
    entries, earlier = _stretch(viewer, start, lowest, end, before), None
    if len(entries) > MOST_ENTRIES:
        entries.pop()
        earlier = Earlier(end=entries[-1].today, before=entries[-1].pk)
    first = entries[-1].today if earlier and not widen else start
    markdown = document(viewer, first, end, body(viewer, with_casts(entries[::-1])), in_part=bool(earlier or before))
    return {"start": start, "end": end, "audience": audience, "markdown": markdown, "earlier": earlier}


def players_lines(viewer: Viewer, entries: Sequence[Entry]) -> Iterator[RecapLine]:
    """The lines that were added to the rolls among these entries."""
    for entry in entries:
        if entry.note and KINDS[entry.kind].is_roll:
            who = subject(viewer, entry) if entry.character_id else viewer.rows.one(Character, entry.everyone[0])
            said = noted(plain(data_of(entry).words(viewer, entry).headline), entry)
            yield RecapLine("Characters", bold(who.name), [said], who.pk)


def _expiries(viewer: Viewer, entries: Sequence[Entry]) -> Iterator[RecapLine]:
    """The projects that these entries' advances took past their deadline. An expiry has no entry of its own."""
    days = [range(each.today - Advanced.of(each).amount, each.today) for each in entries if each.kind == Advanced.name]
    for project in known_projects(viewer) if days else ():
        due = project.deadline
        if due is None or project.archived or not any(due in each for each in days):
            continue
        if status_of(viewer, project) == "expired":
            title = recap_title(viewer, project)
            yield RecapLine("Projects", f"{title} expired. It was due on {plain(when(viewer.campaign, due))}.")


def fee_lines(viewer: Viewer, entries: Sequence[Entry], section: Section, verb: str) -> Iterator[RecapLine]:
    """What the fees came to, and to whom they were charged or returned."""
    charged, teams = fees_by_payer(viewer, entries), []
    alike: dict[str, list[str]] = defaultdict(list)
    for payers, fees in charged.items():
        names = and_list([each.name for each in viewer.rows.some(Character, payers)])
        if payers[1:]:
            teams.append((f"the team of {names}", fees))
        else:
            alike[fees].append(names)
    shares = [("each of " * (len(names) > 1) + and_list(names), fees) for fees, names in alike.items()]
    shares += [(team + ", besides their own" * bool(alike), fees) for team, fees in teams]
    total = plain(f"{fees_paid(entries)} in {'all' if section == 'Fees' else 'fees'}")
    if len(charged) == 1:
        yield RecapLine(section, f"{total}, {verb} to {plain(shares[0][0])}")
    elif charged:
        yield RecapLine(section, total, [plain(f"{fees} {verb} to {who}") for who, fees in shares])


def body(
    viewer: Viewer,
    entries: Sequence[Entry],
    extra: Sequence[RecapLine] = (),
    late: Mapping[Project, Sequence[str]] = {},
    instead: Mapping[tuple[int, str], str] = {},
) -> str:
    """The sections for these entries, oldest first.

    `late` details go first under their project. `instead` has other words, or none, for a detail with that `about`.
    """
    families = defaultdict(list)
    for entry in entries:
        families[next(each for each in KINDS[entry.kind].__mro__ if "recap" in vars(each))].append(entry)
    sections: dict[str, dict[tuple[str, int], list[str]]] = {title: defaultdict(list) for title in get_args(Section)}
    for family, its_entries in families.items():
        for line in family.recap(viewer, its_entries):  # type: ignore[attr-defined]
            details = (instead.get((line.about, detail), detail) for detail in line.details)
            sections[line.section][line.heading, line.about] += filter(None, details)
    headings = {about: heading for heading, about in sections["Projects"]}
    for project, found in late.items():
        sections["Projects"][headings.get(project.pk, recap_title(viewer, project)), project.pk][:0] = found
    fees = fee_lines(viewer, entries, "Fees", "charged")
    for line in [*extra, *_expiries(viewer, entries), *players_lines(viewer, entries), *fees]:
        sections[line.section][line.heading, line.about] += line.details
    return "\n\n".join(
        f"## {title}\n"
        + "".join(
            f"\n- {heading}" + "".join(f"\n  - {detail}" for detail in dict.fromkeys(details))
            for (heading, _), details in lines.items()
        )
        for title, lines in sections.items()
        if lines
    )
