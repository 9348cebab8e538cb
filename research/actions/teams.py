"""Helping, volunteering and rolling as a team. None of them needs two players online at once."""

from collections.abc import Sequence

import msgspec
from django.core.exceptions import PermissionDenied, ValidationError

from campaigns.actions.characters import AFTER_LOSING_A_PLAYER
from campaigns.actions.input import require_within
from campaigns.actions.writer import Writer
from campaigns.models import Character, Entry
from campaigns.queries.characters import named_characters, own_character
from campaigns.rules.refusals import Refused
from research.actions.attempts import apply_outcome, spend_attempt
from research.actions.rewards import rewarding
from research.entries.rolls import Helped, TeamFacts, TeamRolled, Volunteered
from research.models import Project, Researcher
from research.queries.researchers import eligibility_of, may_be_helped, researcher_row, solo_refusal
from research.queries.state import find_project, state_of
from research.queries.teams import able_volunteers, may_start_team_roll, team_refusal, team_roll_after, teammates
from research.rules import teams
from research.rules.attempts import runs_itself

MOST_VOLUNTEERED = 1000


def _require_teamwork(project: Project) -> None:
    if not project.rules.teamwork:
        raise ValidationError({"method": f"The {project.rules.title} method has no helping and no team rolls."})


def help_out(
    writer: Writer, *, project_id: int, character_id: int, helping_id: int, faces: Sequence[int] | None = None
) -> Entry:
    viewer = writer.viewer
    project, helper = find_project(viewer, project_id), own_character(viewer, character_id)
    writer.allow_faces(faces)
    _require_teamwork(project)
    [helped] = named_characters(viewer, [helping_id], "helping")
    if helped == helper:
        raise ValidationError({"helping": "Nobody helps themselves."})
    if refusal := solo_refusal(viewer, project, helper):
        raise refusal
    if not may_be_helped(viewer, project, helped):
        raise ValidationError({"helping": f"{helped.name} may not roll on this project, so help would be wasted."})
    mod = eligibility_of(viewer, project, helper).mod
    with writer.rolling(faces) as dice:
        passed = teams.passes(mod, dice)
    spend_attempt(writer, project, helper)
    writer.add(researcher_row(viewer, project, helped), "help", int(passed))
    cast = {"helper": [helper], "helped": [helped]}
    return writer.log(Helped(mod, passed, project.fee), project=project, character=helper, cast=cast, dice=dice)


def volunteer(writer: Writer, *, project_id: int, character_id: int, rolls: int = 1) -> Entry:
    """Agree to this many team rolls from now on; 0 withdraws. Changing the number keeps their place in line."""
    project, character = find_project(writer.viewer, project_id), own_character(writer.viewer, character_id)
    _require_teamwork(project)
    require_within("rolls", rolls, 0, MOST_VOLUNTEERED)
    if rolls and project.every:
        raise runs_itself()
    row = researcher_row(writer.viewer, project, character)
    if not rolls:
        writer.set(row, "place_in_line", 0)
    elif not row.rolls_offered:
        last = max((each.place_in_line for each in writer.rows.under(project, Researcher)), default=0)
        writer.set(row, "place_in_line", last + 1)
    writer.set(row, "volunteered", rolls)
    writer.set(row, "agreed_cost", eligibility_of(writer.viewer, project, character).cost)
    writer.set(row, "agreed_fee", project.fee)
    return writer.log(Volunteered(rolls), project=project, character=character)


def withdraw_everywhere(writer: Writer, character: Character) -> None:
    """Withdraw a character who is left with no player, so that nobody else's tap spends their time and money."""
    offers = Researcher.objects.filter(character=character, volunteered__gt=0).order_by("pk")
    for project in writer.rows.some(Project, offers.values_list("project", flat=True)):
        row = researcher_row(writer.viewer, project, character)
        writer.set(row, "place_in_line", 0)
        writer.set(row, "volunteered", 0)
        writer.log(Volunteered(0), project=project, character=character)


def team_roll(
    writer: Writer,
    *,
    project_id: int,
    character_ids: Sequence[int] | None = None,
    faces: Sequence[int] | None = None,
    lineup: Sequence[int] | None = None,
    after: int | None = None,
) -> Entry:
    """Make one roll for a team: the characters that a GM names, or else the volunteers who are able.

    `lineup` is the volunteers whose `faces` these are, in order. `after` is the last entry that the caller has seen:
    if the team has rolled since, that roll is the answer.
    """
    viewer = writer.viewer
    project = find_project(viewer, project_id)
    if character_ids and not viewer.is_gm:
        raise PermissionDenied("Only a GM can name a team. Volunteer instead.")
    writer.allow_faces(faces)
    _require_teamwork(project)
    if after is not None and (rolled := team_roll_after(viewer, project, after)):
        return rolled
    if not may_start_team_roll(viewer, project):
        raise PermissionDenied("A volunteer or a GM starts a team roll. Volunteer first.")
    team = named_characters(viewer, character_ids or (), "characters") or able_volunteers(viewer, project)
    if refusal := team_refusal(viewer, project, team, named=bool(character_ids)):
        raise refusal
    if faces and lineup is not None and not character_ids:
        if sorted(lineup) != sorted(each.pk for each in team):
            raise Refused("changed", "The team has changed since you looked. See whose dice it takes now.")
        team.sort(key=lambda each: lineup.index(each.pk))

    mates = teammates(viewer, project, team)
    terms = state_of(viewer, project).terms
    with writer.rolling(faces) as dice:
        outcome = teams.team_roll(terms, project.insight, mates, dice)
    hit, miss, _ = teams.team_steps(terms, project.insight, mates)
    for character, passed in zip(team, outcome.facts["passed"], strict=True):
        spend_attempt(writer, project, character)
        row = researcher_row(viewer, project, character)
        if passed:
            writer.set(row, "help", 0)
        if not character_ids:
            writer.add(row, "volunteered", -1)
    facts = msgspec.convert(outcome.facts, TeamFacts)
    with rewarding(writer, project):
        data = TeamRolled(*apply_outcome(writer, project, outcome, (hit.chance, miss.chance)), facts)
        return writer.log(data, project=project, cast={"teammate": team}, dice=dice)


AFTER_LOSING_A_PLAYER.append(withdraw_everywhere)
