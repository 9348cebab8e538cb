"""The recap of all that its reader has not yet marked as told.

It is a stretch of the log, so no undo can move its ends. It comes with a signed `mark` that lists exactly what it
holds. So whatever happens, or is revealed, between reading it and marking it is left for the next one.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, TypedDict

from django.core import signing
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet

from campaigns.entries.time import Advanced
from campaigns.models import Entry, Telling
from campaigns.queries.log import not_voided, visible, with_casts, with_ids
from campaigns.queries.viewer import PageOnly, Viewer
from research.entries.base import Movement, project_of
from research.entries.phrases import discovered
from research.models import Discovery, Project
from research.queries.state import found_up_to, known_discoveries, known_projects
from yaosc_web.play.queries import recap
from yaosc_web.play.queries.recap import Audience
from yaosc_web.play.queries.taken_back import corrections, had_reached


class TellingInfo(TypedDict):
    id: int
    created: datetime


class UntoldInfo(TypedDict):
    start: int
    end: int
    audience: Audience
    markdown: str
    more: Annotated[bool, "A long stretch comes in parts, oldest first. Mark this one as told to get the next."]
    mark: Annotated[str | None, "POST this to mark exactly this recap as told. Null if there is nothing to tell."]
    last_told: TellingInfo | None
    # Where there is `more`: a mark for all the parts at once.
    mark_all: PageOnly[str | None]


class Mark(TypedDict):
    """What one recap held. With None for `entries`, it stands for all that can be seen up to `through`."""

    audience: Audience
    through: int
    entries: list[int] | None
    discoveries: list[int]
    # The entries whose players' lines it held.
    lines: list[int]
    # The entries that it said were taken back.
    undone: list[int]


def _signer(viewer: Viewer) -> signing.Signer:
    return signing.Signer(salt=f"recap {viewer.campaign.pk} {viewer.user_id}")


def read_mark(viewer: Viewer, signed: str) -> Mark:
    try:
        mark: Mark = _signer(viewer).unsign_object(signed)
    except signing.BadSignature:
        raise ValidationError({"mark": "This is not the mark of a recap of yours. Read the recap again."}) from None
    return mark


def tellings(viewer: Viewer) -> QuerySet[Telling]:
    """The viewer's own, newest first."""
    return Telling.objects.filter(member=viewer.member).order_by("-pk")


def untold_among(entries: QuerySet[Entry], told: Telling, through: int) -> list[QuerySet[Entry]]:
    """Those of these entries that were withheld, and those since. One query for both would read the whole log."""
    entries = entries.filter(recap.in_recap()).order_by("pk")
    return [entries.filter(with_ids(told.withheld)), entries.filter(pk__gt=told.through, pk__lte=through)]


def _undone_by(viewer: Viewer, undos: Q) -> list[int]:
    """The entries that these undos took back, whoever may see them."""
    log = Entry.objects.filter(campaign=viewer.campaign.pk)
    # One step at a time: given a range of ids in the same query, SQLite would walk the campaign's whole log.
    ids = list(log.filter(undos, kind="void").values_list("pk", flat=True))
    return list(log.filter(voided_by__in=ids).values_list("pk", flat=True))


def to_take_back(viewer: Viewer, told: Telling, through: int) -> list[int]:
    """The entries that were told, and whose undoing has not been, whoever may see them."""
    undone, withheld = _undone_by(viewer, Q(pk__gt=told.through, pk__lte=through)), set(told.withheld)
    since = with_ids([pk for pk in undone if pk <= told.through and pk not in withheld])
    log = Entry.objects.filter(recap.in_recap(), campaign=viewer.campaign.pk).values_list("pk", flat=True)
    return [*log.filter(with_ids(told.withheld), voided_by__lte=told.through), *log.filter(since)]


def _found_by(viewer: Viewer, entries: Sequence[Entry]) -> dict[Discovery, Project]:
    moves = [(entry, Movement.of(entry)) for entry in entries if entry.kind in Movement.names()]
    return {found: project_of(viewer, entry) for entry, data in moves for found in data.found(viewer, entry)}


