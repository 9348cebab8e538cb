"""A project as standing work."""

from collections.abc import Iterator
from functools import cached_property

from campaigns.models import Character
from campaigns.models.work import Target
from campaigns.queries.advances import DEADLINES
from campaigns.queries.characters import sheet_of
from campaigns.queries.options import Option
from campaigns.queries.viewer import Viewer
from campaigns.queries.work import TASKS, Task
from campaigns.rules.refusals import Refused
from research.models import Project
from research.queries.options import research_option
from research.queries.researchers import eligibility_of, position_of, solo_refusal
from research.queries.state import find_project, is_complete, knows_project, sees_numbers, state_of
from research.rules import attempts, limits

NEVER_OPENS = ("expired", "template")


class ProjectTask(Task):
    @cached_property
    def project(self) -> Project:
        return self.player.rows.get(Project, self.target.project_id or 0) or find_project(self.player, 0)

    @property
    def title(self) -> str:
        return self.project.title

    def is_known_to(self, viewer: Viewer) -> bool:
        return knows_project(viewer, self.project)

    def price(self) -> tuple[int, str]:
        """The cost as it is set, so that no time set aside is lost while the project runs by itself."""
        terms, sheet = state_of(self.player, self.project).terms, sheet_of(self.player, self.character)
        return limits.cost(terms, sheet), self.project.fee

    def deadline(self) -> int | None:
        return self.project.deadline

    def limits(self) -> list[int]:
        left = eligibility_of(self.player, self.project, self.character).attempts_left
        steps = self.project.end - state_of(self.player, self.project).progress
        certain = None if self.project.rules.rolls_dice else steps
        return super().limits() + [each for each in (left, self.project.pace or None, certain) if each is not None]

    def over(self) -> Refused | None:
        if state_of(self.player, self.project).complete:
            return Refused("not_open", "The project is complete.")
        eligibility = eligibility_of(self.player, self.project, self.character)
        return None if eligibility.invited else eligibility.refusal()

    def hopeless(self) -> Refused | None:
        state, eligibility = (
            state_of(self.player, self.project),
            eligibility_of(self.player, self.project, self.character),
        )
        if state.status in NEVER_OPENS or self.project.archived:
            return attempts.not_open(state.status, archived=self.project.archived)
        if self.project.every:
            return attempts.runs_itself()
        return attempts.team_only() if state.terms.team_only else None if eligibility.skilled else eligibility.refusal()

    def refusal(self) -> Refused | None:
        return solo_refusal(self.player, self.project, self.character, pays=False)

    def gains_nothing(self) -> bool:
        terms, at = state_of(self.player, self.project).terms, position_of(self.player, self.project, self.character)
        return sees_numbers(self.player, self.project) and not self.project.rules.may_gain(terms, at)

    def option(self, viewer: Viewer) -> Option:
        return research_option(viewer, self.project, self.character)


def project_task(player: Viewer, character: Character, target: Target) -> Task | None:
    return ProjectTask(player, character, target) if target.project_id else None


def deadlines(viewer: Viewer) -> Iterator[tuple[str, int]]:
    for project in viewer.rows.all(Project):
        if project.deadline is not None and not (project.draft or project.archived or is_complete(viewer, project)):
            yield project.title, project.deadline


TASKS.append(project_task)
DEADLINES.append(deadlines)
