"""An attempt at a project, as the character's player sees it before rolling."""

from collections.abc import Iterator
from functools import partial

from campaigns.models import Character
from campaigns.models.work import Target
from campaigns.queries.characters import sheet_of, work_row
from campaigns.queries.options import ApproachOption, Button, Lead, Option, keep_url, link, roll_option
from campaigns.queries.pictures import picture_info
from campaigns.queries.sketches import track
from campaigns.queries.viewer import Viewer, campaign_url
from campaigns.queries.work import task_for, task_of
from campaigns.rules.time import span
from campaigns.rules.words import and_list, count, percent, plural
from research.models import Project, Researcher
from research.queries.approaches import fee_by
from research.queries.researchers import (
    eligibility_of,
    lone_roll_refusal,
    next_roll,
    position_of,
    project_refusal,
    researcher_row,
    roll_terms,
    saved_researcher,
    solo_refusal,
)
from research.queries.state import (
    is_for_one,
    knows_project,
    participants,
    progress_in_words,
    sees_goal,
    sees_numbers,
    state_of,
    status_of,
)
from research.queries.teams import able_volunteers, is_asked_again, team_chances, team_refusal, why_unskilled
from research.rules.method import Method, Position
from research.rules.terms import ApproachTerms, Terms

INSIGHT_FIRST = "This cannot succeed yet. That is normal: rolling builds insight, which raises everyone's chances."


def _mean_steps(method: Method, terms: Terms, at: Position) -> str:
    return f"{sum(step.chance * step.successes for step in method.steps(terms, at)):.1f}".removesuffix(".0")


def _bonus_buys_more_steps(terms: Terms) -> bool:
    """Whether a bonus can be worth more than the chance of progress shows, which may be 100% without it."""
    gains = {row["steps"] for row in terms.outcomes if row["steps"] > 0}
    return not terms.counts_total and len(gains) > 1 and len({each.bonus for each in terms.approaches}) > 1


def _is_sure_to_gain_but_varies(method: Method, terms: Terms, at: Position) -> bool:
    gains = {step.successes for step in method.steps(terms, at) if step.chance > 1e-12}
    return len(gains) > 1 and min(gains) > 0


def _steps_named(mean: str, terms: Terms) -> str:
    return terms.step_name if mean == "1" else plural(terms.step_name)


def _step_odds(method: Method, terms: Terms, at: Position) -> list[tuple[str, str]]:
    steps = method.steps(terms, at)
    if terms.counts_total:
        return [(_mean_steps(method, terms, at), "on average")]
    if _is_sure_to_gain_but_varies(method, terms, at):
        mean = _mean_steps(method, terms, at)
        return [(f"about {mean}", f"{_steps_named(mean, terms)} a roll")]
    gain, setback = (sum(step.chance for step in steps if step.successes * sign > 0) for sign in (1, -1))
    chances = ((gain, "chance of progress"), (setback, "risk of a setback"))
    return [(percent(min(chance, 1.0)), what) for chance, what in chances if chance > 1e-12]


def _own_scores(viewer: Viewer, character: Character, approach: ApproachTerms) -> str:
    """An approach's skills, with the character's scores. Their name keeps a score from being read as a DC."""
    skills, sheet = [check.skill for check in approach.checks], sheet_of(viewer, character)
    if not viewer.sees_sheet(character):
        return and_list(skills, "or")
    if not any(skill in sheet.scores for skill in skills):
        return f"{character.name} has no {and_list(skills, 'or')}"
    scores = [f"{skill} {str(sheet.score(skill)).replace('-', '−')}" for skill in skills]
    return f"{character.name}'s {and_list(scores, 'or')}"


