"""What voiding some entries would do."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, TypedDict

from django.db.models import Model

from campaigns.models import Campaign, Character, Entry, Member, TabLine
from campaigns.models.figures import Change, Figure, HasFigures, figures
from campaigns.queries.dates import date_at
from campaigns.queries.kinds import KINDS, data_of, ran_by_itself
from campaigns.queries.log import BATCH, entry_infos, not_voided
from campaigns.queries.skills import skill_name
from campaigns.queries.viewer import Viewer
from campaigns.rules.amounts import amount_in_words
from campaigns.rules.refusals import Refused
from campaigns.rules.time import span
from campaigns.rules.words import count

# The most characters whose spending is listed as in the way of one undo.
MOST_SOUGHT = 20

Restored = dict[tuple[HasFigures, Figure], Any]
Settings = dict[tuple[Model, str], object]


class FigureRestored(TypedDict):
    whose: str
    figure: str
    now: str
    then: str


def restored_figures(viewer: Viewer, newest_first: Sequence[Entry]) -> Restored:
    """The value that each figure takes when these entries' changes are inverted.

    The log may name a row that has since been deleted. A change to one is passed over, and a link to one is cleared.
    """
    changes = [Change(*change) for entry in newest_first for change in reversed(entry.changes)]
    wanted: dict[type[Model], set[int]] = defaultdict(set)
    for change in changes:
        figure = figures()[change.figure]
        wanted[figure.model].add(change.row)
        if figure.names and change.before:
            wanted[figure.names].add(change.before)
    rows: dict[type[Model], Any] = {model: viewer.rows.named_in_log(model, pks) for model, pks in wanted.items()}

    restored: Restored = {}
    for change in changes:
        figure = figures()[change.figure]
        if (row := rows[figure.model].get(change.row)) is None:
            continue
        if figure.is_count:
            present = restored.get((row, figure), getattr(row, figure.attribute))
            restored[row, figure] = present - change.after + change.before
        elif figure.names and change.before and change.before not in rows[figure.names]:
            restored[row, figure] = None
        else:
            restored[row, figure] = change.before
    return restored


def restored_settings(viewer: Viewer, newest_first: Sequence[Entry]) -> Settings:
    """The value that each setting takes when these entries are undone, by its row and its field's name."""
    undone = {each.pk for each in newest_first}
    settings = (setting for each in newest_first for setting in data_of(each).settings_undone(viewer, each, undone))
    return {(row, name): value for row, name, value in settings}


def _moves(
    viewer: Viewer, undone: set[int], row: HasFigures, figure: Figure, direction: int
) -> Iterator[tuple[int, int]]:
    """Newest first: the id of each other entry that moved this count in that direction, and how far."""
    standing = not_voided(viewer).exclude(kind="void").order_by("-pk").values_list("pk", "kind", "cause", "changes")
    for pk, kind, cause, changes in standing.iterator(BATCH):
        own = (each for each in map(Change._make, changes) if each.row == row.pk and figures()[each.figure] == figure)
        if (moved := direction * sum(each.after - each.before for each in own)) > 0 and pk not in undone:
            # An entry that `follows` another cannot be undone alone, so name its cause.
            yield (cause if KINDS[kind].follows and cause and cause not in undone else pk), moved


def _in_the_way(viewer: Viewer, undone: set[int], row: HasFigures, figure: Figure, value: int) -> Iterator[int]:
    """The ids of the newest entries whose undoing would bring this `value` of a count back into its range.

    Each of them is needed: a small one is left out if a larger, earlier one makes up for it.
    """
    low, high = figure.bounds
    beyond, direction = (low - value, -1) if value < low else (value - high, 1)
    enough = []
    for pk, moved in _moves(viewer, undone, row, figure, direction):
        enough.append((pk, moved))
        if (beyond := beyond - moved) <= 0:
            break
    spare = -beyond
    for pk, moved in reversed(enough):
        if moved <= spare:
            spare -= moved
        else:
            yield pk


def out_of_range(viewer: Viewer, newest_first: Sequence[Entry]) -> Refused | None:
    """Why these entries cannot be undone yet, if that would take a count out of its range.

    The refusal's `in_the_way` lists the entries to undo first, newest first.
    """
    viewer.require_gm()
    beyond = [
        (*key, value) for key, value in restored_figures(viewer, newest_first).items() if not key[1].allows(value)
    ]
    if not beyond:
        return None
    # Finding a count's entries may read the whole log, so only spent time is looked into for several at once.
    refusal, remedy = beyond[0][0].out_of_range(beyond[0][1]), ""
    spent = [each for each in beyond if each[0].out_of_range(each[1]).code == refusal.code == "no_downtime"]
    undone, sought = {each.pk for each in newest_first}, spent[:MOST_SOUGHT] or beyond[:1]
    ids = sorted({pk for each in sought for pk in _in_the_way(viewer, undone, *each)}, reverse=True)
    cause = refusal.cause
    if more := len({row.out_of_range(figure).cause for row, figure, _ in spent} - {cause}):
        cause += f" So {'has' if more == 1 else 'have'} {count(more, 'other')}."
    if ids:
        [newest] = entry_infos(viewer, [viewer.rows.named_in_log(Entry, ids[:1])[ids[0]]])
        others = f", and {count(len(ids) - 1, 'earlier one')}" if ids[1:] else ""
        remedy = f"Undo this first{others}: {newest['headline']}."
    return Refused(refusal.code, cause, (remedy, remedy), in_the_way=ids)


