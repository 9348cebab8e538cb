"""The log, as one viewer may read it."""

import heapq
from collections import defaultdict
from collections.abc import Sequence

from django.db.models import QuerySet
from django.http import Http404

from campaigns.models import Entry
from campaigns.queries.kinds import KINDS, PLAYER_FILTERS
from campaigns.queries.viewer import View, Viewer, refusal_view
from campaigns.rules.refusals import Refused


def visible(viewer: Viewer) -> QuerySet[Entry]:
    """An entry is seen by those who may now see what it is about."""
    veils = [] if viewer.is_gm else [veil(viewer) for veil in PLAYER_FILTERS]
    return Entry.objects.filter(*veils, campaign_id=viewer.campaign.pk)


def not_voided(viewer: Viewer) -> QuerySet[Entry]:
    """The entries that have not been voided, whoever may see them. For the rules, not for showing."""
    return Entry.objects.filter(campaign_id=viewer.campaign.pk, voided_by=None)


def find_entry(viewer: Viewer, entry_id: int) -> Entry:
    entry = visible(viewer).filter(pk=entry_id).first()
    if entry is None:
        raise Http404("No such entry.")
    return entry


def read_log(
    viewer: Viewer,
    *,
    count: int,
    before: int | None = None,
    after: int | None = None,
    character: int | None = None,
    project: int | None = None,
    text: int | None = None,
    kind: str | None = None,
    oldest_first: bool = False,
) -> list[View]:
    """A page of the log, newest first unless asked otherwise."""
    # Ordering by the index that the filter uses keeps a page's cost the same however long the log is.
    order = "parts__entry_id" if character else "id"
    where = {
        f"{order}__lt": before,
        f"{order}__gt": after,
        "parts__character_id": character,
        "project_id": project,
        "text_id": text,
        "kind": kind,
    }
    entries = visible(viewer).filter(**{name: value for name, value in where.items() if value is not None})
    return entry_views(viewer, list(entries.order_by(order if oldest_first else f"-{order}")[:count]))


def entry_views(viewer: Viewer, entries: Sequence[Entry]) -> list[View]:
    """The words for entries that the viewer may see: those from `visible`, or those that they just made."""
    if len(entries) > 1:
        for subject in ("character", "text", "project"):
            viewer.rows.all(Entry._meta.get_field(subject).related_model)  # type: ignore[arg-type]
    voids = viewer.rows.linked(Entry, {entry.voided_by_id for entry in entries if entry.voided_by_id})
    voided: dict[int | None, list[int]] = defaultdict(list)
    if void_ids := [entry.pk for entry in entries if entry.kind == "void"]:
        # Sorted here: asked to order by id, SQLite would walk the campaign's whole log.
        for pk, void in sorted(visible(viewer).filter(voided_by__in=void_ids).values_list("pk", "voided_by")):
            voided[void].append(pk)
    return [_entry_view(viewer, entry, voids.get(entry.voided_by_id or 0), voided[entry.pk]) for entry in entries]


def entry_view(viewer: Viewer, entry: Entry) -> View:
    return entry_views(viewer, [entry])[0]


def run_view(viewer: Viewer, entries: Sequence[Entry], refusal: Refused | None) -> View:
    """Several rolls in a row, and the refusal that stopped them."""
    return {"results": entry_views(viewer, entries), "refusal": refusal_view(refusal)}


def _entry_view(viewer: Viewer, entry: Entry, void: Entry | None, voided: list[int]) -> View:
    kind = KINDS[entry.kind]
    told = kind.tell(viewer, entry)
    view = {
        "id": entry.pk,
        "kind": entry.kind,
        "created": entry.created,
        "today": entry.today,
        "actor": entry.actor_name,
        "headline": told.headline,
        "detail": told.detail,
        "summary": f"{told.headline}. {told.detail}".strip(),
        "mood": told.mood,
        "news": [] if void else list(told.news),
        "note": entry.note,
        "dice": [{"sides": sides, "face": face} for sides, face in entry.dice],
        "entered": entry.entered,
        "fee": entry.data.get("fee", ""),
        "characters": entry.cast,
        "project": entry.project_id,
        "text": entry.text_id,
        "voided": void is not None,
        "voidable": viewer.is_gm and kind.voidable and void is None,
        **told.extra,
    }
    if void:
        view |= {"voided_by": void.actor_name, "void_reason": void.note}
    if voided:
        view["voids"] = voided
    return view


def resting_on(viewer: Viewer, entry: Entry) -> list[Entry]:
    """The later entries that must be voided before this one, and those that rest on them, newest first."""
    viewer.require_gm()
    found, waiting, searched = {entry.pk: entry}, [entry.pk], set()
    while waiting:
        # Oldest first, so the first search of a chain is also its widest.
        current = found[heapq.heappop(waiting)]
        rests_on_it = KINDS[current.kind].rests_on_it
        chain = rests_on_it(viewer, current) if rests_on_it else None
        if chain is None or chain in searched:
            continue
        searched.add(chain)
        for later in not_voided(viewer).filter(chain, pk__gt=current.pk):
            if found.setdefault(later.pk, later) is later:
                heapq.heappush(waiting, later.pk)
    return [found[pk] for pk in sorted(found, reverse=True) if pk != entry.pk]
