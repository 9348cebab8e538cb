"""The odds of settings that the GM has not saved yet."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any

from django.core.exceptions import ValidationError

from campaigns.models.fields import as_validation_error
from campaigns.queries.characters import named_characters
from campaigns.queries.skills import skill_called
from campaigns.queries.viewer import Viewer
from campaigns.rules.sheets import skill_key
from research.models import Project
from research.models.project import SKILL_LISTS, TERM_NAMES
from research.queries import outlooks
from research.queries.approaches import listed_approaches, stored_approaches
from research.queries.forecasts import CampaignOutlook, campaign_outlook, landmarks
from research.queries.project_settings import COLUMNS, settings_of
from research.queries.researchers import expected_workers
from research.queries.scenarios import chosen_team, scenario_of
from research.rules.approaches import matched, read_approaches
from research.rules.method import Method
from research.rules.methods import METHODS, WITH_INSIGHT
from research.rules.odds.budget import TooManyCombinations
from research.rules.odds.forecast import Start
from research.rules.odds.haste import too_quick
from research.rules.odds.proposals import Wish
from research.rules.odds.scenario import Scenario
from research.rules.rows import read_rows
from research.rules.terms import ApproachTerms, Terms

# The settings that bear on the odds, or on their wording.
SETTINGS = (
    *TERM_NAMES,
    "head_start",
    "participants",
    "pace",
    "every",
    "deadline",
    "fee",
    "template",
    "less_intelligence",
)


class DesignOdds(CampaignOutlook, outlooks.Proposals):
    methods: list[outlooks.MethodOdds]
    sample_party: Annotated[str, "Who is assumed, where there is no party yet. Otherwise empty."]
    too_quick: Annotated[outlooks.OddsWarning | None, "A warning, if one character could finish with the time in hand."]


def _as_saved(viewer: Viewer, name: str) -> str:
    skill = skill_called(viewer, name)
    return skill.name if skill else skill_key(name)


def _approaches(
    viewer: Viewer, saved: Project | None, project: Project, values: Mapping[str, Any]
) -> tuple[ApproachTerms, ...]:
    """The approaches as they would be once saved, with the steps that they have gained already."""
    if not project.rules.has_rows:
        return ()
    if saved and "approaches" not in values:
        return listed_approaches(viewer, saved)
    with as_validation_error("approaches"):
        wanted = read_approaches(values.get("approaches"))
    return tuple(
        replace(each, checks=tuple(check._replace(skill=_as_saved(viewer, check.skill)) for check in each.checks))
        for each in matched(wanted, stored_approaches(viewer, saved) if saved else ())
    )


def _scratch(viewer: Viewer, saved: Project | None, values: Mapping[str, Any]) -> tuple[Project, Terms, list[int]]:
    """The project as it would be once saved, its terms and its participants. Null takes a setting to its default."""
    given = (settings_of(viewer, saved) if saved else {}) | dict(values)
    project = Project(**{name: given[name] for name in SETTINGS if name in COLUMNS and given.get(name) is not None})
    project.clean_fields(exclude=[field.name for field in project._meta.fields if field.name not in SETTINGS])
    project.require_goal_in_range()
    project.running_since = saved.running_since if saved and not (given["draft"] or project.template) else None
    project.outcomes = read_rows(project.outcomes)
    main, secondary = (
        list(dict.fromkeys(_as_saved(viewer, skill) for skill in given.get(name) or ())) for name in SKILL_LISTS
    )
    only = named_characters(viewer, given.get("participants") or (), "participants")
    terms = replace(project.terms(main, secondary), approaches=_approaches(viewer, saved, project, values))
    return project, terms, [character.pk for character in only]


def _start(saved: Project, project: Project, listed: Sequence[int] | None, method: Method) -> Start:
    """Where the project would stand under this method. Only a card keeps a head start that is a list of numbers."""
    start = saved.start.changed(method, project.head_start, listed if project.rules.uses_card else None, saved.crossed)
    if method is project.rules and (complaint := start.complaint(method, project.die)):
        raise ValidationError(complaint)
    return Start(start.insight_in_place_of(saved.start, saved.insight, method, project.die), saved.successes)


def _too_quick(viewer: Viewer, scenario: Scenario) -> outlooks.OddsWarning | None:
    """Where there is no party yet, each of the sample party is given the campaign's starting downtime."""
    campaign = viewer.campaign
    newcomers = [each._replace(downtime=campaign.starting_downtime) for each in scenario.party]
    try:
        caution = too_quick(replace(scenario, party=newcomers) if scenario.sample else scenario, campaign.time_unit)
    except TooManyCombinations:
        return None
    return outlooks.warning(scenario, caution, campaign.time_unit) if caution else None


def design_odds(
    viewer: Viewer,
    values: Mapping[str, Any],
    *,
    saved: Project | None = None,
    ids: Sequence[int] = (),
    wish: Wish | None = None,
    planned: Sequence[outlooks.Landmark] = (),
) -> DesignOdds:
    """The odds of unsaved settings: a new project's, or changes to `saved`. `planned` adds unsaved landmarks."""
    viewer.require_gm()
    project, terms, only = _scratch(viewer, saved, values)
    team = chosen_team(viewer, project, terms, only, ids)
    before, listed = saved or Project(), values.get("crossed")
    starts = {name: _start(before, project, listed, method) for name, method in METHODS.items()}
    scenario = scenario_of(viewer, project, terms, team, starts[project.method], saved=saved)
    if not team and not only:
        scenario = scenario.with_sample_party()
    ahead = [*planned, *(landmarks(viewer, saved, project) if saved else ())]
    ahead = ahead or outlooks.waymarks(scenario, project.step_name)
    expected = [] if ids else expected_workers(viewer, only)
    return {
        **campaign_outlook(viewer, scenario, team, ahead, fee=project.fee, expected=expected),
        **outlooks.proposals(scenario, wish, viewer.campaign.time_unit),
        "methods": [
            outlooks.method_odds(scenario, replace(scenario.under(name), start=starts[name]))
            for name, method in WITH_INSIGHT.items()
            if terms.goal <= method.most_goal
        ],
        "too_quick": _too_quick(viewer, scenario),
        "sample_party": outlooks.sample_party(scenario) if scenario.sample else "",
    }