def count_undone(entry_ids: Sequence[int]) -> int:
    return Entry.objects.filter(pk__in=entry_ids, voided_by__isnull=False).count()


def own_undone(user: Any, entry_ids: Sequence[int]) -> list[int]:
    """Those of the entries that this user made, and that have been undone. One for GMs alone is told only to a GM."""
    undone = Entry.objects.filter(pk__in=entry_ids, actor=user.pk, voided_by__isnull=False).order_by("pk")
    return [
        pk
        for pk, campaign_id, gm_only in undone.values_list("pk", "campaign", "gm_only")
        if not gm_only or Member.objects.filter(campaign=campaign_id, user=user.pk, role="gm").exists()
    ]


def kinds_among(entries: Sequence[Entry]) -> list[tuple[str, str]]:
    """The number of entries of each kind, the commonest first."""
    counts = Counter("Ran by itself" if ran_by_itself(each) else KINDS[each.kind].label for each in entries)
    return [(label, f"{count:,}") for label, count in counts.most_common()]


def _project(viewer: Viewer, row: Model) -> Model | None:
    """The project that a row is part of, if it is part of one."""
    link: Any = next((each for each in row._meta.fields if each.name == "project" and not each.null), None)
    return viewer.rows.one(link.related_model, link.value_from_object(row)) if link else None


def _project_title(viewer: Viewer, row: Model, named: int | None = None) -> str:
    return _title(viewer, project, named) if (project := _project(viewer, row)) else ""


def _title(viewer: Viewer, row: Model, named: int | None = None) -> str:
    """Copies of a template share a title, so each says whose it is, unless that character is already `named`."""
    title, owner = getattr(row, "title", ""), getattr(row, "started_by_id", None)
    return f"{title} ({viewer.rows.one(Character, owner).name})" if owner and owner != named else title


def _owner(row: Model) -> int | None:
    return getattr(row, "character_id", None) or getattr(row, "teacher_id", None)


def _whose(viewer: Viewer, row: Model) -> str:
    if character_id := _owner(row):
        about = skill_name(viewer, getattr(row, "skill_id", None)) or _project_title(viewer, row, character_id)
        return " · ".join(filter(None, [viewer.rows.one(Character, character_id).name, about]))
    return _title(viewer, row) or getattr(row, "name", "") or _project_title(viewer, row)


def _is_listed(viewer: Viewer, row: HasFigures, figure: Figure) -> bool:
    """Whether a preview gives this figure. A project may leave out more, of its own and of its parts'."""
    return figure.attribute not in (*row.UNLISTED, *getattr(_project(viewer, row) or row, "uncounted", ()))


def _in_words(viewer: Viewer, row: HasFigures, figure: Figure, value: Any) -> str:
    value = row.as_shown(figure, value)
    if figure.attribute in ("today", "away_until") and value is not None and (date := date_at(viewer.campaign, value)):
        return date
    if figure.attribute in ("downtime", "set_aside"):
        return span(value, viewer.campaign.time_unit)
    if isinstance(row, TabLine) and value:
        return f"{amount_in_words(value, row.unit, counted=row.counted)} {'owed' if value < 0 else 'owed to them'}"
    if isinstance(value, bool | dict):
        return "yes" if value else "no"
    if figure.names and value:
        return _whose(viewer, viewer.rows.named_in_log(figure.names, [value])[value])
    return "none" if value in (None, "", []) else ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def _place(row: Model, effect: FigureRestored) -> tuple[bool, bool, list[str]]:
    """Where a row of the preview goes: the clock, then each character's together, then each project's or text's."""
    return not isinstance(row, Campaign), not (isinstance(row, Character) or _owner(row)), effect["whose"].split(" · ")


def what_comes_back(viewer: Viewer, restored: Restored, settings: Settings) -> list[FigureRestored]:
    """The figures and settings that an undo would change, for its preview, grouped by whose they are."""
    viewer.require_gm()
    effects: list[tuple[Model, FigureRestored]] = []
    for (row, figure), value in restored.items():
        if value != (present := getattr(row, figure.attribute)) and _is_listed(viewer, row, figure):
            now, then = (_in_words(viewer, row, figure, each) for each in (present, value))
            effects.append((row, {"whose": _whose(viewer, row), "figure": row.label(figure), "now": now, "then": then}))
    for (changed, name), value in settings.items():
        if value != getattr(changed, name):
            now, then = ("no", "yes") if value else ("yes", "no")
            effects.append((changed, {"whose": _whose(viewer, changed), "figure": name, "now": now, "then": then}))
    return [effect for _, effect in sorted(effects, key=lambda each: _place(*each))]
