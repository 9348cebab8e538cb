"""Projects of one's own: what a character may start, and what they have started."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple, TypedDict

from django.core.exceptions import ValidationError

from campaigns.models import Character
from campaigns.models.work import Target
from campaigns.queries.characters import roll_refusal
from campaigns.queries.dates import when
from campaigns.queries.log import not_voided
from campaigns.queries.tabs import fees_expected
from campaigns.queries.viewer import Viewer
from campaigns.rules.amounts import amount_in_words, has_dice
from campaigns.rules.refusals import Refused
from campaigns.rules.time import every_in_words, span
from campaigns.rules.words import count
from research.models import Project
from research.queries.approaches import fee_in_words
from research.queries.project_types import ProjectCard
from research.queries.researchers import eligibility_of
from research.queries.state import is_complete, is_invited, known_projects, sees_goal, state_of
from research.rules.attempts import not_open
from research.rules.sizing import HOW_LARGE, hundredths_of, price_of, share_in_words, size_of_steps, steps_for

MOST_UNFINISHED = 20


class Startable(TypedDict):
    id: int
    title: str
    terms: str
    mark: str
    why_not: str
    asks_size: bool


class Copy(NamedTuple):
    """What a character's copy of a template would be. `price` is in hundredths of the size's unit."""

    goal: int
    size: str = ""
    price: int = 0


def steps_saved(template: Project, character: Character) -> int:
    return max(character.intelligence, 0) * template.less_intelligence


def planned_copy(template: Project, character: Character, size: Decimal | None = None) -> Copy:
    """Work out a copy's goal and price. The goal is not checked here, and may be a secret."""
    sizing, saved = template.size, steps_saved(template, character)
    if not sizing:
        if size is not None:
            raise ValidationError({"size": f"“{template.title}” does not come in sizes."})
        return Copy(max(template.goal - saved, 1))
    if (hundredths := hundredths_of(size)) is None:
        raise ValidationError({"size": f"Give its size in {sizing['unit']}, as {HOW_LARGE}."})
    price = 0 if character.npc else price_of(sizing, hundredths)
    return Copy(max(steps_for(sizing, hundredths) - saved, 1), amount_in_words(hundredths, sizing["unit"]), price)


def require_within_largest_goal(viewer: Viewer, template: Project, character: Character, copy: Copy) -> None:
    """Refuse a size that is too large, to one who knows the goal. Refusals would tell anyone else `per_step`."""
    largest = template.rules.most_goal
    if copy.goal > largest and sees_goal(viewer, template):
        most = size_of_steps(template.size, largest + steps_saved(template, character))
        raise ValidationError({"size": f"That is more work than one project can hold. The most is {most}."})


def unfinished(viewer: Viewer, character: Character) -> list[Project]:
    own = (each for each in viewer.rows.all(Project) if each.started_by_id == character.pk)
    return [each for each in own if not each.archived and not is_complete(viewer, each)]


def _already_started(viewer: Viewer, template: Project, character: Character) -> Refused | None:
    for each in viewer.rows.all(Project) if template.once else ():
        if (each.started_from_id, each.started_by_id) == (template.pk, character.pk):
            if is_complete(viewer, each):
                return Refused("already_started", f"{character.name} has finished this, and it is done only once.")
            if not each.archived:
                return Refused("already_started", f"{character.name} has started this already.")
    return None


def start_refusal(viewer: Viewer, template: Project, character: Character) -> Refused | None:
    refusal = not_open(state_of(viewer, template).status_of_copy, archived=template.archived)
    if not refusal and (refusal := eligibility_of(viewer, template, character).refusal()):
        refusal = refusal if refusal.code in ("not_participant", "below_minimum") else None
    return roll_refusal(viewer, [(character, 0)], refusal or _already_started(viewer, template, character), Target())


def _work_in_words(viewer: Viewer, template: Project, character: Character, goal: int) -> str:
    cost, unit = eligibility_of(viewer, template, character).cost, viewer.campaign.time_unit
    fee = fee_in_words(viewer, template)
    if template.every:
        goes = f"It goes on by itself {every_in_words(template.every, unit)}"
        sure = sees_goal(viewer, template) and not template.rules.rolls_dice
        in_all = f"{span(template.every * goal, unit)} in all. " if sure else ""
        return in_all + goes + (f", at {fee} a time" if fee else "")
    each = f"{span(cost, unit)}{f' and {fee}' if fee else ''}"
    if template.rules.rolls_dice or not sees_goal(viewer, template):
        return f"Each attempt takes {each}"
    return f"{span(cost * goal, unit)} in all, at {each} a time"


def _deadline_in_words(viewer: Viewer, template: Project) -> str:
    """A sentence to follow another, if a copy would have a deadline to meet."""
    if template.deadline is None or (left := template.deadline - viewer.campaign.today) < 0:
        return ""
    due = f"in {span(left, viewer.campaign.time_unit)}" if left else "now"
    return f". It is due {due}, and expires after {when(viewer.campaign, template.deadline)}"


def terms_in_words(viewer: Viewer, template: Project, character: Character) -> str:
    due = _deadline_in_words(viewer, template)
    if not (sizing := template.size):
        return _work_in_words(viewer, template, character, planned_copy(template, character).goal) + due
    work = f"The work depends on its size in {sizing['unit']}"
    if sees_goal(viewer, template):
        work = f"One {template.step_name} for each {size_of_steps(sizing, 1)}"
    paid = f", and {share_in_words(sizing)} of the price is paid at the start" if sizing["share"] else ""
    return work + paid + due


def quote(viewer: Viewer, template: Project, character: Character, size: Decimal) -> str:
    """The work and the price of a copy of this size, in sentences that tell the viewer no secret."""
    copy = planned_copy(template, character, size)
    work = f"{_work_in_words(viewer, template, character, copy.goal)}{_deadline_in_words(viewer, template)}."
    if sees_goal(viewer, template):
        require_within_largest_goal(viewer, template, character, copy)
        work = f"{copy.size} takes {count(copy.goal, template.step_name)}. {work}"
        if not template.rules.rolls_dice and (fees := fees_expected([(template.fee, copy.goal)])):
            work += f" The fees come to {'about ' * has_dice(template.fee)}{fees}."
    if not copy.price:
        return f"{work} Starting is free."
    return f"{work} Starting puts {amount_in_words(copy.price, template.size['unit'])} on {character.name}'s tab."


def start_info(viewer: Viewer, template: Project, character: Character) -> Startable:
    refusal = start_refusal(viewer, template, character)
    return {
        "id": template.pk,
        "title": template.title,
        "mark": template.mark_name,
        "terms": terms_in_words(viewer, template, character),
        "why_not": refusal.cause if refusal else "",
        "asks_size": bool(template.size),
    }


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
