"""Getting characters back to their players after an import: a player asks, and a GM answers."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Annotated, TypedDict

from django.core.exceptions import ValidationError

from campaigns.actions.characters import update_character
from campaigns.actions.writer import Writer
from campaigns.models import Character
from campaigns.queries.campaign import member_called
from campaigns.queries.characters import find_character, without_player
from campaigns.queries.options import Button
from campaigns.queries.viewer import PageOnly, Viewer, campaign_url
from campaigns.rules.names import name_key
from campaigns.rules.refusals import Refused
from campaigns.rules.words import and_list
from yaosc_web.play.queries.dashboard import MORE_NEEDS, NeedInfo
from yaosc_web.transfer.models import Claim, FormerPlayer


class ClaimInfo(TypedDict):
    character: int
    name: str
    player: Annotated[str, "Who played them before an import, if anyone. It gives no access here."]
    asked_by: Annotated[list[str], "The usernames that ask for them. A player is told only of their own."]
    declined: Annotated[bool, "A GM has said no to the caller, who may ask again."]
    retired: bool
    # The viewer seems to have played them: by name, or by having another character of the same former player.
    theirs: PageOnly[bool]


def _waiting(viewer: Viewer) -> list[Character]:
    """The player characters who have no player. A retired one counts only if they had one before an import."""
    retired = [
        each for each in viewer.rows.all(Character) if each.state == "retired" and not (each.owner_id or each.npc)
    ]
    had_one = {each.character_id for each in viewer.rows.where(FormerPlayer)} if retired else set()
    return [*without_player(viewer), *(each for each in retired if each.pk in had_one)]


def _own_names(viewer: Viewer, former: dict[int, str]) -> set[str]:
    """The keys of the names under which the viewer may have played before the import."""
    names = [name for pk, name in former.items() if viewer.owns(viewer.rows.one(Character, pk))]
    if former and viewer.member:
        names += [viewer.member.name, viewer.member.user.get_username()]
    return set(map(name_key, names))


def claim_infos(viewer: Viewer) -> list[ClaimInfo]:
    if not (characters := _waiting(viewer)):
        return []
    former = dict(FormerPlayer.objects.filter(character__campaign=viewer.campaign).values_list("character", "username"))
    own_names = _own_names(viewer, former)
    claims, askers = Claim.objects.filter(character__in=characters).order_by("pk"), defaultdict(list)
    declined = set()
    for pk, user_id, username, no in claims.values_list(
        "character", "member__user", "member__user__username", "declined"
    ):
        if no and user_id == viewer.user_id:
            declined.add(pk)
        elif not no and (viewer.is_gm or user_id == viewer.user_id):
            askers[pk].append(username)
    return [
        {
            "character": each.pk,
            "name": each.name,
            "player": former.get(each.pk, ""),
            "asked_by": askers[each.pk],
            "declined": each.pk in declined,
            "retired": each.state == "retired",
            "theirs": name_key(former.get(each.pk, "")) in own_names,
        }
        for each in characters
    ]


def claim_needs(viewer: Viewer) -> Iterator[NeedInfo]:
    def answer(label: str, claim: ClaimInfo, username: str, agree: str) -> Button:
        url = campaign_url(viewer, "claim-answer", claim["character"])
        return {"label": label, "url": url, "fields": {"username": username, "agree": agree}}

    asked = [claim for claim in claim_infos(viewer) if claim["asked_by"]]
    names = dict(viewer.campaign.members.values_list("user__username", "name")) if asked else {}
    for claim in asked:
        first, *others = claim["asked_by"]
        askers = and_list([names[each] for each in claim["asked_by"]])
        yield {
            "kind": "claim",
            "text": f"{askers} {'ask' if others else 'asks'} to play {claim['name']}",
            "detail": f"Played by {claim['player']} before the import." if claim["player"] else "",
            "character": claim["character"],
            "action": answer(f"Hand to {names[first]}", claim, first, "on"),
            "more": [
                answer(f"Decline {names[first]}" if others else "Decline", claim, first, ""),
                *(answer(f"Hand to {names[each]}", claim, each, "on") for each in others),
            ],
        }


def _still_waiting(viewer: Viewer, character_id: int) -> Character:
    character = find_character(viewer, character_id)
    if character not in _waiting(viewer):
        raise Refused("taken", f"{character.name} is not waiting for a player.")
    return character


def ask_for(writer: Writer, *, character_id: int) -> Character:
    character = _still_waiting(writer.viewer, character_id)
    Claim.objects.update_or_create(character=character, member=writer.viewer.member, defaults={"declined": False})
    return character


def withdraw_claim(writer: Writer, *, character_id: int) -> None:
    Claim.objects.filter(character=find_character(writer.viewer, character_id), member=writer.viewer.member).delete()


def answer_claim(writer: Writer, *, character_id: int, username: str, agree: bool) -> Character:
    """Hand a character to a member, which ends all other claims, or decline. A GM may take one without having asked."""
    writer.viewer.require_gm()
    character = _still_waiting(writer.viewer, character_id)
    claims = Claim.objects.filter(character=character)
    member = member_called(writer.viewer, username)
    takes_it = agree and member == writer.viewer.member
    if not claims.filter(member=member, declined=False).update(declined=True) and not takes_it:
        raise ValidationError({"username": f"{username} is not asking for {character.name}."})
    if agree:
        claims.delete()
        update_character(writer, character_id=character.pk, values={"owner": username})
    return character


MORE_NEEDS.append(claim_needs)
