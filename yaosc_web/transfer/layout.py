"""What a campaign file holds: every model that belongs to a campaign, with every column but those naming accounts.

A model says otherwise with `EXPORTED = False`, or with `NOT_EXPORTED`, a tuple of its columns, which an import
gives their defaults. `JSON_TYPES` gives the types of its JSON columns. A `Link` becomes a list on its parent's row, of
at least `FEWEST_IMPORTED` items.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from django.apps import apps
from django.db.models import Field, Model, QuerySet

from campaigns.models import AutoRolls, Campaign, Character, Entry, Part
from campaigns.models.fields import Link
from campaigns.models.figures import figures
from campaigns.queries.belongings import belonging_to
from campaigns.queries.deleting import links_of

# As in the file: a value for each column, by its name.
Row = dict[str, Any]
# Translates an id between the database and the file: given a model and one side's id, it returns the other's.
Renumber = Callable[[type[Model], Any], Any]


def plural(model: type[Model]) -> str:
    word = str(model._meta.verbose_name).replace(" ", "_")
    if word.endswith("ch"):
        return f"{word}es"
    return f"{word[:-1]}ies" if word.endswith("y") and word[-2] not in "aeiou" else f"{word}s"


@cache
def is_exported(model: type[Model]) -> bool:
    parents = [key.related_model for key in links_of(model) if not key.null]
    return model is Campaign or (bool(parents) and getattr(model, "EXPORTED", True) and all(map(is_exported, parents)))


def rows_of(model: type[Model], campaign_id: int) -> QuerySet[Any]:
    return belonging_to(campaign_id, model).order_by("pk")


@dataclass(frozen=True)
class Listing:
    """A `Link` model, which the file shows as a list on its parent's row."""

    model: type[Link]
    # Its two foreign keys.
    parent: Any
    target: Any


@dataclass(eq=False)
class FileSection:
    """One model's rows in the file. A `single` section has at most one row in a campaign, and is not a list."""

    model: type[Model]
    listings: dict[str, Listing] = field(default_factory=dict)

    def __post_init__(self) -> None:
        meta, keys = self.model._meta, links_of(self.model)
        self.owners = [key.name for key in keys if key.related_model is Campaign and not key.null]
        self.single = self.model is Campaign or any(key.one_to_one and key.name in self.owners for key in keys)
        self.name = str(meta.verbose_name).replace(" ", "_") if self.single else plural(self.model)
        elsewhere = [key.name for key in keys if not is_exported(key.related_model)]
        left_out = {"id", *self.owners, *elsewhere, *getattr(self.model, "NOT_EXPORTED", ())}
        self.columns: dict[str, Field[Any, Any]] = {f.name: f for f in meta.fields if f.name not in left_out}
        self.keys: dict[str, type[Model]] = {key.name: key.related_model for key in keys if key.name in self.columns}

    def needs(self, *, strictly: bool) -> set[type[Model]]:
        """The models that must be saved before this one.

        With `strictly`, only those whose links cannot be set afterwards.
        """
        named = {model for name, model in self.keys.items() if not (strictly and self.columns[name].null)}
        if self.model is Entry:
            named |= {model for figure in figures().values() for model in (figure.model, figure.names) if model}
        elif self.model is AutoRolls:
            named |= {Character, Entry}
        return named - {self.model}

    def renumber(self, row: Row, number: Renumber) -> None:
        """Change every id by which the row names another."""
        for name, model in self.keys.items():
            if row[name] is not None:
                row[name] = number(model, row[name])
        for name, listing in self.listings.items():
            row[name] = [number(listing.target.related_model, each) for each in row[name]]
        if self.model is Entry:
            row["cast"] = [number(Character, each) for each in row["cast"]]
            row["changes"] = [_renumbered(number, *change) for change in row["changes"]]
        elif self.model is AutoRolls:
            row["cause"] = None if row["cause"] is None else number(Entry, row["cause"])
            turns = ([number(Character, pk), *rest] for pk, *rest in row["turns"])
            row["turns"] = [turn for turn in turns if None not in turn]


def _renumbered(number: Renumber, name: str, pk: Any, before: Any, after: Any) -> list[Any]:
    figure = figures()[name]
    if model := figure.names:
        before, after = (None if value is None else number(model, value) for value in (before, after))
    return [name, number(figure.model, pk), before, after]


@cache
def sections() -> dict[type[Model], FileSection]:
    """The file's sections, in the order in which they are saved. `Part` has none, since it is each entry's `cast`."""
    models = [model for model in apps.get_models() if is_exported(model) and model is not Part]
    links = [model for model in models if issubclass(model, Link) and len(model._meta.fields) == 3]
    waiting = {model: FileSection(model) for model in models if model not in links}
    for link in links:
        parent, target = sorted(links_of(link), key=lambda key: key.attname == link.TARGET)
        name = plural(link).removeprefix(f"{parent.name}_")
        waiting[parent.related_model].listings[name] = Listing(link, parent, target)
    ordered: dict[type[Model], FileSection] = {Campaign: waiting.pop(Campaign)}
    while waiting:
        ready = (m for strictly in (False, True) for m in waiting if waiting[m].needs(strictly=strictly) <= {*ordered})
        model = next(ready)
        ordered[model] = waiting.pop(model)
    return ordered
