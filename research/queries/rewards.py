"""What discoveries and rows give. It is secret until it is given, unless the project shows its rows."""

from collections import defaultdict
from typing import Any

from campaigns.models import Text
from campaigns.queries.skills import skill_name
from campaigns.queries.viewer import Viewer
from campaigns.rules.amount_words import unsigned
from campaigns.rules.amounts import read_points, read_tab
from research.models import Discovery, Project, Reward
from research.rules.rewards import Gift
from research.rules.rows import OutcomeRow


def _by_source(viewer: Viewer, project: Project) -> dict[tuple[int | None, int | None], list[Reward]]:
    rewards = defaultdict(list)
    for reward in viewer.rows.under(project, Reward):
        rewards[reward.discovery_id, reward.row].append(reward)
    return rewards


def discovery_rewards(viewer: Viewer, discovery: Discovery) -> list[Reward]:
    return viewer.shared(_by_source, viewer.rows.one(Project, discovery.project_id)).get((discovery.pk, None), [])


def moves_to_new_goal(viewer: Viewer, discovery: Discovery, old_goal: int, goal: int, found: int) -> bool:
    """Rewards that are still to be found follow a new goal, if they were at the old one or are past the new."""
    at_the_end = discovery.at == old_goal or discovery.at > goal
    return at_the_end and found < discovery.at != goal and bool(discovery_rewards(viewer, discovery))


def row_rewards(viewer: Viewer, project: Project, row: int) -> list[Reward]:
    return viewer.shared(_by_source, project).get((None, row), [])


def shows_rows(project: Project) -> bool:
    return project.show_rows and project.rules.has_rows


def known_row_rewards(viewer: Viewer, project: Project, row: int) -> list[Reward]:
    """The rewards of a row that the viewer may know of. Showing the rows does not give away a hidden text."""
    rewards = row_rewards(viewer, project, row)
    if viewer.is_gm:
        return rewards
    shown = rewards if shows_rows(project) else []
    return [each for each in shown if not each.text_id or viewer.knows_text(viewer.rows.one(Text, each.text_id))]


def gifts(viewer: Viewer, rewards: list[Reward]) -> list[Gift]:
    """Rewards as plain data, in the form that an action takes."""
    return [
        Gift(skill=skill_name(viewer, each.skill_id), amount=each.amount)
        if each.skill_id
        else Gift(text=each.text_id)
        if each.text_id
        else Gift(tab=each.tab)
        for each in rewards
    ]


def outcomes_of(viewer: Viewer, project: Project) -> list[OutcomeRow]:
    """The table, with what each row gives."""
    rows: list[Any] = project.outcomes
    return [row | {"gives": gifts(viewer, row_rewards(viewer, project, n))} for n, row in enumerate(rows, start=1)]


def reward_in_words(viewer: Viewer, reward: Reward) -> str:
    if reward.skill_id:
        (costs, points), skill = unsigned(reward.amount, read_points), skill_name(viewer, reward.skill_id)
        return f"a loss of {points} in {skill}" if costs else f"{skill} +{points.removeprefix('+')}"
    if reward.text_id:
        return f"the text “{viewer.rows.one(Text, reward.text_id).title}”"
    costs, amount = unsigned(reward.tab, read_tab)
    return f"a cost of {amount}" if costs else f"pay of {amount}"


def texts_to_give(viewer: Viewer, project: Project | None) -> list[tuple[int, str]]:
    """The id and title of each text that a reward may give: the hidden ones, and any that the project gives already."""
    viewer.require_gm()
    given = {reward.text_id for reward in viewer.rows.under(project, Reward)} if project else set()
    return [(each.pk, each.title) for each in viewer.rows.all(Text) if each.hidden or each.pk in given]
