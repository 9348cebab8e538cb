from datetime import timedelta
from importlib import import_module
from types import SimpleNamespace
from unittest import mock

import pytest
from django.apps import apps
from django.contrib.auth import get_user
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils.timezone import now

from campaigns.actions import members
from campaigns.actions.campaign import create_campaign
from campaigns.models import Campaign, Character, Entry, Invite, Member
from campaigns.rules.refusals import Refused
from tests.interleaving import meanwhile
from tests.servers import PASSWORD
from tests.uploads import IMPORT, export, upload
from yaosc_web.accounts import actions
from yaosc_web.accounts.models import User
from yaosc_web.accounts.tokens import issue_token
from yaosc_web.background import Background


@pytest.fixture
def call(client, ada):
    headers = {"Authorization": f"Bearer {issue_token(user=ada, name='test')[1]}"}
    return lambda path, body: client.post(f"/api/v1/{path}", body, "application/json", headers=headers)


def campaign_of(owner, *players):
    campaign = create_campaign(user=owner, values={"name": "Thule"})
    for player in players:
        Member.objects.create(campaign=campaign, user=player, role="player")
    return campaign


def test_deleting_an_account_needs_its_password(as_ada, call):
    assert "not your password" in as_ada.post("/accounts/delete/", {"password": "wrong"}).text
    assert call("account/delete/", {"password": "wrong"}).status_code == 400
    assert User.objects.exists()


def test_a_players_characters_and_history_outlive_their_account(as_ada, ada, call):
    shared = campaign_of(User.objects.create_user("gm"), ada)
    campaign_of(ada)
    sheet = {"name": "Ysolde", "skills": [{"name": "Lore", "score": 3}]}
    character = call(f"campaigns/{shared.pk}/characters/", sheet).json()["id"]
    check = call(f"campaigns/{shared.pk}/checks/", {"character": character, "skill": "Lore", "die": 20}).json()

    assert as_ada.post("/accounts/delete/", {"password": PASSWORD}).status_code == 302

    assert get_user(as_ada).is_anonymous
    assert [user.username for user in User.objects.all()] == ["gm"]
    assert list(Campaign.objects.all()) == [shared]
    assert Character.objects.get().owner is None
    assert Entry.objects.get(pk=check["id"]).actor_name != "ada"


def test_the_owner_of_a_campaign_with_players_is_refused_and_loses_nothing(as_ada, ada, call):
    campaign_of(ada)
    shared = campaign_of(ada, User.objects.create_user("brin"))
    Invite.objects.create(campaign=shared, expires=now() + timedelta(days=1))
    assert "You own “Thule”" in as_ada.post("/accounts/delete/", {"password": PASSWORD}).text
    assert call("account/delete/", {"password": PASSWORD}).status_code == 409
    assert (User.objects.count(), Campaign.objects.count()) == (2, 2)
    assert Invite.objects.get().usable


def test_a_campaign_that_is_started_while_the_account_is_being_deleted_goes_too(ada, monkeypatch):
    meanwhile(monkeypatch, actions, "leave_everything", lambda: campaign_of(ada))
    actions.delete_account(user=ada)
    assert (User.objects.count(), Campaign.objects.count()) == (0, 0)


def test_nobody_can_join_a_campaign_whose_owner_is_being_deleted(ada, monkeypatch):
    campaign_of(ada)
    invite = Invite.objects.create(campaign=campaign_of(ada), expires=now() + timedelta(days=1))
    usable = meanwhile(monkeypatch, members, "delete_campaign", lambda: Invite.objects.get(pk=invite.pk).usable)
    actions.delete_account(user=ada)
    assert usable == [False]


def test_open_pages_refresh_once_the_name_is_gone(ada, monkeypatch):
    shared = campaign_of(User.objects.create_user("gm"), ada)
    before = meanwhile(monkeypatch, actions, "update_in_batches", lambda: Campaign.objects.get(pk=shared.pk).version)
    actions.delete_account(user=ada)
    assert Campaign.objects.get().version > before[0]


def test_the_api_deletes_an_account(call):
    assert call("account/delete/", {"password": PASSWORD}).status_code == 201
    assert not User.objects.exists()


def test_a_deletion_that_is_cut_off_locks_the_account_and_is_finished_by_itself(as_ada, ada, call, monkeypatch):
    campaign_of(ada), campaign_of(User.objects.create_user("gm"), ada)
    with mock.patch.object(members, "remove_member", side_effect=SystemExit), pytest.raises(SystemExit):
        actions.delete_account(user=ada)
    assert get_user(as_ada).is_anonymous
    assert call("campaigns/", {"name": "Another"}).status_code == 401
    assert "is deleted" in as_ada.post("/accounts/delete/", {"username": "ada"}, follow=True).text
    monkeypatch.setattr(actions, "ABANDONED_AFTER", timedelta(0))
    Background().make_round()
    assert [user.username for user in User.objects.all()] == ["gm"]
    assert (Campaign.objects.count(), Member.objects.count()) == (1, 1)


def test_an_account_that_is_passed_a_campaign_while_it_is_being_deleted_stays_open(ada, monkeypatch):
    campaign_of(ada)
    shared = campaign_of(User.objects.create_user("gm"), ada).members

    def pass_it_on():
        shared.update(is_owner=False)
        shared.filter(user=ada).update(is_owner=True, role="gm")

    meanwhile(monkeypatch, members, "delete_campaign", pass_it_on)
    with pytest.raises(Refused, match="You own"):
        actions.delete_account(user=ada)
    assert User.objects.filter(pk=ada.pk, is_active=True, deletion_started=None).exists()


def test_the_log_forgets_to_whom_a_character_was_handed_even_in_an_imported_copy(game):
    character = f"characters/{game.character(game.bert)}/"
    game.gm.patch(character, owner="anna"), game.gm.patch(character, owner="bert")
    copy = upload(game.gm, IMPORT, export(game.gm))["id"]
    actions.delete_account(user=game.anna.user)
    for campaign in (game.id, copy):
        lines = [entry["summary"] for entry in game.gm.list(f"/api/v1/campaigns/{campaign}/log/")[:2]]
        assert lines == ["gm handed Ilse to bert.", "gm handed Ilse to a former member."]


def test_an_upgrade_links_the_entries_that_name_a_player(game):
    game.gm.patch(f"characters/{game.character(game.bert)}/", owner="anna")
    Entry.objects.update(player=None)
    [name] = [name for _, name in MigrationLoader(None).disk_migrations if name.endswith("_entry_player")]
    import_module(f"campaigns.migrations.{name}").link_players(apps, SimpleNamespace(connection=connection))
    assert Entry.objects.exclude(player=None).get().player == game.anna.user
