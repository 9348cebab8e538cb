"""Members, invites, and who plays whom."""

from campaigns.models import Character, Invite, Member
from tests.notices.discord.stand_in import ADDRESS
from tests.random_play.deck import move
from yaosc_web.accounts.newcomers import join_as_newcomer


def member(table, person):
    return f"members/{table.one(Member, user=person.user)}/"


def rejoin(table, person, characters):
    """They accept an invite, ask for these characters, and are given those for whom they may ask."""
    table.post(f"/api/v1/invites/{table.post('invites/', role='player')['code']}/accept/", by=person)
    for character in (each["character"] for each in person.list("claims/") if each["character"] in characters):
        table.post(f"characters/{character}/claim/", by=person)
        table.post(f"characters/{character}/claim/answer/", username=person.name, agree=True)


@move(0.3)
def remove_a_player_and_let_them_back(table):
    person = table.pick(table.guests)
    characters = table.ids(Character, owner=person.user)
    table.delete(member(table, person))
    rejoin(table, person, characters)


@move(0.3)
def rename_a_member(table):
    table.patch(member(table, table.pick(table.guests)), name=table.name("Guest"))


@move(0.3)
def change_a_role(table):
    table.patch(member(table, table.cass), role=table.pick(["gm", "player"]))


@move(0)
def pass_the_campaign_on_and_back(table):
    table.patch(member(table, table.cass), role="gm")
    table.patch(member(table, table.cass), is_owner=True)
    table.patch(member(table, table.gm), by=table.cass, is_owner=True)


@move(0, gm=False, players=True)
def ask_for_a_character_in_vain(table):
    character = table.post("characters/", by=table.gm, name=table.name("Hero"), owner=None)["id"]
    path = f"characters/{character}/claim/"
    table.post(path)
    table.delete(path)
    table.post(path)
    table.post(f"{path}answer/", by=table.gm, username=table.actor.name, agree=False)


@move(0)
def change_and_revoke_an_invite(table):
    table.post("invites/", role="player", max_uses=2)
    table.patch(f"invites/{table.ids(Invite)[-1]}/", max_uses=3)
    table.delete(f"invites/{table.ids(Invite)[-1]}/")


@move(0)
def let_a_newcomer_back_in(table):
    join_as_newcomer(code=table.post("invites/")["code"], name=table.name("Newcomer"), character=None)
    table.post(f"members/{table.ids(Member)[-1]}/code/")


@move(0.5)
def connect_discord(table):
    """Its outbox fills, and nothing is sent."""
    table.patch("discord/", address=ADDRESS, topics=table.some(["discovery", "gain", "downtime", "roll"], 4))


@move(0)
def disconnect_discord(table):
    connect_discord(table)
    table.delete("discord/")