def _found_so_far(viewer: Viewer) -> dict[Discovery, Project]:
    return {
        each: project
        for project in known_projects(viewer)
        for each in known_discoveries(viewer, project)
        if each.at <= found_up_to(viewer, project) and not project.template
    }


def _reading_at(viewer: Viewer, entry_id: int) -> int:
    """What the clock read at that place in the log, going by the advances that still count."""
    since = not_voided(viewer).filter(kind=Advanced.name, pk__gt=entry_id)
    return max(0, viewer.campaign.today - sum(since.values_list("data__amount", flat=True)))


def _newest(viewer: Viewer, told: Telling) -> int:
    """The last place in the log that matters to the viewer. It may be an undo that they see only by what it undid."""
    newest = max(told.through, visible(viewer).order_by("-pk").values_list("pk", flat=True).first() or 0)
    undone = visible(viewer).filter(with_ids(_undone_by(viewer, Q(pk__gt=newest))))
    return max(filter(None, undone.values_list("voided_by", flat=True)), default=newest)


def untold_info(reader: Viewer, *, audience: Audience | None = None) -> UntoldInfo:
    audience, viewer = recap.audience_of(reader, audience)
    last = tellings(reader).filter(audience=audience).first()
    told = last or Telling()
    newest = _newest(viewer, told)
    parts = untold_among(visible(viewer).filter(voided_by=None).defer("changes", "created"), told, newest)
    entries = [entry for part in parts for entry in part[: recap.MOST_ENTRIES + 1]]
    more, entries = len(entries) > recap.MOST_ENTRIES, entries[: recap.MOST_ENTRIES]
    through = max(told.through, entries[-1].pk) if more else newest
    recap.put_readings_right(viewer, entries[::-1])

    # A discovery that was written for a step already passed has no entry of its own, and comes with the last part.
    found, so_far, old = _found_by(viewer, entries), _found_so_far(viewer), set(told.discoveries)
    new = {each: project for each, project in (found if more else so_far).items() if each.pk not in old}
    late = defaultdict(list)
    for each in (each for each in new if each not in found):
        late[new[each]].append(discovered(new[each], each))
    described = list(visible(viewer).filter(with_ids(told.late_lines), voided_by=None).exclude(note="").order_by("pk"))
    owed = with_ids(to_take_back(viewer, told, through))
    undone = list(visible(viewer).filter(owed).order_by("pk")[: recap.MOST_ENTRIES])
    # One that was told before is told again only if an earlier recap said that it had gone.
    fresh = {(project.pk, discovered(project, each)) for each, project in new.items()}
    repeats = {
        detail: "" if had_reached(undone, each) else discovered(project, each, again=True)
        for each, project in found.items()
        if (detail := (project.pk, discovered(project, each))) not in fresh
    }
    extra = [*corrections(viewer, undone, told, entries), *recap.players_lines(viewer, with_casts(described))]
    body = recap.body(viewer, with_casts(entries), extra, late, instead=repeats)
    lines = [each.pk for each in (*described, *entries) if each.note]

    def signed(through: int, entries: list[int] | None, discoveries: dict[Discovery, Project]) -> str:
        ids, gone = [each.pk for each in discoveries], [each.pk for each in undone]
        mark = Mark(audience=audience, through=through, entries=entries, discoveries=ids, lines=lines, undone=gone)
        return _signer(reader).sign_object(mark, compress=True)

    start, end = _reading_at(viewer, told.through), _reading_at(viewer, through)
    return {
        "start": start,
        "end": end,
        "audience": audience,
        "markdown": recap.document(viewer, start, end, body, in_part=more),
        "more": more,
        "mark": signed(through, [each.pk for each in entries], new) if body or more else None,
        "last_told": {"id": last.pk, "created": last.created} if last else None,
        "mark_all": signed(newest, None, so_far) if more else None,
    }