def _approach_option(
    viewer: Viewer, project: Project, character: Character, approach: ApproachTerms, option: Option, *, may_keep: bool
) -> ApproachOption:
    """One approach, from the option that the project would have without any."""
    work, target, fee = work_row(viewer, character), Target(project_id=project.pk), fee_by(project, approach)
    is_work = option["is_work"] and work.approach_id == approach.id
    may_keep = may_keep and not (is_work or approach.used_up)
    fields = {**option["action"]["fields"], "approach": approach.name}
    action: Button = {"label": approach.name, "url": option["action"]["url"], "fields": fields}
    info: ApproachOption = {
        "name": approach.name,
        "fee": fee,
        "used_up": approach.used_up,
        "terms": ["used up"] if approach.used_up else [fee] * bool(fee),
        "action": None if approach.used_up or option["refusal"] else action,
        "keep": link("Keep at it", keep_url(viewer, character, target, approach.name)) if may_keep else None,
        "is_work": is_work,
    }
    if approach.used_up:
        return info
    if approach.bonus:
        info["terms"].append(f"{approach.bonus:+} to the roll".replace("-", "−"))
    if approach.checks:
        info["terms"].append(_own_scores(viewer, character, approach))
    # Which check is the character's best would tell of the DCs, or of a sheet that the viewer may not see.
    if viewer.sees_sheet(character) and sees_numbers(viewer, project):
        terms, at = next_roll(viewer, project, character, approach)
        info["chance"] = project.rules.chances(terms, at)[0]
        info["terms"] += [
            *(f"uses {skill}" for skill in terms.skills if len(approach.checks) > 1),
            *map(" ".join, _step_odds(project.rules, terms, at)),
        ]
        has_mean = _is_sure_to_gain_but_varies(project.rules, terms, at)
        if not has_mean and _bonus_buys_more_steps(state_of(viewer, project).terms):
            mean = _mean_steps(project.rules, terms, at)
            info["terms"].append(f"{mean} {_steps_named(mean, terms)} on average")
        info["terms"] += [] if approach.room is None else [f"{count(approach.room, terms.step_name)} left"]
    return info


def _add_approaches(viewer: Viewer, project: Project, character: Character, option: Option, *, may_keep: bool) -> None:
    """Put a button for each approach in the place of the option's own."""
    approaches = state_of(viewer, project).terms.approaches
    option["approaches"] = [
        _approach_option(viewer, project, character, each, option, may_keep=may_keep) for each in approaches
    ]
    option["action"], option["keep"] = link("Roll…", option["action"]["url"], character=character.pk), None


def _add_odds(option: Option, method: Method, terms: Terms, at: Position) -> None:
    option["chance"], insight = method.chances(terms, at)
    if method.has_insight:
        option["insight_chance"] = insight
        option["odds"] = [(percent(option["chance"]), "chance of success"), (percent(insight), "chance of insight")]
    elif method.rolls_dice:
        option["odds"] = _step_odds(method, terms, at)


def _add_team(viewer: Viewer, project: Project, character: Character, option: Option) -> None:
    """Lead with volunteering, unless the character has an offer standing or knows too little."""
    volunteer = link("Volunteer", campaign_url(viewer, "volunteer", project.pk), character=character.pk)
    roll: Button = {"label": "Team roll…", "url": f"{option['page']}#team", "leaves": True}
    option["action"], option["more"] = volunteer, [roll]
    option["odds"], option["keep"], option["short"] = [("", "Team rolls only")], None, ""
    option["hopeless"] = why_unskilled(viewer, project, character)
    has_offered = researcher_row(viewer, project, character).rolls_offered
    if option["hopeless"] or (has_offered and not is_asked_again(viewer, project, character)):
        option["action"] = {**roll, "label": "See the team"}
        label = "Withdraw…" if option["hopeless"] else "Volunteer or withdraw"
        option["more"] = [{**volunteer, "label": label}] if has_offered else []
    team = able_volunteers(viewer, project)
    if character in team and not team_refusal(viewer, project, team):
        option["action"] = roll
        if chances := team_chances(viewer, project, team):
            option["odds"] = [
                (percent(chances[0]), "chance of success as a team"),
                (percent(chances[1]), "chance of insight"),
            ]


def _may_keep_at(viewer: Viewer, project: Project, character: Character, option: Option) -> bool:
    """Whether the project could be taken up as standing work, by one approach or another."""
    if option["is_work"] or (option["keep"] and option["refusal"]):
        return not task_for(viewer, character, Target(project_id=project.pk)).hopeless()
    return bool(option["keep"])


def _obstacle(viewer: Viewer, project: Project, character: Character) -> str:
    """What the project itself has against a roll. Team rolls only are no obstacle, since they can volunteer."""
    own = viewer.worded(project_refusal(viewer, project, [character], lone_roll_refusal(viewer, project, None)))
    return own.detail if own and own.code != "team_only" else ""


