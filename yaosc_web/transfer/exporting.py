"""Writing a campaign to a file."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from typing import IO, Any

from django.db.models import DateTimeField, JSONField, Model, OuterRef, Subquery, TextField
from django.db.models.functions import Cast, Coalesce
from django.http import Http404
from django.utils import timezone
from msgspec.json import decode, encode

from campaigns.actions.transactions import snapshot
from campaigns.models import Campaign, Character, Entry, Member, Part, Skill
from campaigns.queries.viewer import Viewer
from yaosc_web.transfer.layout import FileSection, Renumber, Row, rows_of, sections
from yaosc_web.transfer.versions import CAMPAIGN

# Rows in memory at once. Few, because one may hold two long texts.
BATCH = 200


def _rows(section: FileSection, campaign_id: int) -> Iterator[Row]:
    lists: dict[str, dict[int, list[Any]]] = {name: defaultdict(list) for name in section.listings}
    for name, link in section.listings.items():
        for parent, target in rows_of(link.model, campaign_id).values_list(link.parent.name, link.target.name):
            lists[name][parent].append(target)
    playing = Member.objects.filter(campaign=campaign_id, user=OuterRef("owner")).values("name")
    player = {"player": Coalesce(Subquery(playing), "former_player__username")} if section.model is Character else {}
    moments = [name for name, column in section.columns.items() if isinstance(column, DateTimeField)]
    # Read as text, since Django's own decoding is a quarter of an export's time.
    texts = {name: Cast(name, TextField()) for name, column in section.columns.items() if isinstance(column, JSONField)}
    wanted: Row = {name: name for name in ("pk", *section.columns)} | texts | player
    for values in rows_of(section.model, campaign_id).values_list(*wanted.values()).iterator(BATCH):
        row = dict(zip(wanted, values, strict=True))
        for name in texts:
            row[name] = row[name] and decode(row[name])
        for name in moments:
            row[name] = row[name] and row[name].isoformat()
        for name, items in lists.items():
            row[name] = items[row["pk"]]
        yield row


def _with_casts(rows: Iterator[Row], campaign_id: int) -> Iterator[Row]:
    parts = rows_of(Part, campaign_id).order_by("entry", "pk").values_list("entry", "character", "role")
    waiting = parts.iterator(BATCH)
    part = next(waiting, None)
    for row in rows:
        row["cast"], row["roles"] = [], []
        while part and part[0] == row["pk"]:
            row["cast"].append(part[1])
            row["roles"].append(part[2])
            part = next(waiting, None)
        yield row


def _listed(section: FileSection, campaign_id: int, number: Renumber) -> Iterator[Row]:
    """A section's rows as the file has them. An entry leaves out the columns that are at their default, as most are."""
    rows, is_log = _rows(section, campaign_id), section.model is Entry
    empty: Row = {name: column.get_default() for name, column in section.columns.items()}
    empty |= {"cast": [], "roles": []}
    for row in _with_casts(rows, campaign_id) if is_log else rows:
        del row["pk"]
        section.renumber(row, number)
        if is_log:
            row["changes"] = [change for change in row["changes"] if change[1] is not None]
            row["roles"] = [] if set(row["roles"]) == {"subject"} else row["roles"]
        yield {name: value for name, value in row.items() if value != empty.get(name, ...)} if is_log else row


def export_campaign(viewer: Viewer, file: IO[bytes]) -> None:
    """Write a campaign as JSON, a row to a line. Each list is numbered from 1, so the file reveals no database ids."""
    viewer.require_gm()
    campaign_id = viewer.campaign.pk
    with snapshot():
        ids = {model: list(rows_of(model, campaign_id).values_list("pk", flat=True)) for model in sections()}
        skills = dict(rows_of(Skill, campaign_id).values_list("pk", "name"))
        if not ids[Campaign]:
            raise Http404("No such campaign.")

        def number(model: type[Model], pk: int) -> int | str | None:
            """What the file calls a row, or None for one that the log names and that has since been deleted."""
            if model is Skill:
                return skills.get(pk)
            place = bisect_left(ids[model], pk)
            return place + 1 if ids[model][place : place + 1] == [pk] else None

        heading = {"format": CAMPAIGN.name, "version": CAMPAIGN.version, "exported": timezone.now().isoformat()}
        file.write(encode(heading).removesuffix(b"}"))
        for section in sections().values():
            file.write(f',\n"{section.name}":'.encode())
            rows = _listed(section, campaign_id, number)
            if section.single:
                file.write(encode([*rows, None][0]))
                continue
            file.write(b"[")
            for position, row in enumerate(rows, start=1):
                file.write((b",\n" if position > 1 else b"\n") + encode({"id": position, **row}))
            file.write(b"\n]")
        file.write(b"}\n")
