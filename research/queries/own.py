"""Projects of one's own: what a character may start, and what they have started."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypedDict

from campaigns.models import Character
from campaigns.models.work import Target
from campaigns.queries.characters import roll_refusal
from campaigns.queries.log import not_voided
from campaigns.queries.viewer import Viewer
from campaigns.rules.refusals import Refused
from campaigns.rules.time import every_in_words, span
from research.models import Project
from research.queries.projects import ProjectCard
from research.queries.researchers import eligibility_of
from research.queries.state import is_complete, is_invited, known_projects, sees_goal, state_of
from research.rules.attempts import not_open

MOST_UNFINISHED = 20


class Startable(TypedDict):
    id: int
    title: str
    terms: str
    why_not: str


def steps_saved(template: Project, character: Character) -> int:
    return max(character.intelligence, 0) * template.less_intelligence


def own_goal(template: Project, character: Character) -> int:
    return max(template.goal - steps_saved(template, character), 1)


def unfinished(viewer: Viewer, character: Character) -> list[Project]:
    own = (each for each in viewer.rows.all(Project) if each.started_by_id == character.pk)
    return [each for each in own if not each.archived and not is_complete(viewer, each)]


def start_refusal(viewer: Viewer, template: Project, character: Character) -> Refused | None:
    refusal = not_open(state_of(viewer, template).status_of_copy, archived=template.archived)
    if not refusal and (refusal := eligibility_of(viewer, template, character).refusal()):
        refusal = refusal if refusal.code in ("not_participant", "below_minimum") else None
    return roll_refusal(viewer, [(character, 0)], refusal, Target())


def terms_in_words(viewer: Viewer, template: Project, character: Character) -> str:
    cost, unit = eligibility_of(viewer, template, character).cost, viewer.campaign.time_unit
    if template.every:
        goes = f"It goes on by itself {every_in_words(template.every, unit)}"
        sure = sees_goal(viewer, template) and not template.rules.rolls_dice
        in_all = f"{span(template.every * own_goal(template, character), unit)} in all. " if sure else ""
        return in_all + goes + (f", at {template.fee} a time" if template.fee else "")
    each = f"{span(cost, unit)}{f' and {template.fee}' if template.fee else ''}"
    if template.rules.rolls_dice or not sees_goal(viewer, template):
        return f"Each attempt takes {each}"
    return f"{span(cost * own_goal(template, character), unit)} in all, at {each} a time"


def start_info(viewer: Viewer, template: Project, character: Character) -> Startable:
    refusal = start_refusal(viewer, template, character)
    terms = terms_in_words(viewer, template, character)
    return {"id": template.pk, "title": template.title, "terms": terms, "why_not": refusal.cause if refusal else ""}


def startable(viewer: Viewer, character: Character) -> list[Startable]:
    templates = (each for each in known_projects(viewer) if each.template and not (each.archived or each.draft))
    return [start_info(viewer, each, character) for each in templates if is_invited(viewer, each, character)]


def copies_of(viewer: Viewer, template: Project) -> list[Project]:
    return [each for each in known_projects(viewer) if each.started_from_id == template.pk]


def was_given_up(viewer: Viewer, project: Project) -> bool:
    shelved = project.archived and project.started_by_id is not None
    return shelved and not_voided(viewer).filter(project=project, kind="give_up").exists()


def may_give_up(viewer: Viewer, project: Project) -> bool:
    starter = viewer.rows.get(Character, project.started_by_id or 0)
    return starter is not None and viewer.may_act_for(starter)


def is_shared(card: ProjectCard) -> bool:
    """Whether a project is the whole party's: neither a template nor one character's own."""
    return not card["template"] and not card["started_by"]


def by_character(cards: Iterable[ProjectCard]) -> list[tuple[str, list[ProjectCard]]]:
    """Group the characters' own projects among these cards under their characters' names."""
    groups = defaultdict(list)
    for card in cards:
        if card["started_by"]:
            groups[card["starter"], card["started_by"]].append(card)
    return [(name, groups[name, pk]) for name, pk in sorted(groups, key=lambda key: key[0].casefold())]
