"""The odds of settings that the GM has not saved yet."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from msgspec import Meta

from campaigns.models import Skill
from campaigns.queries.characters import named_characters
from campaigns.queries.viewer import Viewer, pick
from campaigns.rules.sheets import skill_key
from research.models import Project
from research.models.project import TERM_NAMES
from research.queries import outlooks
from research.queries.forecasts import CampaignOutlook, campaign_outlook, chosen_team, landmarks, scenario_of
from research.rules.methods import METHODS
from research.rules.odds.forecast import Start
from research.rules.odds.proposals import Wish

# The settings that bear on the odds, or on their wording.
SETTINGS = (*TERM_NAMES, "head_start", "participants", "pace", "deadline", "step_name")


class DesignOdds(CampaignOutlook, outlooks.Proposals):
    methods: list[outlooks.MethodOdds]
    sample_party: Annotated[str, Meta(description="Who is assumed, where there is no party yet. Otherwise empty.")]


def _scratch(viewer: Viewer, saved: Project | None, values: Mapping[str, Any]) -> Project:
    """The project as it would be once saved. Null unsets a setting, or takes it back to its default."""
    settings = (pick(saved, SETTINGS) if saved else {}) | {name: values[name] for name in SETTINGS if name in values}
    project = Project(**{name: value for name, value in settings.items() if value is not None})
    project.clean_fields(exclude=[field.name for field in project._meta.fields if field.name not in SETTINGS])
    spellings = {skill.key: skill.name for skill in viewer.rows.all(Skill)}
    for name in ("skills", "secondary_skills"):
        keys = dict.fromkeys(map(skill_key, getattr(project, name)))
        setattr(project, name, [spellings.get(key, key) for key in keys])
    named_characters(viewer, project.participants, "participants")
    return project


def _start(saved: Project, project: Project, crossed: Sequence[int] | None) -> Start:
    """A new head start takes the place of the old one, and what play has added stays."""
    old = len(saved.first_crossed) or saved.head_start
    new = project.head_start
    if project.rules.uses_card:
        if crossed is not None and sorted(crossed) not in (saved.crossed, saved.first_crossed):
            new = len(set(crossed)) or new
        elif new == saved.head_start and (crossed is None or crossed):
            new = old
    return Start(max(saved.insight - old + new, 0), saved.successes)


def design_odds(
    viewer: Viewer,
    values: Mapping[str, Any],
    *,
    saved: Project | None = None,
    ids: Sequence[int] = (),
    wish: Wish | None = None,
    planned: Sequence[outlooks.Landmark] = (),
) -> DesignOdds:
    """`values` are the settings of a new project, or changes to `saved`. `planned` landmarks are unsaved too."""
    viewer.require_gm()
    project = _scratch(viewer, saved, values)
    team = chosen_team(viewer, project, ids)
    start = _start(saved or Project(), project, values.get("crossed"))
    scenario = scenario_of(viewer, project, project.terms, team, start, saved=saved)
    if not team and not project.participants:
        scenario = scenario.with_sample_party()
    ahead = [*planned, *(landmarks(viewer, saved) if saved else ())] or outlooks.waymarks(scenario, project.step_name)
    return {
        **campaign_outlook(viewer, scenario, team, ahead),
        **outlooks.proposals(scenario, wish, viewer.campaign.time_unit),
        "methods": [outlooks.method_odds(scenario, scenario.under(method)) for method in METHODS],
        "sample_party": outlooks.sample_party(scenario) if scenario.sample else "",
    }
