"""Making a new campaign from a file.

The file is checked whole before anything is saved. It is then saved in many short transactions, because SQLite has
one writer and other tables are playing. Until the last of them gives it a GM, the campaign has no members, so nobody
can see it or change it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from typing import IO, Any

from django.db import connections, models
from django.utils import timezone

from campaigns.actions.campaign import require_room_for_campaign
from campaigns.actions.transactions import Key, first_reply, run_once, writing
from campaigns.models import Campaign, Character, Entry, Member, Part, Schedule, Skill
from campaigns.queries.campaign import campaign_view
from campaigns.queries.viewer import View, viewer_for
from campaigns.rules.sheets import skill_key
from campaigns.rules.words import and_list
from research.models import Project
from yaosc_web.transfer import scanning
from yaosc_web.transfer.checking import check_campaign
from yaosc_web.transfer.exporting import renumbered, rows_of
from yaosc_web.transfer.layout import CAMPAIGN, EMPTY_ENTRY, ENTRIES, LISTS, SCHEDULE, Row, Section
from yaosc_web.transfer.scanning import Document
from yaosc_web.transfer.shapes import LARGEST

# In an upload, for the lists that play puts no limit on.
MOST_ROWS = 100_000
MOST_ENTRIES = 1_000_000
# A transaction ends at so many rows, or so many characters of the file, whichever comes first.
BATCH_ROWS = 1000
BATCH_SIZE = 1_000_000
# No import takes this long, so one that is older was cut off when its server stopped.
ABANDONED_AFTER = timedelta(hours=6)
# The `version` of a campaign that is still being saved. Only such a one is ever cleared away.
UNFINISHED = -1
MOST_NAMES = 12
MOMENTS = (models.DateTimeField, models.TimeField)


def _typed(section: Section, row: Row) -> Row:
    return {
        name: field.to_python(row[name]) if isinstance(field, MOMENTS) else row[name]
        for name, field in section.fields.items()
    }


class Insert:
    """Plain INSERTs, made ready outside the transaction. Building a model for each row would cost far more."""

    def __init__(self, model: type[models.Model]) -> None:
        self.database = connections["default"]
        self.fields: list[Any] = [field for field in model._meta.fields if not field.primary_key]
        quote = self.database.ops.quote_name
        columns, marks = ", ".join(quote(field.column) for field in self.fields), ", ".join(["%s"] * len(self.fields))
        self.statement = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({marks})"
        self.adapted = [field for field in self.fields if isinstance(field, (*MOMENTS, models.JSONField))]

    def values(self, row: Row) -> list[Any]:
        row = row | {field.name: field.get_db_prep_save(row[field.name], self.database) for field in self.adapted}
        return [row.get(field.name) for field in self.fields]

    def run(self, rows: Sequence[Sequence[Any]]) -> None:
        with self.database.cursor() as cursor:
            cursor.executemany(self.statement, rows)


class Importer:
    """Saves a checked file's rows under new ids."""

    def __init__(self, document: Document, campaign: Campaign) -> None:
        self.document, self.campaign = document, campaign
        self.ids: dict[type[models.Model], dict[int, int]] = defaultdict(dict, {Campaign: {1: campaign.pk}})
        # The saved entries that each void still to come has voided.
        self.voided: dict[int, list[int]] = defaultdict(list)

    def save(self) -> None:
        for section in LISTS:
            insert, newest = Insert(section.model), 0
            for batch in self.document.batches(section.name, rows=BATCH_ROWS, size=BATCH_SIZE):
                rows = [self._ready(section, row) for row in batch]
                values = [insert.values(row) for row in rows]
                with writing():
                    insert.run(values)
                    saved = rows_of(section.model, self.campaign.pk).filter(pk__gt=newest)
                    pks = list(saved.values_list("pk", flat=True))
                    if section is ENTRIES:
                        self._link_entries(batch, rows, pks)
                    else:
                        self.ids[section.model].update(zip((row["id"] for row in batch), pks, strict=True))
                newest = pks[-1]
        projects = self.ids[Project]
        for row in self.document.rows("projects"):
            if wanted := [projects[pk] for pk in row["prerequisites"]]:
                with writing():
                    Project.objects.filter(pk=projects[row["id"]]).update(prerequisites=wanted)

    def _ready(self, section: Section, row: Row) -> Row:
        """Links within one list are left empty until the rows that they name have ids."""
        if section is ENTRIES:
            row = _typed(section, EMPTY_ENTRY | row | {"voided_by": None})
            row["gain"] = sum(after - before for figure, _, before, after in row["changes"] if figure == "score.score")
        else:
            row = _typed(section, row | {"prerequisites": []})
        if section.model is Skill:
            row["key"] = skill_key(row["name"])
        return renumbered(section, row, lambda model, pk: self.ids[model][pk]) | {"campaign": self.campaign.pk}

    def _link_entries(self, in_file: Sequence[Row], ready: Sequence[Row], pks: Sequence[int]) -> None:
        Insert(Part).run([(pk, character) for pk, row in zip(pks, ready, strict=True) for character in row["cast"]])
        links = []
        for pk, row in zip(pks, in_file, strict=True):
            links += [(pk, each) for each in self.voided.pop(row["id"], ())]
            if row.get("voided_by"):
                self.voided[row["voided_by"]].append(pk)
        with connections["default"].cursor() as cursor:
            cursor.executemany(f"UPDATE {Entry._meta.db_table} SET voided_by_id = %s WHERE id = %s", links)

    def open_to(self, user: Any) -> View:
        require_room_for_campaign(user, "file")
        given = _typed(CAMPAIGN, self.document.values["campaign"])
        self.campaign.created, self.campaign.version = given["created"], 0
        if self.document.values["schedule"]:
            timetable = _typed(SCHEDULE, self.document.values["schedule"])
            schedule = Schedule.objects.create(campaign=self.campaign, **timetable)
            # The ticks that fell due while the campaign lay in a file are not owed to anyone.
            if due := given["next_tick"]:
                self.campaign.next_tick = max(due, schedule.timetable.after(timezone.now()))
        self.campaign.save()
        # The file's log is history, and none of it is news on the importer's home page.
        newest = self.campaign.entries.order_by("pk").values_list("pk", flat=True).last()
        Member.objects.create(campaign=self.campaign, user=user, role="gm", is_owner=True, seen=newest or 0)
        players = [
            {"character": self.ids[Character][row["id"]], "name": row["name"], "player": row["player"]}
            for row in self.document.rows("characters")
            if row["player"] and not row["npc"]
        ]
        view = campaign_view(viewer_for(user, self.campaign.pk))
        return {**view, "players": players, "warnings": list(self._advice(players))}

    def _advice(self, players: list[View]) -> Iterator[str]:
        if players:
            parts = [f"{each['player']} played {each['name']}" for each in players[:MOST_NAMES]]
            more = f" The file names {len(players) - MOST_NAMES} more." if len(players) > MOST_NAMES else ""
            yield (
                f"No character has a player yet. Before, {and_list(parts)}.{more} Invite your players under Setup. "
                "When they have joined, edit each character and set “Played by”."
            )
        if self.campaign.next_tick:
            yield "The real-time clock runs on from its next tick. Those since the export are not made up."


