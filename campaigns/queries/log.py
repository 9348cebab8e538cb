"""The log, as one viewer may read it."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Annotated, Any, NotRequired, TypedDict

from django.db.models import Exists, Min, OuterRef, Q, QuerySet
from django.http import Http404

from campaigns.models import Character, Entry, Part, Request, Text
from campaigns.queries.dates import date_at, when
from campaigns.queries.kinds import KINDS, KNOWN_LINKS, Highlight, Mood, News, Results, data_of, ran_by_itself, subject
from campaigns.queries.prepared import Value, any_of, fetch, fetch_values, rows_where
from campaigns.queries.rewards import Rewarded, RewardInfo
from campaigns.queries.rows import LARGEST_ID
from campaigns.queries.tabs import rolled_fees
from campaigns.queries.viewer import PageOnly, RefusalInfo, Viewer, refusal_info
from campaigns.rules.refusals import Refused

BATCH = 500
# The most entries in one undo. On SQLite, every other campaign waits while it is saved.
MOST_UNDONE = 60_000
EVERY_ENTRY = Q()


class DieInfo(TypedDict):
    sides: int
    face: int


class EntryInfo(Results):
    id: int
    kind: str
    created: datetime
    today: Annotated[int, "The campaign's clock at the time."]
    date: Annotated[str | None, "That reading in words, with a calendar."]
    actor: Annotated[str, "Blank for the clock's own ticks."]
    summary: str
    note: str
    fee: str
    dice: list[DieInfo]
    entered: bool
    auto: Annotated[bool, "The server rolled it, for standing work or for a project that runs by itself."]
    by_itself: Annotated[bool, "It is a turn of a project that runs by itself."]
    characters: Annotated[list[int], "Everyone who took part."]
    project: int | None
    text: int | None
    voided: bool
    voided_by: NotRequired[str]
    void_reason: NotRequired[str]
    voids: NotRequired[Annotated[list[int], "The entries that this one voided."]]
    rewards: NotRequired[Annotated[list[RewardInfo], "What it gave. Each is also an entry of its own."]]
    # The date or, with no calendar, such as "day 51" once the clock has moved.
    when: PageOnly[str | None]
    headline: PageOnly[str]
    detail: PageOnly[str]
    own_words: NotRequired[PageOnly[str]]
    outcome: PageOnly[str]
    events: PageOnly[str]
    working: PageOnly[str]
    mood: PageOnly[Mood]
    highlight: PageOnly[Highlight | None]
    news: PageOnly[list[News]]
    voidable: PageOnly[bool]
    may_describe: PageOnly[bool]


class RunInfo(TypedDict):
    results: list[EntryInfo]
    refusal: Annotated[RefusalInfo | None, "The refusal that ended the run early, if one did."]


def sight(viewer: Viewer) -> dict[str, Any]:
    """The ids that decide which entries the viewer sees, as arguments for `entries_in_sight`."""
    if viewer.is_gm:
        return {"campaign": viewer.campaign.pk}
    characters = viewer.rows.all(Character)
    return {
        "campaign": viewer.campaign.pk,
        "sheets": [each.pk for each in characters if viewer.sees_sheet(each)],
        "own": [each.pk for each in characters if viewer.owns(each)],
        "user": viewer.user_id or 0,
        "character": [each.pk for each in characters if viewer.knows_character(each)],
        "text": [each.pk for each in viewer.rows.all(Text) if viewer.knows_text(each)],
        **{link: ids for known in KNOWN_LINKS for link, ids in known(viewer).items()},
    }


def _not_in_parts() -> Q:
    return ~Q(kind__in=tuple(name for name, kind in KINDS.items() if kind.in_parts))


def _searchable(viewer: Viewer, filters: Mapping[str, Any]) -> Q:
    """Asking for the log of another player's character must not tell which entries they had a secret part in."""
    asked = filters.get("character")
    return EVERY_ENTRY if not asked or viewer.is_gm or asked in viewer.cached(sight)["own"] else _not_in_parts()


