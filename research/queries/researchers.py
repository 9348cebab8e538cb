"""Where each character stands with a project, and what they can do on it now."""

from collections import Counter
from collections.abc import Sequence

from django.db.models import Subquery
from django.db.models.functions import Coalesce

from campaigns.models import Character
from campaigns.queries import log
from campaigns.queries.characters import roll_refusal, sheet_of, terms_in_words
from campaigns.queries.viewer import View, Viewer, refusal_view
from campaigns.rules.refusals import Refused
from research.models import Project, Researcher
from research.queries.state import known_projects, progress_in_words, sees_numbers, state_of
from research.rules import attempts, limits
from research.rules.method import Position
from research.rules.teams import SMALLEST_TEAM, Teammate, team_steps

ROLL_KINDS = ("attempt", "help", "team_roll")


def _rows_by_character(viewer: Viewer, project: Project) -> dict[int, Researcher]:
    return {row.character_id: row for row in viewer.rows.under(project, Researcher)}


def saved_researcher(viewer: Viewer, project: Project, character: Character) -> Researcher | None:
    return viewer.cached(_rows_by_character, project).get(character.pk)


def researcher_row(viewer: Viewer, project: Project, character: Character) -> Researcher:
    """A character's figures on a project. Where they have none, it is an unsaved row of zeros."""
    return saved_researcher(viewer, project, character) or Researcher(project_id=project.pk, character_id=character.pk)


def has_rolls(viewer: Viewer, project: Project) -> bool:
    return any(row.attempts_used for row in viewer.rows.under(project, Researcher))


def _attempts_since_advance(viewer: Viewer) -> Counter[tuple[int, int]]:
    """Counted from the log, so that voiding a roll or an advance needs no bookkeeping of its own."""
    last_advance = log.not_voided(viewer).filter(kind="advance").order_by("-pk").values("pk")[:1]
    paced = [project.pk for project in viewer.rows.all(Project) if project.pace]
    rolls = log.not_voided(viewer).filter(
        project_id__in=paced, kind__in=ROLL_KINDS, pk__gt=Coalesce(Subquery(last_advance), 0)
    )
    return Counter(
        (project, character)
        for project, kind, cast in rolls.values_list("project_id", "kind", "cast")
        # The one who is helped is in the cast, and makes no attempt.
        for character in (cast[:1] if kind == "help" else cast)
    )


def _eligibility(viewer: Viewer, project: Project, character: Character) -> attempts.Eligibility:
    terms, sheet = state_of(viewer, project).terms, sheet_of(viewer, character)
    row = saved_researcher(viewer, project, character)
    used, extra = (row.attempts_used, row.extra_attempts) if row else (0, 0)
    recent = viewer.cached(_attempts_since_advance)[project.pk, character.pk] if project.pace else 0
    return attempts.Eligibility(
        name=character.name,
        mod=limits.mod(terms, sheet),
        cost=0 if character.npc else limits.cost(terms, sheet),
        invited=not project.participants or character.pk in project.participants,
        skilled=not limits.below_minimum(terms, sheet),
        attempts_left=limits.attempts_left(terms, sheet, used=used, extra=extra),
        pace_left=max(project.pace - recent, 0) if project.pace else None,
        study_helps=limits.grows_with_study(terms),
    )


def eligibility_of(viewer: Viewer, project: Project, character: Character) -> attempts.Eligibility:
    return viewer.cached(_eligibility, project, character)


def position_of(viewer: Viewer, project: Project, character: Character) -> Position:
    row = saved_researcher(viewer, project, character)
    mod = eligibility_of(viewer, project, character).mod
    return Position(project.insight, mod, frozenset(project.crossed), row.help if row else 0)


def teammates(viewer: Viewer, project: Project, team: Sequence[Character]) -> list[Teammate]:
    positions = (position_of(viewer, project, character) for character in team)
    return [Teammate(position.mod, position.help) for position in positions]


def work_refusal(
    viewer: Viewer, project: Project, characters: Sequence[Character], also: Refused | None = None
) -> Refused | None:
    """The first reason why any of these characters may not roll on the project."""
    eligibilities = [eligibility_of(viewer, project, character) for character in characters]
    closed = attempts.not_open(state_of(viewer, project).status)
    own = attempts.first([closed, also, *(eligibility.refusal() for eligibility in eligibilities)])
    costs = [(character, eligibility.cost) for character, eligibility in zip(characters, eligibilities, strict=True)]
    return roll_refusal(viewer, costs, own)


def solo_refusal(viewer: Viewer, project: Project, character: Character) -> Refused | None:
    team_only = state_of(viewer, project).terms.team_only
    return work_refusal(viewer, project, [character], attempts.team_only() if team_only else None)


def team_refusal(viewer: Viewer, project: Project, team: Sequence[Character]) -> Refused | None:
    return work_refusal(viewer, project, team, attempts.team_too_small() if len(team) < SMALLEST_TEAM else None)


def volunteers(viewer: Viewer, project: Project) -> list[Character]:
    """In the order in which they volunteered."""
    rows = [row for row in viewer.rows.under(project, Researcher) if row.rolls_offered]
    return viewer.rows.some(Character, [row.character_id for row in sorted(rows, key=lambda row: row.place_in_line)])


