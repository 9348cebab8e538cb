"""Where each character stands with a project, and what they can do on it now."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, TypedDict

from django.db.models import Subquery
from django.db.models.functions import Coalesce

from campaigns.models import Character, Entry
from campaigns.models.work import Target
from campaigns.queries.characters import roll_refusal, sheet_of
from campaigns.queries.kinds import KINDS
from campaigns.queries.viewer import PageOnly, Viewer
from campaigns.rules.refusals import Refused
from research.models import Project, Researcher
from research.queries.state import is_invited, participants, state_of
from research.rules import attempts, limits
from research.rules.approaches import terms_by, used_up
from research.rules.method import Position
from research.rules.terms import ApproachTerms, Terms

# The fields of `Terms` that bear on a roll's chances, besides a table's rows and approaches.
ODDS_SETTINGS = (
    *("method", "skills", "die", "bonus", "dc", "learning_dc", "margin", "double_margin", "difficulty"),
    *("roll", "adds_mod", "against_dc", "naturals", "pool", "roll_under", "counts_total"),
)


class ResearcherInfo(TypedDict):
    character: int
    attempts_used: int
    attempts_left: Annotated[int | None, "Null without a limit."]
    extra_attempts: int
    cost: int
    help: int
    name: PageOnly[str]


def _rows_by_character(viewer: Viewer, project: Project) -> dict[int, Researcher]:
    return {row.character_id: row for row in viewer.rows.under(project, Researcher)}


def saved_researcher(viewer: Viewer, project: Project, character: Character) -> Researcher | None:
    return viewer.shared(_rows_by_character, project).get(character.pk)


def researcher_row(viewer: Viewer, project: Project, character: Character) -> Researcher:
    """A character's figures on a project. Where they have none, it is an unsaved row of zeros."""
    return saved_researcher(viewer, project, character) or Researcher(project_id=project.pk, character_id=character.pk)


def has_rolls(viewer: Viewer, project: Project) -> bool:
    return any(row.attempts_used for row in viewer.rows.under(project, Researcher))


def _count_since_advance(viewer: Viewer, *project_ids: int) -> Counter[tuple[int, int]]:
    """Count attempts since the last advance from the log, so that an undo needs no bookkeeping of its own."""
    standing = Entry.objects.filter(campaign_id=viewer.campaign.pk, voided_by=None)
    last_advance = standing.filter(kind="advance").order_by("-pk").values("pk")[:1]
    kinds = [name for name, kind in KINDS.items() if kind.is_roll]
    rolls = standing.filter(project_id__in=project_ids, kind__in=kinds, pk__gt=Coalesce(Subquery(last_advance), 0))
    parts = rolls.values_list("project_id", "parts__character", "parts__role")
    return Counter((project, character) for project, character, role in parts if role != "helped")


def attempts_since_advance(viewer: Viewer) -> Counter[tuple[int, int]]:
    """The attempts made since the clock last moved, by project and character, for the projects that have a pace."""
    if "pace" not in viewer.rows.tallies:
        paced = [project.pk for project in viewer.rows.all(Project) if project.pace]
        viewer.rows.tallies["pace"] = _count_since_advance(viewer, *paced)
    return viewer.rows.tallies["pace"]


def recent_attempts(viewer: Viewer, project: Project, character: Character) -> int:
    """A character's attempts since the clock last moved, even on a project that has no pace yet."""
    counts = attempts_since_advance(viewer) if project.pace else viewer.cached(_count_since_advance, project.pk)
    return counts[project.pk, character.pk]


def _eligibility(viewer: Viewer, project: Project, character: Character) -> attempts.Eligibility:
    terms, sheet = state_of(viewer, project).terms, sheet_of(viewer, character)
    row = saved_researcher(viewer, project, character)
    used, extra = (row.attempts_used, row.extra_attempts) if row else (0, 0)
    recent = attempts_since_advance(viewer)[project.pk, character.pk] if project.pace else 0
    return attempts.Eligibility(
        name=character.name,
        mod=limits.mod(terms, sheet),
        cost=0 if character.npc or project.every else limits.cost(terms, sheet),
        invited=is_invited(viewer, project, character),
        skilled=not limits.below_minimum(terms, sheet),
        attempts_left=limits.attempts_left(terms, sheet, used=used, extra=extra),
        pace_left=max(project.pace - recent, 0) if project.pace and not project.every else None,
        study_helps=limits.grows_with_study(terms),
    )


