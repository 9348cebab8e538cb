"""What the forms on a project share."""

from typing import Any

from campaigns.views.base import campaign_url
from campaigns.views.forms import ActionForm
from research.queries.state import find_project


class OnProject(ActionForm):
    tab = "research"

    def prepare(self, **ids: Any) -> None:
        self.project = find_project(self.viewer, ids["project_id"])

    def back(self) -> str:
        return campaign_url(self.viewer, "project", self.project.pk)
