"""What the forms on a project share."""

from collections.abc import Iterable
from typing import Any

from campaigns.models import Character
from campaigns.queries.characters import playable
from campaigns.queries.viewer import campaign_url
from campaigns.rules.time import every_in_words, span
from campaigns.web.forms import ActionForm
from research.queries.approaches import fee_in_words
from research.queries.self_running import why_it_stopped
from research.queries.state import find_project, is_invited


class ProjectAction(ActionForm):
    nav = "research"

    def prepare(self, **ids: Any) -> None:
        self.project = find_project(self.viewer, ids["project_id"])
        super().prepare(**ids)

    def invited(self) -> list[Character]:
        """The characters for whom the viewer may act, and who have a part in the project."""
        return [each for each in playable(self.viewer) if is_invited(self.viewer, self.project, each)]

    def choose_actor(self, name: str, characters: Iterable[Character]) -> None:
        if not self.is_bound:
            self.obstacle = self.obstacle or why_it_stopped(self.viewer, self.project)
        super().choose_actor(name, characters)

    def who_reads_the_note(self) -> str:
        if self.project.is_secret:
            return "This is as secret as the project, and is shown with it."
        return "The table sees this in the log."

    def price(self) -> str:
        project, fee = self.project, fee_in_words(self.viewer, self.project)
        if project.every:
            goes = f"It goes on by itself {every_in_words(project.every, self.viewer.campaign.time_unit)}"
            return f"{goes}, and takes nobody's time." + (f" Each turn has a fee: {fee}." * bool(fee))
        time = span(project.cost, self.viewer.campaign.time_unit) if project.cost else "no time"
        par = f" at skill {project.par_skill}" if project.par_skill else ""
        return f"An attempt takes {time}{par}" + (f", and has a fee: {fee}." if fee else ".")

    def back(self) -> str:
        return campaign_url(self.viewer, "project", self.project.pk)
