"""A deleted account's name leaves the campaigns that were imported with it, and a namesake's does not."""

import json

import pytest

from tests.cast import PASSWORD, Person
from tests.transfer.saga import exported, upload


@pytest.fixture
def document(game):
    """Anna has a character, a note and a request."""
    ilse = game.character(game.anna)
    game.anna.post(f"{game.project()}notes/", body="Bring rope")
    game.anna.post("requests/", character=ilse, text="A horse?")
    return exported(game.gm)


def delete(person):
    person.post("/api/v1/account/delete/", password=PASSWORD)


def mentions(gm, name="anna"):
    return json.dumps(exported(gm)).count(f'"{name}"')


def test_the_name_leaves_the_campaign_and_a_copy_that_its_owner_never_joined(game, document):
    copy = upload(game.gm, document)["id"]
    delete(game.anna)
    assert mentions(game.gm) == 0
    game.gm.campaign = copy
    assert (mentions(game.gm), mentions(game.gm, "gm") > 0) == (0, True)
    assert [each["author"] for each in game.gm.list("requests/")] == ["A former member"]


def test_the_name_leaves_a_campaign_that_was_restored_from_its_export(game, document):
    game.gm.delete("")
    game.gm.campaign = upload(game.gm, document)["id"]
    delete(game.anna)
    assert mentions(game.gm) == 0


@pytest.mark.parametrize("joins", [True, False], ids=["the same person, who joins", "a stranger"])
def test_an_account_that_is_newer_than_the_log_takes_its_name_out_only_where_it_has_been(game, document, heir, joins):
    delete(game.anna)
    heir.campaign = upload(heir, document)["id"]
    before, anna = mentions(heir), Person("anna")
    if joins:
        anna.post(f"/api/v1/invites/{heir.post('invites/', role='player')['code']}/accept/")
    delete(anna)
    assert (before, mentions(heir)) == (5, 0 if joins else 5)


def test_a_namesake_at_the_gms_other_table_keeps_her_name_in_its_copy(game, document):
    own_copy, namesake = upload(game.gm, document)["id"], Person("anna2")
    game.gm.campaign = namesake.campaign = game.gm.post("/api/v1/campaigns/", name="Thursday")["id"]
    namesake.post(f"/api/v1/invites/{game.gm.post('invites/', role='player')['code']}/accept/")
    game.gm.patch(f"members/{game.gm.list('members/')[-1]['id']}/", name="anna")
    namesake.post("requests/", character=game.character(namesake, "Wren"), text="A boat?")
    her_copy = upload(game.gm, exported(game.gm))["id"]
    delete(game.anna)
    for campaign, author in ((own_copy, "A former member"), (her_copy, "anna")):
        game.gm.campaign = campaign
        assert [each["author"] for each in game.gm.list("requests/")] == [author]