def research_option(viewer: Viewer, project: Project, character: Character) -> Option:
    terms, eligibility = state_of(viewer, project).terms, eligibility_of(viewer, project, character)
    option = roll_option(
        viewer,
        character,
        "research",
        key=f"project-{project.pk}",
        title=project.title,
        page=campaign_url(viewer, "project", project.pk),
        cost=eligibility.cost,
        fee="" if terms.approaches else project.fee,
        refusal=solo_refusal(viewer, project, character),
        action={
            "label": project.wording.verb,
            "url": campaign_url(viewer, "attempt", project.pk),
        },
        agreed=roll_terms(viewer, project),
        target=Target(project_id=project.pk),
    )
    option["action"]["fields"]["quoted"] = eligibility.cost
    option["picture"] = picture_info(viewer, project)
    option.update({"project": project.pk, "mark": project.mark_name, "status": progress_in_words(viewer, project)})
    if sees_goal(viewer, project):
        progress = state_of(viewer, project).progress
        option["track"] = track(progress, progress, project.goal, as_clock=project.wording.is_clock)
    if project.deadline is not None and (due := project.deadline - viewer.campaign.today) >= 0:
        option["due"] = f"due in {span(due, viewer.campaign.time_unit)}" if due else "due now"
        option["terms"].append(option["due"])
    row = saved_researcher(viewer, project, character)
    if viewer.sees_sheet(character):
        left = option["attempts_left"] = eligibility.attempts_left
        option["terms"] += [] if left is None else [f"{count(left, 'attempt')} left"]
        if sees_numbers(viewer, project) and not terms.team_only and not terms.approaches:
            _add_odds(option, project.rules, terms, at := position_of(viewer, project, character))
            if not option["chance"] and not project.rules.may_gain(terms, at):
                needs = f"more {' or '.join(terms.skills)}" if terms.skills else "better odds"
                option["hopeless"] = f"A roll could gain nothing: {character.name} needs {needs} first."
            elif not option["chance"] and project.rules.has_insight and not (row and row.attempts_used):
                option["hint"] = INSIGHT_FIRST
    if row:
        option["terms"] += [f"holds +{row.help} help"] if row.help else []
        if is_asked_again(viewer, project, character):
            option["terms"].append("the price has changed: volunteer again for team rolls")
        elif row.rolls_offered:
            option["terms"].append(f"team rolls offered: {row.rolls_offered}")
    if option["refusal"] and option["refusal"]["code"] in ("table_closed", "away"):
        option["obstacle"] = _obstacle(viewer, project, character) or option["hopeless"]
    may_keep = _may_keep_at(viewer, project, character, option)
    option["keep"] = option["keep"] if may_keep else None
    if option["is_work"] and (work := task_of(viewer, character)):
        option["is_stuck"] = bool(work.hopeless())
    if terms.approaches:
        _add_approaches(viewer, project, character, option, may_keep=may_keep)
    elif terms.team_only:
        _add_team(viewer, project, character, option)
    elif project.rules.teamwork and not option["refusal"] and not is_for_one(viewer, project):
        option["more"].append(link("Help…", campaign_url(viewer, "help", project.pk), character=character.pk))
    return option


def _under_way(viewer: Viewer) -> list[tuple[Project, bool, list[int], set[int]]]:
    """Each project, secret or not, with whether it is blocked, its participants, and who has worked on it."""
    return [
        (
            project,
            status == "blocked",
            participants(viewer, project),
            {row.character_id for row in viewer.rows.under(project, Researcher) if row.attempts_used},
        )
        for project in viewer.rows.all(Project)
        if not project.every and (status := status_of(viewer, project)) in ("open", "blocked")
    ]


def research_leads(viewer: Viewer, character: Character) -> Iterator[Lead]:
    """The projects under way that this character has a part in."""
    at_work = work_row(viewer, character).project_id
    for project, blocked, only, workers in viewer.shared(_under_way):
        if (not only or character.pk in only) and knows_project(viewer, project):
            rank = (blocked, project.cost > character.downtime, not only and character.pk not in workers)
            yield Lead(project.title, rank, project.pk == at_work, partial(research_option, viewer, project, character))
