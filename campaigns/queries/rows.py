"""One campaign's rows, each loaded at most once in a request."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, TypeVar

from django.db.models import Model
from django.http import Http404

from campaigns.models import Campaign, Member
from campaigns.models.fields import Link
from campaigns.queries.belongings import path_to_campaign
from campaigns.queries.prepared import rows_where

M = TypeVar("M", bound=Model)

# No database holds a larger id, and SQLite raises an error on being asked for one.
LARGEST_ID = 2**63 - 1
# After this many queries for single rows of a model, the next fetches them all. A roll seldom gets there.
SINGLY = 2


def membership(user_id: int, campaign_id: int) -> Member | None:
    """The user's place in a campaign, with its `campaign` loaded. Every request begins with these two rows."""
    members = rows_where(Member, user_id=user_id, campaign_id=campaign_id)
    campaigns = rows_where(Campaign, pk=campaign_id)
    if not members or not campaigns:
        return None
    members[0].campaign = campaigns[0]
    return members[0]


class Rows:
    """An identity map. Whatever is asked of it, it makes only a few queries for each model.

    Nothing here checks who is looking. The queries that use it do.
    """

    def __init__(self, campaign_id: int) -> None:
        self._campaign_id = campaign_id
        self._by_id: dict[type[Model], dict[int, Any]] = defaultdict(dict)
        self._all: dict[type[Model], list[Any]] = {}
        self._children: dict[type[Model], dict[int, list[Any]]] = defaultdict(dict)
        self._link_to_parent: dict[type[Model], str] = {}
        self._queries: Counter[type[Model]] = Counter()
        # Cached counts of rolls in the log. A new roll adds itself to them, and any other change clears them.
        self.tallies: dict[str, Counter[Any]] = {}
        # See `Viewer.shared`.
        self.memo: dict[Any, Any] = {}

    def reload(self) -> None:
        """Forget every loaded row. Call it after changing rows directly in the database."""
        for held in (self._by_id, self._all, self._children, self._queries, self.tallies, self.memo):
            held.clear()

    def __len__(self) -> int:
        """The number of rows and shared results held, by which the cache of recent rows is sized."""
        return sum(map(len, self._by_id.values())) + len(self.memo)

    def _fetch(self, model: type[M], **ids: int) -> list[M]:
        known = self._by_id[model]
        self._queries[model] += 1
        return [known.setdefault(row.pk, row) for row in rows_where(model, **ids)]

    def all(self, model: type[M]) -> list[M]:
        if model not in self._all:
            self._all[model] = self._fetch(model, campaign_id=self._campaign_id)
        return self._all[model]

    def get(self, model: type[M], pk: int) -> M | None:
        known = self._by_id[model]
        if pk in known:
            return known[pk]
        if self._queries[model] >= SINGLY:
            self.all(model)
        # Even after `all`: a page holds no lock, so a row may be newer than the list that it loaded.
        if pk not in known and 0 < pk <= LARGEST_ID:
            self._fetch(model, campaign_id=self._campaign_id, pk=pk)
        return known.get(pk)

    def some(self, model: type[M], pks: Iterable[int]) -> list[M]:
        """The rows with these ids, in that order. An id that is not this campaign's is passed over."""
        pks, known = list(pks), self._by_id[model]
        if len(pks) > 1 and sum(pk not in known for pk in pks) > 1:
            self.all(model)
        return [row for pk in pks if (row := self.get(model, pk))]

    def one(self, model: type[M], pk: int | None) -> M:
        """Like `get`, for a row that another refers to. If it is missing it was just deleted, which raises 404."""
        row = self.get(model, pk or 0)
        if row is None:
            raise Http404("This has just been deleted.")
        return row

    def under(self, parent: Model, model: type[M]) -> list[M]:
        """A parent's children. Once all the parents are wanted, one query fetches the children of them all."""
        children, pk = self._children[model], parent.pk
        if pk in children:
            return children[pk]
        if pk is None:
            return []
        link = self._link_to_parent[model] = f"{parent._meta.model_name}_id"
        if type(parent) not in self._all and self._queries[model] < SINGLY:
            children[pk] = self._fetch(model, **{link: pk})
        else:
            children.update({row.pk: [] for row in self.all(type(parent))})
            for child in self._fetch(model, **{f"{parent._meta.model_name}__campaign_id": self._campaign_id}):
                children.setdefault(getattr(child, link), []).append(child)
        return children.setdefault(pk, [])

    def listed(self, parent: Model, link: type[Link]) -> list[int]:
        """The ids in one of a row's lists."""
        return [getattr(row, link.TARGET) for row in self.under(parent, link)]

    def where(self, model: type[M], **values: int | str) -> list[M]:
        """The campaign's rows that have these values, in order of id. Each call asks the database."""
        known, ours = self._by_id[model], {path_to_campaign(model): self._campaign_id}
        return [known.setdefault(row.pk, row) for row in rows_where(model, **ours, **values)]

    def named_in_log(self, model: type[M], pks: Iterable[int]) -> dict[int, M]:
        """Load rows of any model by id, and return all that are loaded of that model, by id.

        It does not filter by campaign, so the ids must come from this campaign's log.
        """
        known = self._by_id[model]
        known.update({row.pk: row for row in rows_where(model, pk__in=list(set(pks) - known.keys()))})
        return known

    def _siblings(self, row: Model) -> list[Any]:
        link = self._link_to_parent.get(type(row))
        return self._children[type(row)].get(getattr(row, link), []) if link else []

    def keep(self, row: Model) -> None:
        """Add a row that was just made."""
        self._by_id[type(row)][row.pk] = row
        if type(row) in self._all:
            self._all[type(row)] = [*self._all[type(row)], row]
        self._siblings(row).append(row)
        # It has no children yet, which takes no query to know.
        for model, link in self._link_to_parent.items():
            if link == f"{row._meta.model_name}_id":
                self._children[model][row.pk] = []

    def drop(self, row: Model) -> None:
        """Forget a row that is about to be deleted."""
        self._by_id[type(row)].pop(row.pk, None)
        self._all.pop(type(row), None)
        self._siblings(row)[:] = [each for each in self._siblings(row) if each != row]