def _most_rows(section: Section, any_size: bool) -> int:
    return LARGEST if any_size else MOST_ENTRIES if section is ENTRIES else MOST_ROWS


def _discard(**which: Any) -> None:
    for campaign in Campaign.objects.filter(version=UNFINISHED, members=None, **which):
        with writing():
            campaign.delete()


def import_campaign(
    *,
    user: Any,
    file: IO[bytes],
    key: Key | None = None,
    shape: Callable[[View], View] = dict,
    any_size: bool = False,
) -> View:
    """The new campaign, with `players` and `warnings` for its GM. It happens once for each idempotency `key`."""
    if first := first_reply(user, key):
        return first
    require_room_for_campaign(user, "file")
    lists = {section.name: section.most or _most_rows(section, any_size) for section in LISTS}
    with scanning.scanned(
        file, scanning.CAMPAIGN, lists=lists, values=("exported", "campaign", "schedule")
    ) as document:
        check_campaign(document)
        _discard(created__lt=timezone.now() - ABANDONED_AFTER)
        settings = _typed(CAMPAIGN, document.values["campaign"]) | {"created": timezone.now(), "next_tick": None}
        with writing():
            campaign = Campaign.objects.create(**settings, version=UNFINISHED)
        try:
            importer = Importer(document, campaign)
            importer.save()
            return run_once(user, key, lambda: shape(importer.open_to(user)))
        finally:
            _discard(pk=campaign.pk)
