"""Who has volunteered for a project's team rolls, and what the next one would be."""

from collections.abc import Sequence
from typing import Annotated, NotRequired, TypedDict

from campaigns.models import Character, Entry
from campaigns.queries import log
from campaigns.queries.characters import playable
from campaigns.queries.options import Button, fingerprint
from campaigns.queries.viewer import PageOnly, Viewer, campaign_url
from campaigns.rules.refusals import Refused
from campaigns.rules.words import and_list
from research.models import Project, Researcher
from research.queries.researchers import eligibility_of, position_of, researcher_row, roll_terms, work_refusal
from research.queries.state import is_invited, sees_numbers, state_of
from research.rules import attempts
from research.rules.teams import SMALLEST_TEAM, Teammate, team_steps


class VolunteerInfo(TypedDict):
    id: Annotated[int, "The same as `character`."]
    character: int
    rolls: int
    name: PageOnly[str]
    asked_again: PageOnly[bool]
    why_sitting_out: PageOnly[str]


class TeamInfo(TypedDict):
    volunteers: list[VolunteerInfo]
    may_volunteer: bool
    who_rolls: str
    why_not: str
    action: Button
    chance: NotRequired[float]
    insight_chance: NotRequired[float]


def teammates(viewer: Viewer, project: Project, team: Sequence[Character]) -> list[Teammate]:
    positions = (position_of(viewer, project, character) for character in team)
    return [Teammate(position.mod, position.help) for position in positions]


def volunteers(viewer: Viewer, project: Project) -> list[Character]:
    """The volunteers, in the order in which they volunteered, including those who have to be asked again.

    A retired character is left out, though their offer is kept in case they are brought back.
    """
    rows = [row for row in viewer.rows.under(project, Researcher) if row.rolls_offered]
    in_line = [row.character_id for row in sorted(rows, key=lambda row: row.place_in_line)]
    return [each for each in viewer.rows.some(Character, in_line) if each.state != "retired"]


def is_asked_again(viewer: Viewer, project: Project, character: Character) -> bool:
    """Whether they volunteered at a lower price than today's, or under another fee."""
    row, cost = researcher_row(viewer, project, character), eligibility_of(viewer, project, character).cost
    return bool(row.rolls_offered) and (cost > row.agreed_cost or project.fee not in ("", row.agreed_fee))


def why_unskilled(viewer: Viewer, project: Project, character: Character) -> str:
    """Words for a character who is below the lowest skill, if the viewer may know it. Otherwise empty."""
    refusal = eligibility_of(viewer, project, character).refusal() if viewer.sees_sheet(character) else None
    return refusal.detail if refusal and refusal.code == "below_minimum" else ""


def may_volunteer_or_withdraw(viewer: Viewer, project: Project, character: Character) -> bool:
    """Whether a page offers it. The action itself takes any volunteer, who sits out until they are able."""
    if not is_invited(viewer, project, character):
        return False
    offered = researcher_row(viewer, project, character).rolls_offered
    return bool(offered) or not why_unskilled(viewer, project, character)


def why_sitting_out(viewer: Viewer, project: Project, character: Character) -> str:
    if is_asked_again(viewer, project, character):
        return f"The price has changed since {character.name} volunteered, so they have to volunteer again."
    refusal = work_refusal(viewer, project, [character])
    if refusal is None:
        return ""
    return refusal.cause if viewer.sees_sheet(character) else f"{character.name} cannot work now."


def able_volunteers(viewer: Viewer, project: Project) -> list[Character]:
    return [each for each in volunteers(viewer, project) if not why_sitting_out(viewer, project, each)]


def team_refusal(viewer: Viewer, project: Project, team: Sequence[Character], *, named: bool = False) -> Refused | None:
    if len(team) >= SMALLEST_TEAM:
        return work_refusal(viewer, project, team)
    causes = [] if named else [why_sitting_out(viewer, project, each) for each in volunteers(viewer, project)]
    return work_refusal(viewer, project, team, attempts.team_too_small(list(filter(None, causes))))


def may_start_team_roll(viewer: Viewer, project: Project) -> bool:
    return viewer.is_gm or any(map(viewer.owns, volunteers(viewer, project)))


def team_roll_after(viewer: Viewer, project: Project, entry_id: int) -> Entry | None:
    return log.not_voided(viewer).filter(project=project, kind="team_roll", pk__gt=entry_id).order_by("pk").last()


def latest_entry_id(viewer: Viewer, project: Project) -> int:
    return log.visible(viewer).filter(project=project).order_by("-pk").values_list("pk", flat=True).first() or 0


def volunteer_info(viewer: Viewer, project: Project, character: Character) -> VolunteerInfo:
    asked_again = is_asked_again(viewer, project, character)
    return {
        "id": character.pk,
        "character": character.pk,
        "name": character.name,
        "rolls": 0 if asked_again else researcher_row(viewer, project, character).rolls_offered,
        "asked_again": asked_again,
        "why_sitting_out": why_sitting_out(viewer, project, character),
    }


def volunteer_infos(viewer: Viewer, project: Project) -> list[VolunteerInfo]:
    return [volunteer_info(viewer, project, character) for character in volunteers(viewer, project)]


def team_chances(viewer: Viewer, project: Project, team: Sequence[Character]) -> tuple[float, float] | None:
    """Of a success and of insight, if the viewer may know them."""
    if not (sees_numbers(viewer, project) and all(map(viewer.sees_sheet, team))):
        return None
    steps = team_steps(state_of(viewer, project).terms, project.insight, teammates(viewer, project, team))
    return sum(step.chance for step in steps if step.successes), sum(step.chance for step in steps if step.insight)


def _who_rolls(viewer: Viewer, project: Project, team: Sequence[Character]) -> str:
    said = f"{and_list([each.name for each in team])} will roll."
    out = [each.name for each in volunteers(viewer, project) if each not in team]
    return f"{said} {and_list(out)} {'sits' if len(out) == 1 else 'sit'} out." if out else said


def team_info(viewer: Viewer, project: Project) -> TeamInfo:
    """The next team roll by the volunteers."""
    able = able_volunteers(viewer, project)
    refusal = team_refusal(viewer, project, able)
    may_start = may_start_team_roll(viewer, project)
    info: TeamInfo = {
        "volunteers": volunteer_infos(viewer, project),
        "may_volunteer": any(may_volunteer_or_withdraw(viewer, project, each) for each in playable(viewer)),
        "who_rolls": _who_rolls(viewer, project, able) if may_start and not refusal else "",
        "why_not": refusal.detail if refusal else "" if may_start else "A volunteer or the GM starts the roll.",
        "action": {
            "label": "Roll as a team",
            "url": campaign_url(viewer, "team-roll", project.pk),
            "fields": {"after": latest_entry_id(viewer, project), "agreed": fingerprint(roll_terms(viewer, project))},
        },
    }
    if not refusal and (chances := team_chances(viewer, project, able)):
        info["chance"], info["insight_chance"] = chances
    return info
