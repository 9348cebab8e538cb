"""Prepared reads go round the ORM, so they are held to its answers."""

import pytest
from django.db import connection

from campaigns.models import Campaign, Entry
from campaigns.queries import log, prepared
from campaigns.queries.belongings import belonging_to, parents
from tests.copies import copy_of
from tests.transfer.saga import Saga

PAGES = ("", "log/", "log/?kind=study", "log/?character={ilse}", "characters/{ilse}/", "library/", "projects/")


@pytest.fixture
def saga(db):
    return copy_of(Saga)


def whole(row):
    """Each value with its type, since True equals 1. For a model, also the state that decides how it is saved."""
    if isinstance(row, list | tuple):
        return [(type(value), value) for value in row]
    values = {name: (type(value), value) for name, value in vars(row).items() if name != "_state"}
    return type(row), values, row._state.adding, row._state.db


def test_every_row_of_a_campaign_is_read_as_the_orm_reads_it(saga):
    for model in (Campaign, *parents()):
        expected = list(belonging_to(saga.id, model).order_by("pk"))
        found = prepared.rows_where(model, pk__in=[row.pk for row in expected])
        assert list(map(whole, found)) == list(map(whole, expected))


def test_every_prepared_read_of_the_pages_gives_what_the_orm_does(saga, monkeypatch):
    compared = set()

    def checked(read):
        def both(build, *constants, **values):
            found = read(build, *constants, **values)
            assert list(map(whole, found)) == list(map(whole, build(*constants, **values)))
            compared.update([build.__name__] if found else [])
            return found

        return both

    for module, name in ((prepared, "fetch"), (log, "fetch"), (log, "fetch_values")):
        monkeypatch.setattr(module, name, checked(getattr(module, name)))
    for person in (saga.gm, saga.anna, saga.bert):
        for page in PAGES:
            assert person.browser().get(person.page(page.format(ilse=saga.ilse))).status_code == 200
        for entry in Entry.objects.filter(kind="void"):
            person.call("get", f"log/{entry.pk}/")
    assert compared == {"_among", "_matching", "_query", "_voided_by"}


def test_a_prepared_read_takes_more_ids_than_a_statement_may_have_parameters(saga):
    most = 260_000 if connection.vendor == "sqlite" else 70_000
    ids = list(Entry.objects.order_by("pk").values_list("pk", flat=True))
    assert [row.pk for row in prepared.rows_where(Entry, pk__in=[*ids, *range(-most, 0)])] == ids
