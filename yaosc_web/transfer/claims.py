"""Getting characters back to their players after an import: a player asks, and a GM answers."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Annotated, TypedDict

from django.core.exceptions import ValidationError

from campaigns.actions.characters import update_character
from campaigns.actions.table import Table
from campaigns.models import Character
from campaigns.queries.campaign import member_called
from campaigns.queries.characters import find_character, without_player
from campaigns.queries.options import Button
from campaigns.queries.viewer import Viewer, campaign_url
from campaigns.rules.refusals import Refused
from campaigns.rules.words import and_list
from yaosc_web.play.queries.dashboard import MORE_NEEDS, NeedView
from yaosc_web.transfer.models import Claim, FormerPlayer


class ClaimView(TypedDict):
    character: int
    name: str
    player: Annotated[str, "Who played them before an import, if anyone. It gives no access here."]
    asked_by: Annotated[list[str], "The usernames that ask for them. A player is told only of their own."]
    declined: Annotated[bool, "A GM has said no to the caller, who may ask again."]


def claim_views(viewer: Viewer) -> list[ClaimView]:
    """Every player character who has no player."""
    if not (characters := without_player(viewer)):
        return []
    former = dict(FormerPlayer.objects.filter(character__in=characters).values_list("character", "username"))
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
        }
        for each in characters
    ]


def claim_needs(viewer: Viewer) -> Iterator[NeedView]:
    def answer(label: str, claim: ClaimView, username: str, agree: str) -> Button:
        url = campaign_url(viewer, "claim-answer", claim["character"])
        return {"label": label, "url": url, "fields": {"username": username, "agree": agree}}

    for claim in filter(lambda claim: claim["asked_by"], claim_views(viewer)):
        first, *others = claim["asked_by"]
        yield {
            "kind": "claim",
            "text": f"{and_list(claim['asked_by'])} {'ask' if others else 'asks'} to play {claim['name']}",
            "detail": f"Played by {claim['player']} before the import." if claim["player"] else "",
            "character": claim["character"],
            "action": answer(f"Hand to {first}", claim, first, "on"),
            "more": [
                answer(f"Decline {first}" if others else "Decline", claim, first, ""),
                *(answer(f"Hand to {each}", claim, each, "on") for each in others),
            ],
        }


def _still_waiting(viewer: Viewer, character_id: int) -> Character:
    character = find_character(viewer, character_id)
    if character not in without_player(viewer):
        raise Refused("taken", f"{character.name} is not waiting for a player.")
    return character


def ask_for(table: Table, *, character_id: int) -> Character:
    character = _still_waiting(table.viewer, character_id)
    Claim.objects.update_or_create(character=character, member=table.viewer.member, defaults={"declined": False})
    return character


def withdraw_claim(table: Table, *, character_id: int) -> None:
    Claim.objects.filter(character=find_character(table.viewer, character_id), member=table.viewer.member).delete()


def answer_claim(table: Table, *, character_id: int, username: str, agree: bool) -> Character:
    """Agreeing also ends everyone else's request for the character."""
    table.viewer.require_gm()
    character = _still_waiting(table.viewer, character_id)
    claims = Claim.objects.filter(character=character)
    if not claims.filter(member=member_called(table.viewer, username), declined=False).update(declined=True):
        raise ValidationError({"username": f"{username} is not asking for {character.name}."})
    if agree:
        claims.delete()
        update_character(table, character_id=character.pk, values={"owner": username})
    return character


MORE_NEEDS.append(claim_needs)
