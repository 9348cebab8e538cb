"""Writing a campaign to a file."""

import json
from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import IO, Any

from django.db.models import Model, QuerySet
from django.http import Http404
from django.utils import timezone

from campaigns.actions.transactions import snapshot
from campaigns.models import Campaign, Character
from campaigns.models.figures import figures
from campaigns.queries.viewer import Viewer
from yaosc_web.transfer import scanning
from yaosc_web.transfer.layout import CAMPAIGN, EMPTY_ENTRY, ENTRIES, LISTS, SCHEDULE, SECTIONS, Row, Section

ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=lambda when: when.isoformat())
# Rows in memory at once. Few, because one may hold two long texts.
BATCH = 200

Renumber = Callable[[type[Model], int], int]


def _path_to_campaign(model: type[Model]) -> str:
    """The lookup that leads from a model's rows to their campaign's id."""
    if model is Campaign:
        return "pk"
    links = {field.name for field in model._meta.concrete_fields}
    return "campaign_id" if "campaign" in links else f"{'project' if 'project' in links else 'character'}__campaign_id"


def rows_of(model: type[Model], campaign_id: int) -> QuerySet[Any]:
    return model._default_manager.filter(**{_path_to_campaign(model): campaign_id}).order_by("pk")


def renumbered(section: Section, row: Row, number: Renumber) -> Row:
    """Change every id by which the row names another, in place."""
    for name, model in section.links.items():
        if held := row.get(name):
            row[name] = [number(model, pk) for pk in held] if isinstance(held, list) else number(model, held)
    for change in row.get("changes", ()):
        change[1] = number(figures()[change[0]][0], change[1])
    return row


def _listed(section: Section, campaign_id: int, number: Renumber) -> Iterator[Row]:
    player = ["owner__username"] if section.model is Character else []
    names = [*section.fields, *(["player"] if player else [])]
    found = rows_of(section.model, campaign_id).values_list(*section.fields, *player)
    for position, values in enumerate(found.iterator(BATCH), start=1):
        row = dict(zip(names, values, strict=True))
        if section is ENTRIES:
            row = {name: value for name, value in row.items() if value or name not in EMPTY_ENTRY}
        yield {"id": position, **renumbered(section, row, number)}


def export_campaign(viewer: Viewer, file: IO[bytes]) -> None:
    """One row to a line. Each list is numbered from 1, so the file says nothing of the server that it came from."""
    viewer.require_gm()
    campaign_id = viewer.campaign.pk
    with snapshot():
        ids = {model: list(rows_of(model, campaign_id).values_list("pk", flat=True)) for model in SECTIONS}
        if not ids[CAMPAIGN.model]:
            raise Http404("No such campaign.")

        def number(model: type[Model], pk: int) -> int:
            return bisect_left(ids[model], pk) + 1

        heading = {"format": scanning.CAMPAIGN, "version": scanning.VERSIONS[scanning.CAMPAIGN]}
        file.write(ENCODER.encode(heading | {"exported": timezone.now()}).removesuffix("}").encode())
        for section in (CAMPAIGN, SCHEDULE):
            row = rows_of(section.model, campaign_id).values(*section.fields).first()
            file.write(f',\n"{section.name}":{ENCODER.encode(row)}'.encode())
        for section in LISTS:
            file.write(f',\n"{section.name}":['.encode())
            for row in _listed(section, campaign_id, number):
                file.write(f"{',' if row['id'] > 1 else ''}\n{ENCODER.encode(row)}".encode())
            file.write(b"\n]")
        file.write(b"}\n")