def able_volunteers(viewer: Viewer, project: Project) -> list[Character]:
    return [each for each in volunteers(viewer, project) if not work_refusal(viewer, project, [each])]


def may_start_team_roll(viewer: Viewer, project: Project) -> bool:
    return viewer.is_gm or any(map(viewer.owns, volunteers(viewer, project)))


def researchers(viewer: Viewer, project: Project) -> list[Character]:
    """The active characters who are expected to do the work: its participants, or else the party."""
    return [
        character
        for character in viewer.rows.all(Character)
        if character.state == "active"
        and (character.pk in project.participants if project.participants else not character.npc)
    ]


def out_of_attempts(viewer: Viewer, project: Project) -> list[Character]:
    """The active characters who have worked on it and have no attempts left."""
    if project.limit == "none":
        return []
    tried = viewer.rows.some(
        Character, [row.character_id for row in viewer.rows.under(project, Researcher) if row.attempts_used]
    )
    return [
        each for each in tried if each.state == "active" and eligibility_of(viewer, project, each).attempts_left == 0
    ]


def is_exhausted(viewer: Viewer, project: Project) -> bool:
    """Whether everyone who could work on it has run out of attempts."""
    if project.limit == "none" or state_of(viewer, project).status == "complete":
        return False
    eligibilities = (eligibility_of(viewer, project, character) for character in researchers(viewer, project))
    left = (eligibility.attempts_left for eligibility in eligibilities if eligibility.skilled)
    return next(left, None) == 0 and not any(left)


def researcher_view(viewer: Viewer, project: Project, character: Character) -> View:
    row, eligibility = saved_researcher(viewer, project, character), eligibility_of(viewer, project, character)
    return {
        "character": character.pk,
        "name": character.name,
        "attempts_used": row.attempts_used if row else 0,
        "attempts_left": eligibility.attempts_left,
        "extra_attempts": row.extra_attempts if row else 0,
        "cost": eligibility.cost,
        "help": row.help if row else 0,
    }


def volunteer_views(viewer: Viewer, project: Project) -> list[View]:
    return [volunteer_view(viewer, project, character) for character in volunteers(viewer, project)]


def volunteer_view(viewer: Viewer, project: Project, character: Character) -> View:
    rolls = researcher_row(viewer, project, character).rolls_offered
    return {"id": character.pk, "character": character.pk, "name": character.name, "rolls": rolls}


def team_view(viewer: Viewer, project: Project) -> View:
    """The next team roll by the volunteers."""
    able = able_volunteers(viewer, project)
    refusal = team_refusal(viewer, project, able)
    reason = refusal and refusal.detail
    if not reason and not may_start_team_roll(viewer, project):
        reason = "A volunteer or the GM starts the roll."
    sitting_out = {character.pk for character in volunteers(viewer, project)} - {character.pk for character in able}
    members = [{**each, "sits_out": each["character"] in sitting_out} for each in volunteer_views(viewer, project)]
    view: View = {"volunteers": members, "why_not": reason}
    if not refusal and sees_numbers(viewer, project) and all(map(viewer.sees_sheet, able)):
        steps = team_steps(state_of(viewer, project).terms, project.insight, teammates(viewer, project, able))
        view["chance"] = sum(step.chance for step in steps if step.successes)
        view["insight_chance"] = sum(step.chance for step in steps if step.insight)
    return view


def research_option(viewer: Viewer, project: Project, character: Character) -> View:
    """An attempt, as the character's player sees it before rolling."""
    state, eligibility = state_of(viewer, project), eligibility_of(viewer, project, character)
    refusal = solo_refusal(viewer, project, character)
    row = saved_researcher(viewer, project, character)
    left = eligibility.attempts_left if viewer.sees_sheet(character) else None
    more = (
        None if left is None else f"{left} attempt{'' if left == 1 else 's'} left",
        f"holds +{row.help} help" if row and row.help else None,
        f"team rolls offered: {row.rolls_offered}" if row and row.rolls_offered else None,
    )
    option = {
        "kind": "research",
        "key": f"project-{project.pk}-{character.pk}",
        "project": project.pk,
        "title": project.title,
        "character": character.pk,
        "character_name": character.name,
        "progress_words": progress_in_words(viewer, project),
        "terms": terms_in_words(viewer, eligibility.cost, project.fee, *more),
        "teamwork": project.rules.teamwork,
        "team_only": state.terms.team_only,
        "cost": eligibility.cost,
        "fee": project.fee,
        "refusal": refusal_view(refusal),
    }
    if viewer.sees_sheet(character):
        option["attempts_left"] = eligibility.attempts_left
        if sees_numbers(viewer, project) and not state.terms.team_only:
            chances = project.rules.chances(state.terms, position_of(viewer, project, character))
            option["chance"], option["insight_chance"] = chances
    return option


def research_options(viewer: Viewer, character: Character) -> list[View]:
    """The projects under way that this character has a part in."""
    return [
        research_option(viewer, project, character)
        for project in known_projects(viewer)
        if state_of(viewer, project).status in ("open", "blocked")
        and eligibility_of(viewer, project, character).invited
    ]
