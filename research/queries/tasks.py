"""A project as standing work."""

from collections.abc import Iterator
from functools import cached_property
from math import ceil

from campaigns.models import Character
from campaigns.models.work import Prices, Target
from campaigns.queries.advances import DEADLINES
from campaigns.queries.characters import roll_refusal, sheet_of
from campaigns.queries.options import Option
from campaigns.queries.viewer import Viewer
from campaigns.queries.work import TASKS, Task
from campaigns.rules.refusals import Refused
from research.models import Project
from research.queries.approaches import fee_by, find_approach
from research.queries.options import research_option
from research.queries.researchers import eligibility_of, lone_roll_refusal, next_roll, project_refusal
from research.queries.state import find_project, is_complete, known_projects, knows_project, sees_numbers, state_of
from research.rules import attempts, limits
from research.rules.approaches import used_up
from research.rules.terms import ApproachTerms

NEVER_OPENS = ("expired", "template")


class ProjectTask(Task):
    @cached_property
    def project(self) -> Project:
        return self.player.rows.get(Project, self.target.project_id or 0) or find_project(self.player, 0)

    @property
    def title(self) -> str:
        return self.project.title

    @property
    def approach(self) -> ApproachTerms | None:
        """The approach that was chosen, unless the GM has since removed it."""
        approaches = state_of(self.player, self.project).terms.approaches
        return next((each for each in approaches if each.id == self.approach_id), None)

    def choose_approach(self, name: str | None) -> None:
        chosen = find_approach(self.player, self.project, name)
        self.approach_id = chosen.id if chosen else None

    def approach_name(self) -> str | None:
        return self.approach.name if self.approach else None

    def _lacks_approach(self) -> bool:
        return not self.approach and bool(state_of(self.player, self.project).terms.approaches)

    def is_within(self, agreed: Prices) -> bool:
        """Work that waits for an approach to be chosen has no price to judge."""
        return self._lacks_approach() or super().is_within(agreed)

    def is_known_to(self, viewer: Viewer) -> bool:
        return knows_project(viewer, self.project)

    def price(self) -> tuple[int, str]:
        """The cost as it is set, so that no time set aside is lost while the project runs by itself."""
        terms, sheet = state_of(self.player, self.project).terms, sheet_of(self.player, self.character)
        return limits.cost(terms, sheet), fee_by(self.project, self.approach)

    def deadline(self) -> int | None:
        return self.project.deadline

    def is_locked(self) -> bool:
        return state_of(self.player, self.project).status == "locked"

    def rolls_to_finish(self) -> int | None:
        steps = self.project.end - state_of(self.player, self.project).progress
        return None if self.project.rules.rolls_dice else steps

    def most_per_roll(self) -> int:
        terms, at = next_roll(self.player, self.project, self.character, self.approach)
        return max(self.project.rules.most_successes(terms, at.mod), 1)

    def rolls_to_stop(self, others: int) -> int | None:
        state = state_of(self.player, self.project)
        stops = [each.at for each in state.roadblocks if not each.cleared]
        stops += [] if self.project.endless else [self.project.goal]
        if self.approach and self.approach.room is not None:
            stops.append(state.progress + self.approach.room)
        if not stops:
            return None
        steps = max(min(stops) - state.progress, 1) - others
        return 0 if self.project.every else max(ceil(steps / self.most_per_roll()), 0)

    def limits(self) -> list[int]:
        left = eligibility_of(self.player, self.project, self.character).attempts_left
        return super().limits() + [each for each in (left, self.project.pace or None) if each is not None]

    def limits_now(self) -> list[int]:
        eligibility = eligibility_of(self.player, self.project, self.character)
        to_finish = self.rolls_to_finish() if sees_numbers(self.player, self.project) else None
        return [each for each in (eligibility.attempts_left, eligibility.pace_left, to_finish) if each]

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
        if refusal := used_up(state.terms, self.approach):
            return refusal
        return attempts.team_only() if state.terms.team_only else None if eligibility.skilled else eligibility.refusal()

    def refusal(self) -> Refused | None:
        return roll_refusal(self.player, [(self.character, 0)], self.own_refusal(), self.target)

    def own_refusal(self) -> Refused | None:
        also = lone_roll_refusal(self.player, self.project, self.approach)
        refusal = project_refusal(self.player, self.project, [self.character], also)
        if refusal or not self._lacks_approach():
            return refusal
        return Refused("no_approach", "The project's approaches have changed. Choose one to keep at.")

    def gains_nothing(self) -> bool:
        terms, at = next_roll(self.player, self.project, self.character, self.approach)
        return sees_numbers(self.player, self.project) and not self.project.rules.may_gain(terms, at)

    def option(self, viewer: Viewer) -> Option:
        return research_option(viewer, self.project, self.character)


def project_task(player: Viewer, character: Character, target: Target) -> Task | None:
    return ProjectTask(player, character, target) if target.project_id else None


def deadlines(viewer: Viewer) -> Iterator[tuple[str, int]]:
    for project in known_projects(viewer):
        if project.deadline is not None and not (project.draft or project.archived or is_complete(viewer, project)):
            yield project.title, project.deadline


TASKS.append(project_task)
DEADLINES.append(deadlines)
