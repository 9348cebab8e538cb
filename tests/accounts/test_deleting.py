from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.utils.timezone import now

from campaigns.actions import members
from campaigns.actions.campaign import create_campaign
from campaigns.models import Campaign, Character, Entry, Invite, Member
from tests.limits.test_long_actions import meanwhile
from tests.servers import PASSWORD
from yaosc_web.accounts import actions
from yaosc_web.accounts.models import User
from yaosc_web.accounts.tokens import issue_token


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