def entries_in_sight(
    campaign: Any, sheets: Any = None, own: Any = None, user: Any = None, **links: Any
) -> QuerySet[Entry]:
    entries = Entry.objects.filter(campaign_id=campaign)
    if own is None:
        return entries
    theirs = Q(request=None, character__in=own) | Q(request__in=Request.objects.filter(author=user))
    return entries.filter(
        ~Q(kind__in=[name for name, kind in KINDS.items() if kind.shows_sheet]) | Q(character__in=sheets),
        ~Q(kind__in=[name for name, kind in KINDS.items() if kind.private]) | theirs,
        _not_in_parts() | Exists(Part.objects.filter(entry=OuterRef("pk"), character__in=own)),
        *(Q(**{link: None}) | Q(**{f"{link}__in": ids}) for link, ids in links.items()),
        gm_only=False,
    )


def _visible(viewer: Viewer) -> QuerySet[Entry]:
    ids = viewer.cached(sight)
    return entries_in_sight(**{name: each if isinstance(each, int) else any_of(each) for name, each in ids.items()})


def visible(viewer: Viewer) -> QuerySet[Entry]:
    """The entries that the viewer may see: those about things that the viewer may see now."""
    return viewer.cached(_visible).all()


def not_voided(viewer: Viewer) -> QuerySet[Entry]:
    """The entries that have not been voided, whoever may see them. For the rules, not for showing."""
    return Entry.objects.filter(campaign_id=viewer.campaign.pk, voided_by=None)


def with_ids(ids: Sequence[int]) -> Q:
    """A filter for these entries, which may be more than a query can take as parameters."""
    return Q(pk__in=any_of(ids))


def undone_advances(viewer: Viewer) -> QuerySet[Entry]:
    return Entry.objects.filter(campaign_id=viewer.campaign.pk, kind="advance", voided_by__isnull=False)


def matching(entries: QuerySet[Entry], *, oldest_first: bool = False, **filters: Any) -> QuerySet[Entry]:
    """Filter and order entries, newest first by default. A filter whose value is None is ignored."""
    # Ordering by the index that the filter uses keeps a page's cost the same however long the log is.
    order = "parts__entry_id" if filters.get("character") else "id"
    lookups = {"before": f"{order}__lt", "after": f"{order}__gt", "character": "parts__character_id"}
    where = {lookups.get(name, name): value for name, value in filters.items() if value is not None}
    return entries.filter(**where).order_by(order if oldest_first else f"-{order}")


def _query(condition: Q, columns: tuple[str, ...], most: int | None, *filters: str, **values: Any) -> QuerySet[Any]:
    """The log's query, to be prepared. `values` holds the viewer's `sight`, and the value of each of the `filters`."""
    wanted = {name: values.pop(f"filter_{name}") for name in filters}
    entries = matching(entries_in_sight(**values).filter(condition), **wanted)
    return (entries.values_list(*columns) if columns else entries)[:most]


def _values(viewer: Viewer, filters: Mapping[str, Value]) -> dict[str, Value]:
    return {f"filter_{name}": value for name, value in filters.items()} | viewer.cached(sight)


def entries_where(viewer: Viewer, condition: Q = EVERY_ENTRY, **filters: Value) -> list[Entry]:
    """The same entries as `matching(visible(viewer).filter(condition), **filters)`, from a prepared query.

    `condition` should be a constant, since each new one is compiled afresh.
    """
    return fetch(_query, condition, (), None, *filters, **_values(viewer, filters))


def latest_columns(viewer: Viewer, columns: tuple[str, ...], most: int, **filters: Value) -> list[Sequence[Any]]:
    """Some columns of the newest `most` entries that the viewer may see, from a prepared query."""
    return fetch_values(_query, _searchable(viewer, filters), columns, most, *filters, **_values(viewer, filters))


def find_entry(viewer: Viewer, entry_id: int) -> Entry:
    found = entries_where(viewer, pk=entry_id) if 0 < entry_id <= LARGEST_ID else []
    if not found:
        raise Http404("No such entry.")
    return found[0]


def read_log(viewer: Viewer, *, count: int, **filters: Any) -> list[EntryInfo]:
    entries = visible(viewer).filter(_searchable(viewer, filters))
    return entry_infos(viewer, list(matching(entries, **filters)[:count]))