def eligibility_of(viewer: Viewer, project: Project, character: Character) -> attempts.Eligibility:
    return viewer.shared(_eligibility, project, character)


def position_of(viewer: Viewer, project: Project, character: Character) -> Position:
    row = saved_researcher(viewer, project, character)
    mod = eligibility_of(viewer, project, character).mod
    return Position(project.insight, mod, frozenset(project.crossed), row.help if row else 0)


def next_roll(
    viewer: Viewer, project: Project, character: Character, approach: ApproachTerms | None
) -> tuple[Terms, Position]:
    """The terms of a character's next attempt by this approach, and what it starts from."""
    sheet = sheet_of(viewer, character)
    terms = terms_by(state_of(viewer, project).terms, approach, sheet)
    return terms, replace(position_of(viewer, project, character), mod=limits.mod(terms, sheet))


def project_refusal(
    viewer: Viewer, project: Project, characters: Sequence[Character], also: Refused | None
) -> Refused | None:
    """The first reason from the project's own rules, apart from the refusals that every roll shares."""
    closed = attempts.not_open(state_of(viewer, project).status, archived=project.archived)
    hands_off = attempts.runs_itself() if project.every and not viewer.is_gm else None
    unfit = (eligibility_of(viewer, project, character).refusal() for character in characters)
    return attempts.first([closed, hands_off, also, *unfit])


def work_refusal(
    viewer: Viewer, project: Project, characters: Sequence[Character], also: Refused | None = None
) -> Refused | None:
    """The first reason why any of these characters may not roll on the project."""
    own = project_refusal(viewer, project, characters, also)
    costs = [(character, eligibility_of(viewer, project, character).cost) for character in characters]
    return roll_refusal(viewer, costs, own, Target(project_id=project.pk))


def lone_roll_refusal(viewer: Viewer, project: Project, approach: ApproachTerms | None) -> Refused | None:
    """Why nobody may roll alone by this approach."""
    terms = state_of(viewer, project).terms
    return attempts.team_only() if terms.team_only else used_up(terms, approach)


def solo_refusal(
    viewer: Viewer, project: Project, character: Character, approach: ApproachTerms | None = None
) -> Refused | None:
    return work_refusal(viewer, project, [character], lone_roll_refusal(viewer, project, approach))


def may_be_helped(viewer: Viewer, project: Project, character: Character) -> bool:
    """Whether a character can use help. It keeps until they roll, so lack of time or the pace does not matter.

    Nor does a reason that would reveal an NPC's skill.
    """
    eligibility = eligibility_of(viewer, project, character)
    refusal = eligibility.refusal() if viewer.sees_sheet(character) else None
    return character.state == "active" and eligibility.invited and (refusal is None or refusal.code == "too_soon")


def expected_workers(viewer: Viewer, only: Sequence[int]) -> list[Character]:
    """The active characters who are expected to do some work: its participants, or else the party."""
    active = (character for character in viewer.rows.all(Character) if character.state == "active")
    return [character for character in active if (character.pk in only if only else not character.npc)]


def researchers(viewer: Viewer, project: Project) -> list[Character]:
    return expected_workers(viewer, participants(viewer, project))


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
    if project.limit == "none" or project.template or state_of(viewer, project).status == "complete":
        return False
    eligibilities = (eligibility_of(viewer, project, character) for character in researchers(viewer, project))
    left = (eligibility.attempts_left for eligibility in eligibilities if eligibility.skilled)
    return next(left, None) == 0 and not any(left)


def researcher_info(viewer: Viewer, project: Project, character: Character) -> ResearcherInfo:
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


def attempt_price(viewer: Viewer, project: Project) -> object:
    """The project's price, and each approach's name and fee."""
    fees = [(each.name, each.fee) for each in state_of(viewer, project).terms.approaches]
    price = project.cost, project.par_skill, project.fee
    return (price, fees) if fees else price


def _odds_settings(viewer: Viewer, project: Project) -> object:
    """The settings behind the chances that a button shows. None is secret, and no roll moves them."""
    if project.hide_numbers:
        return None
    terms = state_of(viewer, project).terms
    rows = [(row["from"], row["steps"]) for row in terms.outcomes] if project.rules.has_rows else []
    return [getattr(terms, name) for name in ODDS_SETTINGS], rows, [(way.checks, way.bonus) for way in terms.approaches]


def roll_terms(viewer: Viewer, project: Project) -> object:
    """All that someone agrees to by rolling on a project: its price, and the settings behind the chances shown."""
    return attempt_price(viewer, project), viewer.shared(_odds_settings, project)
