"""Characters and their sheets."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Annotated, NotRequired, TypedDict
from zoneinfo import ZoneInfo

from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404

from campaigns.models import Character, Score, Work
from campaigns.models.work import Target
from campaigns.queries.dates import when
from campaigns.queries.schedule import schedule_of
from campaigns.queries.skills import skill_name
from campaigns.queries.viewer import PageOnly, Viewer
from campaigns.rules import rolling
from campaigns.rules.refusals import Refused
from campaigns.rules.sheets import Sheet
from campaigns.rules.words import count


class ScoreInfo(TypedDict):
    name: str
    score: int
    ranks: int
    momentum: int


class CharacterCard(TypedDict):
    """A character and their sheet. The numbers are left out for an NPC, unless the viewer is a GM."""

    id: int
    name: str
    npc: bool
    secret: NotRequired[Annotated[bool, "For GMs, and only on a secret NPC."]]
    hidden: NotRequired[Annotated[bool, "With `secret`: no player knows of them at present."]]
    state: str
    away: bool
    away_until: Annotated[int | None, "The reading of the clock at which they come back."]
    intelligence: NotRequired[int]
    downtime: NotRequired[int]
    skills: NotRequired[list[ScoreInfo]]
    may_act: PageOnly[bool]
    may_change_numbers: PageOnly[bool]


def known_characters(viewer: Viewer) -> list[Character]:
    return [character for character in viewer.rows.all(Character) if viewer.knows_character(character)]


def find_character(viewer: Viewer, character_id: int) -> Character:
    character = viewer.rows.get(Character, character_id)
    if character is None or not viewer.knows_character(character):
        raise Http404("No such character.")
    return character


def named_characters(viewer: Viewer, ids: Sequence[int], field: str) -> list[Character]:
    """The characters that a request names in `field`."""
    characters = [each for each in viewer.rows.some(Character, ids) if viewer.knows_character(each)]
    if missing := set(ids) - {character.pk for character in characters}:
        raise ValidationError({field: f"This campaign has no character with the id {min(missing)}."})
    if len(set(ids)) < len(ids):
        raise ValidationError({field: "Name each character only once."})
    return characters


def own_character(viewer: Viewer, character_id: int, field: str = "character") -> Character:
    """A character that a request names, and for whom the viewer may act."""
    [character] = named_characters(viewer, [character_id], field)
    if not viewer.may_act_for(character):
        raise PermissionDenied(f"Only {character.name}'s player or a GM can do this.")
    return character


def party(viewer: Viewer) -> list[Character]:
    """The active player characters."""
    return [character for character in viewer.rows.all(Character) if character.state == "active" and not character.npc]


def playable(viewer: Viewer) -> list[Character]:
    """The active characters for whom the viewer may act, player characters first."""
    characters = [each for each in viewer.rows.all(Character) if each.state == "active" and viewer.may_act_for(each)]
    return sorted(characters, key=lambda character: (character.npc, character.name.casefold()))


def mine(viewer: Viewer) -> list[Character]:
    """The characters on the viewer's own page. That leaves out a GM's NPCs, although the GM owns them."""
    return [
        character
        for character in viewer.rows.all(Character)
        if viewer.owns(character) and character.state != "retired" and not (character.npc and viewer.is_gm)
    ]


def without_player(viewer: Viewer) -> list[Character]:
    """The characters that a member may ask to play."""
    return [each for each in viewer.rows.all(Character) if not (each.owner_id or each.npc or each.state == "retired")]


def score_row(viewer: Viewer, character: Character, skill_id: int) -> Score:
    """A character's line for a skill. Where they have none, it is an unsaved line of zeros."""
    found = (row for row in viewer.rows.under(character, Score) if row.skill_id == skill_id)
    return next(found, None) or Score(character_id=character.pk, skill_id=skill_id)


def _sheet(viewer: Viewer, character: Character) -> Sheet:
    rows = {skill_name(viewer, row.skill_id): row for row in viewer.rows.under(character, Score)}
    scores, ranks = {name: row.score for name, row in rows.items()}, {name: row.ranks for name, row in rows.items()}
    return Sheet(scores, ranks, character.intelligence)