def with_casts(entries: Sequence[Entry]) -> Sequence[Entry]:
    """Load the `cast` of all these entries in one query, and return them."""
    waiting = {entry.pk: entry for entry in entries if "cast" not in vars(entry)}
    for entry in waiting.values():
        entry.cast = {}
    for part in rows_where(Part, entry_id__in=list(waiting)):
        waiting[part.entry_id].cast.setdefault(part.role, []).append(part.character_id)
    return entries


def _voided_by(voids: list[int], **ids: Any) -> QuerySet[Entry, Any]:
    return entries_in_sight(**ids).filter(voided_by__in=voids).values_list("pk", "voided_by")


def _among(entries: list[int], **ids: Any) -> QuerySet[Entry, Any]:
    return entries_in_sight(**ids).filter(pk__in=entries).order_by("pk").values_list("pk")


def private_among(viewer: Viewer, entry_ids: list[int]) -> set[int]:
    """Those of these entries that not every player may see. Only a GM is told of any."""
    if not viewer.is_gm or not entry_ids:
        return set()
    public = fetch_values(_among, entries=entry_ids, **sight(viewer.as_everyone()))
    return set(entry_ids).difference(pk for (pk,) in public)


def _with_secret_reasons(viewer: Viewer, voids: Iterable[Entry]) -> set[int]:
    """Those of these undos whose reason the viewer may not read, even on an entry that went with it.

    A reason is about the entry that the GM chose, which is the oldest that was undone, and is as secret as that.
    """
    cascades = [each.pk for each in voids if each.note and each.data["later"]]
    if viewer.is_gm or not cascades:
        return set()
    undone = Entry.objects.filter(campaign_id=viewer.campaign.pk, voided_by__in=any_of(cascades))
    chosen = [first for _, first in undone.values_list("voided_by").annotate(first=Min("pk"))]
    return set(cascades).difference(visible(viewer).filter(with_ids(chosen)).values_list("voided_by", flat=True))


def entry_infos(viewer: Viewer, entries: Sequence[Entry]) -> list[EntryInfo]:
    """Put entries into words. It does not check who may see them: pass those from `visible`, or those just made."""
    voids = viewer.rows.named_in_log(Entry, {entry.voided_by_id for entry in entries if entry.voided_by_id})
    voided: dict[int | None, list[int]] = defaultdict(list)
    if void_ids := [entry.pk for entry in entries if entry.kind == "void"]:
        # Sorted here: asked to order by id, SQLite would walk the campaign's whole log.
        for pk, void in sorted(fetch_values(_voided_by, voids=void_ids, **viewer.cached(sight))):
            voided[void].append(pk)
    infos: dict[int, EntryInfo] = {}
    secret_reasons = _with_secret_reasons(viewer, {voids[each.voided_by_id] for each in entries if each.voided_by_id})
    for each in with_casts(entries):
        worked_out = viewer.cached if KINDS[each.kind].in_parts else viewer.shared
        info = worked_out(_entry_info, each, voids.get(each.voided_by_id or 0), *voided[each.pk])
        infos[each.pk] = {**info, "may_describe": info["may_describe"] and is_own(viewer, each)}
        if own_words := KINDS[each.kind].own_words(viewer, each):
            infos[each.pk]["own_words"] = own_words
            infos[each.pk]["summary"] += f" {own_words}"
        if each.voided_by_id in secret_reasons:
            infos[each.pk]["void_reason"] = ""
    for reward in rewards_of(viewer, entries):
        info, given = infos[reward.cause_id or 0], Rewarded.of(reward).info(viewer, reward)
        info.setdefault("rewards", []).append(given)
        info["summary"] += f" {given['summary']}"
        if reward.gain > 0 and "gain" not in info["news"]:
            info["news"] = [*info["news"], "gain"]
    return [infos[each.pk] for each in entries]


def rewards_of(viewer: Viewer, entries: Sequence[Entry]) -> Iterator[Entry]:
    """The rewards that these entries gave, unless undone. Only entries marked `rewarded` cost a query."""
    causes = [entry.pk for entry in entries if entry.data.get("rewarded")]
    for start in range(0, len(causes), BATCH):
        caused = visible(viewer).filter(cause__in=causes[start : start + BATCH], voided_by=None)
        yield from sorted((each for each in caused if each.kind in Rewarded.names()), key=lambda each: each.pk)


