"""The unit of work. Every action is handed a `Writer`, which exists only while its campaign is locked."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import msgspec
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import F, Model

from campaigns.actions.space import require_space_in, update_size_if_short
from campaigns.actions.transactions import after_writing, writing
from campaigns.models import Campaign, Character, Entry, Part
from campaigns.models.fields import Link
from campaigns.models.figures import Change, HasFigures, figures, score_gained
from campaigns.models.log import player_named_in
from campaigns.models.tabs import Charge
from campaigns.queries.kinds import Kind
from campaigns.queries.rows import Rows
from campaigns.queries.viewer import Viewer, viewer_for
from campaigns.rules.dice import BadFaces, Dice
from campaigns.rules.refusals import Refused
from campaigns.rules.sizes import LONGEST_NOTE

DICE_DO_NOT_FIT = "Those dice do not fit this roll, whose numbers are hidden. Ask the GM, or let the server roll."
# What one action may add: entries in the log, and items in rows' lists.
MOST_ENTRIES, MOST_LIST_ITEMS = 18_000, 200_000
# A change of settings that adds no more characters than this is a small one.
SMALL_CHANGE = 2048

# Hooks that are called with every new entry, inside the action's transaction.
AFTER_ENTRY: list[Callable[["Writer", Entry], None]] = []
# Hooks that are called once the action is done, before its transaction ends.
AFTER_ACTION: list[Callable[["Writer"], None]] = []


class Writer:
    def __init__(
        self, viewer: Viewer, actor_name: str, *, automatic: bool = False, cause_id: int | None = None
    ) -> None:
        """The rolls of an `automatic` writer are marked so, and rest on the entry that set them off, if one did."""
        self.automatic, self.cause_id = automatic, cause_id
        # Something has changed that may bear on the work of characters other than those who rolled.
        self.concerns_everyone = False
        # The request makes the automatic rolls that it sets off before it replies.
        self.waits_for_rolls = True
        # The names of those whose wait the action ended, and whose automatic rolls follow it.
        self.set_off: list[str] = []
        # The names of the settings that it has changed, on any row.
        self.settings_changed: set[str] = set()
        self.charges: list[Charge] = []
        self.viewer = viewer
        self.campaign = viewer.campaign
        self.rows = viewer.rows
        self.actor_name = actor_name
        # What the action did that may not have been meant. A page asks first; a program is taken at its word.
        self.warnings: list[str] = []
        # The ids of the NPCs whom it was asked to show to the players, and who so need no warning.
        self.introduced: set[int] = set()
        self.logged: list[Entry] = []
        # The action deletes something, and so may go ahead when the owner's storage is full.
        self.deletes = False
        self._adds_much = False
        self._list_items = 0
        self._changes: list[Change] = []
        self._unsaved: dict[HasFigures, set[str]] = {}
        self.rows.keep(self.campaign)

    def save(self, row: Model, fields: Sequence[str] | None = None) -> None:
        """Save a new row whole, or the named settings of an old one. Figures go through `set` instead."""
        if row.pk is None:
            row.save()
            self.rows.keep(row)
            self._adds_much = True
        elif fields:
            row.save(update_fields=fields)
            self.settings_changed.update(fields)
            self._adds_much |= sum(len(str(row.serializable_value(name))) for name in fields) > SMALL_CHANGE
            self.rows.tallies.clear()
            self.concerns_everyone = True
        self.viewer.forget()

    def delete(self, row: Model) -> None:
        self.rows.drop(row)
        row.delete()
        self.deletes = True
        self.concerns_everyone = True
        self.viewer.forget()

    def set_list(self, parent: Model, link: type[Link], ids: Sequence[int]) -> None:
        """Replace one of a row's lists, such as a text's holders."""
        if self.rows.listed(parent, link) == list(ids):
            return
        self._list_items += len(ids)
        self._require_not_too_much()
        old, of_parent = self.rows.under(parent, link), {f"{parent._meta.model_name}_id": parent.pk}
        if old:
            link._default_manager.filter(**of_parent).delete()
        old[:] = link._default_manager.bulk_create(link(**of_parent, **{link.TARGET: pk}) for pk in ids)
        self.concerns_everyone = True
        self.viewer.forget()

    def set(self, row: HasFigures, field: str, value: Any) -> None:
        """Change a figure. The next `log` saves the change and records it."""
        before = getattr(row, field)
        if value == before:
            return
        name = f"{row._meta.model_name}.{field}"
        if not figures()[name].allows(value):
            raise row.out_of_range(figures()[name])
        if row.pk is None:
            self.save(row)
        setattr(row, field, value)
        self._changes.append(Change(name, row.pk, before, value))
        self._unsaved.setdefault(row, set()).add(field)
        self.viewer.forget()

    def add(self, row: HasFigures, field: str, amount: int) -> None:
        self.set(row, field, getattr(row, field) + amount)

    @contextmanager
    def rolling(self, faces: Sequence[int] | None, *, discreet: bool = False) -> Iterator[Dice]:
        """The dice for one roll: the server's, or the faces that were typed in.

        `discreet` is for a roll whose number of dice tells a secret, which a complaint would hand over for free.
        """
        dice = Dice(faces)
        try:
            yield dice
            dice.finish()
        except BadFaces as error:
            raise ValidationError({"dice": DICE_DO_NOT_FIT if discreet else str(error)}) from error

    def allow_faces(self, faces: Sequence[int] | None) -> None:
        if faces is not None and not self.viewer.may_enter_dice:
            raise PermissionDenied("In this campaign the server rolls the players' dice.")

    def log(
        self,
        data: Kind,
        *,
        character: Character | None = None,
        cast: Mapping[str, Sequence[Character]] | None = None,
        dice: Dice | None = None,
        note: str = "",
        gm_only: bool = False,
        **about: Model | int | None,
    ) -> Entry:
        """Save every figure changed since the last entry, and append an entry that records those changes.

        `cast` is the characters by role, and by default `character` alone. `about` is the entry's other links.
        """
        if len(note) > LONGEST_NOTE:
            raise ValidationError({"note": f"Keep it to {LONGEST_NOTE:,} characters."})
        self._require_not_too_much()
        self._save_figures()
        if data.is_roll and self.automatic:
            about["cause_id"] = self.cause_id
        stored = msgspec.json.decode(msgspec.json.encode(data))
        entry = Entry.objects.create(
            auto=data.is_roll and self.automatic,
            charges=[list(charge) for charge in self.charges],
            campaign_id=self.campaign.pk,
            kind=data.name,
            data=stored,
            player_id=player_named_in(stored),
            character=character,
            gm_only=gm_only or data.gm_only,
            today=self.campaign.today,
            # An entry that the server adds by itself has no actor, so it is news even to whoever caused it.
            actor_id=None if data.follows else self.viewer.user_id,
            actor_name="" if data.follows else self.actor_name,
            note=note,
            dice=[list(die) for die in dice.rolled] if dice else [],
            entered=bool(dice and dice.entered),
            changes=[list(change) for change in self._changes],
            gain=score_gained(self._changes),
            **about,
        )
        cast = ({"subject": [character]} if character else {}) if cast is None else cast
        entry.cast = {role: [each.pk for each in characters] for role, characters in cast.items() if characters}
        parts = [Part(entry_id=entry.pk, character_id=pk, role=role) for role, ids in entry.cast.items() for pk in ids]
        Part.objects.bulk_create(parts)
        self._changes, self.charges = [], []
        self.viewer.forget()
        if not (data.is_roll or data.follows):
            self.rows.tallies.clear()
        self.logged.append(entry)
        for hook in AFTER_ENTRY:
            hook(self, entry)
        return entry

    def _save_figures(self) -> None:
        """Save the changed figures, with one query for all rows that changed in the same fields.

        An advance of the clock changes every character.
        """
        alike = defaultdict[tuple[type[HasFigures], frozenset[str]], list[HasFigures]](list)
        for row, fields in self._unsaved.items():
            alike[type(row), frozenset(fields)].append(row)
        for (model, names), rows in alike.items():
            if len(rows) == 1:
                rows[0].save(update_fields=names)
            else:
                # The rows exist, so this only updates them. `bulk_update` would take several times as long.
                model._default_manager.bulk_create(
                    rows, update_conflicts=True, unique_fields=["pk"], update_fields=names
                )
        self._unsaved = {}

    def _require_not_too_much(self) -> None:
        if len(self.logged) >= MOST_ENTRIES or self._list_items > MOST_LIST_ITEMS:
            raise Refused("too_much", "Nothing was saved: that adds too much at once. Do it in smaller parts.")

    def close(self) -> None:
        """Finish the action. The owner's storage is checked here, where it is known whether the action deletes."""
        if self.campaign.pk is None:
            return
        for hook in AFTER_ACTION:
            hook(self)
        if self._changes:
            raise RuntimeError(f"Figures were changed and not logged: {self._changes}")
        if self.deletes:
            after_writing(partial(update_size_if_short, self.campaign.pk))
        else:
            require_space_in(self.campaign.pk, small_change=not (self.logged or self._adds_much))


def lock(campaign_id: int) -> None:
    """Lock the campaign's row until the transaction ends, by raising its version.

    That also makes open pages refresh.
    """
    Campaign.objects.filter(pk=campaign_id).update(version=F("version") + 1)


@contextmanager
def open_writer(user: Any, campaign_id: int) -> Iterator[Writer]:
    """Start an action: lock the campaign, and only then read it and the user's rights in it."""
    with writing() as current:
        current.campaign_id = campaign_id
        lock(campaign_id)
        viewer = viewer_for(user, campaign_id)
        writer = Writer(viewer, viewer.member.name if viewer.member else "")
        yield writer
        writer.close()


@contextmanager
def open_server_writer(campaign_id: int) -> Iterator[Writer]:
    """Start an action that the server takes by itself, with a GM's rights and no actor."""
    with writing():
        lock(campaign_id)
        writer = Writer(Viewer(Campaign.objects.get(pk=campaign_id), None, True, Rows(campaign_id)), "")
        yield writer
        writer.close()
