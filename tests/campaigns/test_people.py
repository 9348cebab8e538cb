from datetime import timedelta

import pytest
from django.utils import timezone

from campaigns.models import Campaign, Entry, Invite
from tests.cast import Person


def member(game, name):
    return next(f"members/{each['id']}/" for each in game.gm.list("members/") if each["username"] == name)


def accept(person, invite, expect=201):
    return person.post(f"/api/v1/invites/{invite['code']}/accept/", expect)


def test_a_campaign_starts_with_the_usual_rules_and_its_maker_as_owner(game):
    usual = {"time_unit": "days", "study_cost": 30, "beginner_die": 4, "downtime_cap": None, "today": 0}
    usual |= {"sheet_control": "open", "rolls_open": True, "physical_dice": False, "role": "gm", "is_owner": True}
    assert game.gm.get("").items() >= usual.items()


def test_one_person_is_gm_here_and_player_there(game):
    game.anna.post("/api/v1/campaigns/", name="Anna's own")
    assert [each["role"] for each in game.anna.list("/api/v1/campaigns/")] == ["gm", "player"]
    game.anna.patch("", 403, name="Mine")


def test_only_gms_make_or_see_invites(game):
    invite = game.gm.post("invites/", role="gm")
    assert invite["url"].endswith(f"/join/{invite['code']}/")
    game.anna.post("invites/", 403, role="player")
    game.anna.get("invites/", 403)
    game.anna.get(f"invites/{invite['id']}/", 403)


def test_an_invite_stops_when_used_up_revoked_or_expired(game):
    once, revoked, old = (game.gm.post("invites/", max_uses=1) for _ in range(3))
    game.gm.delete(f"invites/{revoked['id']}/")
    Invite.objects.filter(pk=old["id"]).update(expires=timezone.now() - timedelta(seconds=1))
    accept(Person("first"), once)
    late = Person("late")
    for invite in (once, revoked, old, {"code": "made-up"}):
        accept(late, invite, 404)
    assert late.list("/api/v1/campaigns/") == []


def test_following_a_link_again_uses_nothing_and_demotes_nobody(game):
    invite = game.gm.post("invites/", role="player", max_uses=1)
    assert (accept(game.gm, invite)["role"], accept(game.anna, invite)["role"]) == ("gm", "player")
    assert game.gm.get(f"invites/{invite['id']}/")["uses"] == 0


def test_a_co_gm_runs_the_game_and_cannot_delete_it_or_unseat_the_owner(game):
    cora = game.join("cora", "gm")
    cora.post("advance/", amount=1)
    cora.delete("", 403)
    cora.delete(member(game, "gm"), 403)
    cora.patch(member(game, "gm"), 403, role="player")
    cora.patch(member(game, "cora"), 403, is_owner=True)
    cora.patch(member(game, "gm"), 400, is_owner=False)


def test_a_player_cannot_promote_themselves_or_remove_another(game):
    game.anna.patch(member(game, "anna"), 403, role="gm")
    game.anna.delete(member(game, "bert"), 403)


@pytest.mark.parametrize("who", ["gm", "anna"])
def test_characters_and_history_stay_when_a_member_is_removed_or_leaves(game, who):
    ilse = game.character(game.anna)
    entry = game.anna.post("checks/", character=ilse, skill="Lore")
    getattr(game, who).delete(member(game, "anna"))
    game.anna.get("", 404)
    game.anna.post("checks/", 404, character=ilse, skill="Lore")
    assert (game.sheet(ilse)["owner"], game.bert.list("log/")[0]) == (None, entry)
    assert [each["character"] for each in game.bert.list("claims/")] == [ilse]
    game.bert.post(f"characters/{ilse}/claim/")
    game.gm.post(f"characters/{ilse}/claim/answer/", username="bert", agree=True)
    assert game.sheet(ilse)["owner"] == "bert"


def test_a_gm_who_becomes_a_player_keeps_their_player_character(game):
    cora = game.join("cora", "gm")
    wren = game.character(cora, "Wren")
    game.gm.patch(member(game, "cora"), role="player")
    assert game.sheet(wren)["owner"] == "cora"


def test_someone_who_stops_being_a_gm_cannot_come_back_through_a_link_that_they_saw(game):
    cora = game.join("cora", "gm")
    link = cora.post("invites/", role="gm")
    game.gm.patch(member(game, "cora"), role="player")
    accept(cora, link, 404)


def test_the_owner_leaves_only_after_passing_the_campaign_on(game):
    me = member(game, "gm")
    game.gm.delete(me, 403)
    assert game.gm.patch(member(game, "anna"), is_owner=True)["role"] == "gm"
    game.gm.delete("", 403)
    game.gm.delete(me)
    game.anna.delete("")


def test_deleting_a_campaign_takes_all_its_play_and_no_others(game):
    demo = game.gm.post("/api/v1/campaigns/demo/")["id"]
    game.gm.post(f"/api/v1/campaigns/{demo}/log/{game.gm.list(f'/api/v1/campaigns/{demo}/log/')[0]['id']}/void/")
    game.character()
    game.gm.delete(f"/api/v1/campaigns/{demo}/")
    assert list(Campaign.objects.values_list("pk", flat=True)) == [game.id]
    assert set(Entry.objects.values_list("campaign_id", flat=True)) == {game.id}