def entry_info(viewer: Viewer, entry: Entry) -> EntryInfo:
    return entry_infos(viewer, [entry])[0]


def run_info(viewer: Viewer, entries: Sequence[Entry], refusal: Refused | None) -> RunInfo:
    return {"results": entry_infos(viewer, entries), "refusal": refusal_info(refusal)}


def takes_a_line(entry: Entry) -> bool:
    return KINDS[entry.kind].is_roll and KINDS[entry.kind].in_recap


def is_own(viewer: Viewer, entry: Entry) -> bool:
    """Whether a roll is the viewer's own: they play its character or, for a team's roll, they made it."""
    if entry.character_id:
        return viewer.owns(subject(viewer, entry))
    return entry.actor_id is not None and entry.actor_id == viewer.user_id


def _own_part(viewer: Viewer, entry: Entry) -> list[int]:
    return [each.pk for each in viewer.rows.some(Character, entry.everyone) if viewer.may_act_for(each)]


def _entry_info(viewer: Viewer, entry: Entry, void: Entry | None, *voided: int) -> EntryInfo:
    data = data_of(entry)
    words = data.words(viewer, entry)
    fees = rolled_fees(viewer, entry, words.fee)
    detail = " ".join(filter(None, [words.detail, *fees]))
    info: EntryInfo = {
        "id": entry.pk,
        "kind": entry.kind,
        "created": entry.created,
        "today": entry.today,
        "date": date_at(viewer.campaign, entry.today),
        "when": when(viewer.campaign, entry.today) if entry.today or viewer.campaign.calendar else None,
        "actor": entry.actor_name,
        "headline": words.headline,
        "detail": detail,
        "summary": f"{words.headline}. {detail}".strip(),
        "outcome": words.outcome,
        "events": words.events,
        "working": " ".join(filter(None, [words.working, *fees])),
        "mood": words.mood,
        "highlight": words.highlight,
        "news": [] if void else list(words.news),
        "note": entry.note,
        "dice": [{"sides": sides, "face": face} for sides, face in entry.dice if words.shows_dice],
        "entered": entry.entered,
        "auto": entry.auto,
        "by_itself": ran_by_itself(entry),
        "fee": words.fee,
        "characters": _own_part(viewer, entry) if data.in_parts else entry.everyone,
        "project": entry.project_id,
        "text": entry.text_id,
        "voided": void is not None,
        "voidable": viewer.is_gm and data.voidable and not data.follows and void is None,
        "may_describe": void is None and takes_a_line(entry),
        **words.results,
    }
    if void:
        info["voided_by"], info["void_reason"] = void.actor_name, void.note
    if voided:
        info["voids"] = list(voided)
    return info


def resting_on(viewer: Viewer, entry: Entry) -> list[Entry]:
    """The later entries that depend on this one, directly or not, newest first. They must be undone with it."""
    viewer.require_gm()
    found, waiting, searched = {entry.pk: entry}, [entry.pk], dict[Q, int]()

    def take(entries: Iterable[Entry]) -> None:
        for later in entries:
            if found.setdefault(later.pk, later) is later:
                heapq.heappush(waiting, later.pk)
        if len(found) > MOST_UNDONE:
            detail = f"Over {MOST_UNDONE:,} entries would go with this one. Undo a later entry first, and work back."
            raise Refused("too_much", detail)

    while waiting:
        causes: list[int] = []
        while waiting and len(causes) < BATCH:
            # Oldest first, so that a chain is seldom searched again.
            causes.append(heapq.heappop(waiting))
            current = found[causes[-1]]
            for chain in data_of(current).resting_on_it(viewer, current):
                if searched.setdefault(chain, current.pk + 1) > current.pk:
                    searched[chain] = current.pk
                    take(not_voided(viewer).filter(chain, pk__gt=current.pk)[:MOST_UNDONE])
        caused = not_voided(viewer).filter(cause__in=causes)
        take(each for each in caused if data_of(each).goes_with_cause(viewer, each))
    return [found[pk] for pk in sorted(found, reverse=True) if pk != entry.pk]
