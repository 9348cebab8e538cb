"""An attempt at a project, as the character's player sees it before rolling."""

from campaigns.models import Character
from campaigns.models.work import Target
from campaigns.queries.options import Option, link, roll_option
from campaigns.queries.viewer import Viewer, campaign_url
from campaigns.rules.words import count, percent
from research.models import Project
from research.queries.researchers import eligibility_of, position_of, project_price, saved_researcher, solo_refusal
from research.queries.state import is_invited, known_projects, progress_in_words, sees_numbers, state_of
from research.queries.teams import is_asked_again
from research.rules.method import Method, Position
from research.rules.terms import Terms


def _add_odds(option: Option, method: Method, terms: Terms, at: Position) -> None:
    option["chance"], insight = method.chances(terms, at)
    if method.has_insight:
        option["insight_chance"] = insight
        option["odds"] = [(percent(option["chance"]), "success"), (percent(insight), "insight")]
    elif method.rolls_dice:
        setback = min(sum(step.chance for step in method.steps(terms, at) if step.successes < 0), 1.0)
        chances = ((option["chance"], "progress"), (setback, "setback"))
        option["odds"] = [(percent(chance), what) for chance, what in chances if chance > 1e-12]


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
        fee=project.fee,
        refusal=solo_refusal(viewer, project, character),
        action={
            "label": "Roll" if project.rules.rolls_dice else "Work",
            "url": campaign_url(viewer, "attempt", project.pk),
        },
        agreed=project_price(project),
        target=Target(project_id=project.pk),
    )
    option["action"]["fields"]["quoted"] = eligibility.cost
    option.update({"project": project.pk, "status": progress_in_words(viewer, project)})
    if viewer.sees_sheet(character):
        left = option["attempts_left"] = eligibility.attempts_left
        option["terms"] += [] if left is None else [f"{count(left, 'attempt')} left"]
        if sees_numbers(viewer, project) and not terms.team_only:
            _add_odds(option, project.rules, terms, position_of(viewer, project, character))
    if row := saved_researcher(viewer, project, character):
        option["terms"] += [f"holds +{row.help} help"] if row.help else []
        if is_asked_again(viewer, project, character):
            option["terms"].append("the price has changed: volunteer again for team rolls")
        elif row.rolls_offered:
            option["terms"].append(f"team rolls offered: {row.rolls_offered}")
    if terms.team_only:
        option["action"] = link("Volunteer", campaign_url(viewer, "volunteer", project.pk), character=character.pk)
        option["more"] = [{"label": "Team roll…", "url": f"{option['page']}#team", "leaves": True}]
        option["odds"], option["keep"], option["short"] = [("", "Team rolls only")], None, ""
    elif project.rules.teamwork and not option["refusal"]:
        option["more"].append(link("Help…", campaign_url(viewer, "help", project.pk), character=character.pk))
    return option


def research_options(viewer: Viewer, character: Character) -> list[Option]:
    """The projects under way that this character has a part in."""
    return [
        research_option(viewer, project, character)
        for project in known_projects(viewer)
        if state_of(viewer, project).status in ("open", "blocked") and is_invited(viewer, project, character)
    ]