def sheet_of(viewer: Viewer, character: Character) -> Sheet:
    """A character's numbers, for the rules. It does not check who is looking: to show them, use `character_info`."""
    return viewer.shared(_sheet, character)


def _work_row(viewer: Viewer, character: Character) -> Work:
    return next(iter(viewer.rows.under(character, Work)), None) or Work(character_id=character.pk)


def work_row(viewer: Viewer, character: Character) -> Work:
    """A character's `Work` row. If they have never had work, it is an unsaved, empty one."""
    return viewer.shared(_work_row, character)


def set_aside_for(viewer: Viewer, character: Character, roll: Target) -> int:
    work = next(iter(viewer.rows.under(character, Work)), None)
    return work.set_aside if work and work.covers(roll) else 0


def roll_refusal(
    viewer: Viewer, costs: Sequence[tuple[Character, int]], own: Refused | None, roll: Target
) -> Refused | None:
    unit = viewer.campaign.time_unit
    payers = [
        rolling.Payer(each, cost, set_aside_for(viewer, each, roll) if cost > each.downtime else 0)
        for each, cost in costs
    ]
    refusal = rolling.first_refusal(
        closed=viewer.table_closed, costs=payers, own=own, unit=unit, when=partial(when, viewer.campaign)
    )
    if refusal and refusal.code == "no_downtime" and (tick := viewer.campaign.next_tick):
        day = tick.astimezone(ZoneInfo(schedule_of(viewer).zone))
        refusal = Refused(
            refusal.code, refusal.cause, (f"More comes on {day:%A} {day.day} {day:%B}.", refusal.remedy[1])
        )
    return viewer.worded(refusal)


def may_change_numbers(viewer: Viewer, character: Character) -> bool:
    player_keeps_sheet = viewer.campaign.sheet_control == "open" or character.state == "pending"
    return viewer.is_gm or (viewer.owns(character) and not character.npc and player_keeps_sheet)


def character_card(viewer: Viewer, character: Character) -> CharacterCard:
    """A character as the viewer may see them, without their player's name, which would cost a query."""
    card: CharacterCard = {
        "id": character.pk,
        "name": character.name,
        "npc": character.npc,
        "state": character.state,
        "away": character.away,
        "away_until": character.away_until,
        "may_act": viewer.may_act_for(character),
        "may_change_numbers": may_change_numbers(viewer, character),
    }
    if viewer.is_gm and character.secret:
        card["secret"], card["hidden"] = True, character.hidden
    if viewer.sees_sheet(character):
        lines: list[ScoreInfo] = [
            {"name": skill_name(viewer, row.skill_id), "score": row.score, "ranks": row.ranks, "momentum": row.momentum}
            for row in viewer.rows.under(character, Score)
            if row.on_sheet
        ]
        card["intelligence"], card["downtime"] = character.intelligence, character.downtime
        card["skills"] = sorted(lines, key=lambda line: line["name"].casefold())
    return card


def sheet_in_words(viewer: Viewer, character: Character) -> str:
    """A sheet's numbers in one line, as a GM is shown them for approval."""
    card = character_card(viewer, character)
    lines = [
        f"{line['name']} {line['score']}" + (f" ({count(line['ranks'], 'rank')})" if line["ranks"] else "")
        for line in card.get("skills", ())
    ]
    return ", ".join([*lines, f"Intelligence {card['intelligence']:+}"]) if "intelligence" in card else ""


def approval_terms(viewer: Viewer, character: Character) -> tuple[str, str] | None:
    """The name and numbers that a GM agrees to by making a character active, or None if there is nothing to approve.

    This covers retired characters too, or a player could change the numbers, retire, and be approved unseen.
    """
    waiting = viewer.is_gm and character.state != "active"
    return (character.name, sheet_in_words(viewer, character)) if waiting else None


def names_of(viewer: Viewer, ids: Iterable[int]) -> list[str]:
    return [character.name for character in viewer.rows.some(Character, ids)]
