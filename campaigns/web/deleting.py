"""The form that deletes a text, a project or a character, once it has said what goes with it."""

from functools import cached_property
from typing import Any

from campaigns.actions.deleting import delete_unused
from campaigns.actions.writer import Writer
from campaigns.queries.deleting import Deletion, in_use, title_of
from campaigns.queries.viewer import campaign_url
from campaigns.web.forms import ActionForm, Done


class DeleteUnusedForm(ActionForm):
    """Deletes the row that `find` returns. Afterwards it goes to the page whose URL name is `nav`."""

    button = "Delete for good"
    gm_only = dangerous = True
    preface = "parts/effects.html"
    changed = "What goes with it has changed since you looked, so nothing was deleted. Look it over, and try again."

    def also(self) -> list[str]:
        """What else the deletion brings about."""
        return []

    @cached_property
    def effects(self) -> list[str] | None:
        return None if in_use(self.viewer, self.found) else [*Deletion(self.viewer, self.found).effects(), *self.also()]

    def terms(self) -> object:
        return self.effects

    def before_showing(self) -> None:
        refusal = in_use(self.viewer, self.found)
        self.title, self.obstacle = f"Delete {title_of(self.found)}", refusal.detail if refusal else ""
        self.intro = "This cannot be undone."
        self.extra["effects"] = self.effects

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        delete_unused(writer, self.found, self.also())
        return Done(f"{title_of(self.found)} is deleted.", goto=campaign_url(self.viewer, self.nav))
