"""A character in full: their card, with their player, their work and their tab."""

from collections.abc import Iterable, Sequence
from typing import Annotated, NamedTuple, NotRequired

from campaigns.models import Character, Member
from campaigns.queries.characters import CharacterCard, character_card, known_characters, work_row
from campaigns.queries.tabs import TabLineInfo, may_settle, sees_tab, tab_in_words, tab_info
from campaigns.queries.viewer import PageOnly, Viewer
from campaigns.queries.work import WorkInfo, task_of, work_info


class BusyCharacter(CharacterCard):
    work: NotRequired[Annotated[WorkInfo | None, "Also null for someone who may not know of its text or project."]]
    # For their own player: they have work, which the GM has since made a secret.
    work_is_hidden: NotRequired[PageOnly[bool]]
    # They hold all the time that the cap allows, and the clock would give them more.
    at_the_cap: NotRequired[PageOnly[bool]]
    set_aside: NotRequired[Annotated[int, "Time beyond the cap, which only their work can use."]]
    tab: NotRequired[Annotated[list[TabLineInfo], "For their player and GMs."]]
    tab_words: NotRequired[PageOnly[str]]
    may_settle: NotRequired[PageOnly[bool]]


class CharacterInfo(BusyCharacter):
    owner: Annotated[str | None, "A member's username."]
    owner_name: Annotated[str | None, "What the table calls that member."]


class Player(NamedTuple):
    username: str
    name: str


def _is_at_the_cap(viewer: Viewer, character: Character) -> bool:
    cap = viewer.campaign.downtime_cap
    gains_time = character.state == "active" and not (character.npc or character.away)
    return bool(gains_time and cap and character.downtime >= cap)


def busy_character(viewer: Viewer, character: Character) -> BusyCharacter:
    info: BusyCharacter = {**character_card(viewer, character)}
    task = task_of(viewer, character)
    if viewer.sees_sheet(character):
        known = task if task and task.is_known_to(viewer) else None
        info["work"] = work_info(viewer, known) if known else None
        info["set_aside"] = work_row(viewer, character).set_aside if known else 0
        info["work_is_hidden"] = bool(task and not known and viewer.owns(character))
        info["at_the_cap"] = _is_at_the_cap(viewer, character)
    if sees_tab(viewer, character):
        info["tab"], info["may_settle"] = tab_info(viewer, character), may_settle(viewer, character)
        info["tab_words"] = tab_in_words(info["tab"])
    return info


def players_of(viewer: Viewer, characters: Iterable[Character]) -> dict[int, Player]:
    """The members who play these characters, by the id of their account."""
    owners = {character.owner_id for character in characters if character.owner_id}
    members = Member.objects.filter(campaign=viewer.campaign.pk, user__in=owners)
    found = members.values_list("user", "user__username", "name")
    return {user_id: Player(username, name) for user_id, username, name in found}


def owned_character(viewer: Viewer, owners: dict[int, Player], character: Character) -> CharacterInfo:
    username, name = owners.get(character.owner_id or 0, (None, None))
    return {**busy_character(viewer, character), "owner": username, "owner_name": name}


def character_words(viewer: Viewer, owners: dict[int, Player], character: Character) -> list[str | None]:
    """The words by which a search finds this character. A player's search leaves out an NPC's skills."""
    skills = (skill["name"] for skill in character_card(viewer, character).get("skills", ()))
    player = owners.get(character.owner_id or 0)
    return [character.name, player.name if player else None, *skills]


def character_infos(viewer: Viewer, characters: Sequence[Character] | None = None) -> list[CharacterInfo]:
    characters = known_characters(viewer) if characters is None else characters
    owners = players_of(viewer, characters)
    return [owned_character(viewer, owners, each) for each in characters]


def character_info(viewer: Viewer, character: Character) -> CharacterInfo:
    return character_infos(viewer, [character])[0]
