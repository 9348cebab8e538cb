"""A project's odds from where it stands, for those who may know them."""

from collections.abc import Sequence

from django.core.exceptions import PermissionDenied, ValidationError

from campaigns.models import Character
from campaigns.queries import log
from campaigns.queries.characters import named_characters, sheet_of
from campaigns.queries.viewer import View, Viewer, pick
from research.models import Project
from research.queries import outlooks
from research.queries.researchers import eligibility_of, researchers, saved_researcher
from research.queries.state import known_discoveries, known_roadblocks, sees_numbers, state_of
from research.rules.odds.forecast import Start, forecast
from research.rules.odds.luck import Roll, luck
from research.rules.odds.party import PartyMember, Scenario
from research.rules.odds.turns import MOST_RESEARCHERS

# Luck is judged on this many of the latest rolls.
MOST_ROLLS = 1000


def chosen_team(viewer: Viewer, project: Project, ids: Sequence[int]) -> list[Character]:
    """The characters named, or else those expected to do the work. An NPC's odds would give their numbers away."""
    team = named_characters(viewer, ids, "characters")
    if not all(map(viewer.sees_sheet, team)):
        raise PermissionDenied("Only a GM can have a forecast that counts on an NPC.")
    team = team or list(filter(viewer.sees_sheet, researchers(viewer, project)))
    if len(team) > MOST_RESEARCHERS:
        raise ValidationError({"characters": f"A forecast takes at most {MOST_RESEARCHERS} characters. Choose fewer."})
    return team


def team_choices(viewer: Viewer, chosen: Sequence[int] = ()) -> list[View]:
    """The characters that the viewer may have a forecast count on."""
    return [
        {**pick(character, ("id", "name", "npc")), "chosen": character.pk in chosen}
        for character in viewer.rows.all(Character)
        if character.state == "active" and viewer.sees_sheet(character)
    ]


def member_of(viewer: Viewer, project: Project | None, character: Character) -> PartyMember:
    """A character as a forecast sees them, with what they have already done on the project, if there is one."""
    member = PartyMember(
        character.name, sheet_of(viewer, character), downtime=None if character.npc else character.downtime
    )
    if project is None or not (row := saved_researcher(viewer, project, character)):
        return member
    paced = project.pace - (eligibility_of(viewer, project, character).pace_left or 0) if project.pace else 0
    return member._replace(used=row.attempts_used, extra=row.extra_attempts, paced=paced)


def _scenario(viewer: Viewer, project: Project, ids: Sequence[int]) -> tuple[Scenario, list[Character]]:
    if not sees_numbers(viewer, project):
        raise PermissionDenied("The GM keeps this project's numbers hidden, and its odds with them.")
    team = chosen_team(viewer, project, ids)
    members = [member_of(viewer, project, character) for character in team]
    start = Start(project.insight, project.successes)
    return Scenario(project.terms, members, start, project.pace, viewer.campaign.downtime_cap), team


def odds_view(viewer: Viewer, project: Project, ids: Sequence[int] = ()) -> View:
    scenario, team = _scenario(viewer, project, ids)
    odds = forecast(scenario.terms, scenario.team, scenario.start)
    figures = pick(odds, ("chance", "mean", "median", "p90", "by_attempt", "truncated"))
    return {**figures, "characters": [character.pk for character in team]}


def landmarks(viewer: Viewer, project: Project) -> list[outlooks.Landmark]:
    """The discoveries and roadblocks that lie ahead, as far as the viewer knows of them."""
    ahead = [("discovery", each.at, each.title) for each in known_discoveries(viewer, project)]
    ahead += [("roadblock", each.at, each.title) for each in known_roadblocks(viewer, project) if not each.cleared]
    progress = state_of(viewer, project).progress
    return [outlooks.Landmark(kind, at, title) for kind, at, title in ahead if at > progress]


def luck_view(viewer: Viewer, project: Project) -> View | None:
    """An NPC's rolls are left out for players, since their chances follow from the NPC's skill."""
    entries = log.not_voided(viewer).filter(project=project, kind__in=("attempt", "team_roll")).order_by("-pk")
    unseen = {character.pk for character in viewer.rows.all(Character) if not viewer.sees_sheet(character)}
    found = luck(
        [
            Roll(*chances, *gains)
            for cast, chances, gains in entries.values_list("cast", "data__chances", "data__gains")[:MOST_ROLLS]
            if chances and unseen.isdisjoint(cast)
        ]
    )
    return found._asdict() if found else None


def outlook_view(viewer: Viewer, project: Project, ids: Sequence[int] = ()) -> View:
    """The forecast in the table's terms, and the luck so far."""
    scenario, team = _scenario(viewer, project, ids)
    outlook = outlooks.outlook(scenario, unit=viewer.campaign.time_unit, landmarks=landmarks(viewer, project))
    if not ids and outlook["median"] != 0 and len(team) < len(researchers(viewer, project)):
        npcs = "Only the GM sees odds that count on an NPC."
        outlook["summary"] = f"{outlook['summary']} {npcs}" if team else npcs
    return {
        **outlook,
        **outlooks.budgets(scenario, today=viewer.campaign.today, deadline=project.deadline, warn=viewer.is_gm),
        "characters": [character.pk for character in team],
        "luck": luck_view(viewer, project),
    }
