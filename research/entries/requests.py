"""A project that a GM made in answer to a request."""

from collections.abc import Sequence

from django.db.models import Model, Q

from campaigns.entries.work import WorkChosen
from campaigns.models import Entry
from campaigns.queries.kinds import Wording
from campaigns.queries.viewer import Viewer
from research.entries.base import OnProject, project_of


class MadeOnRequest(OnProject, frozen=True):
    """A project was made in answer to a request. Undoing the answer undoes this, which takes the project out of play.

    The project is kept as an archived draft, since the log may name it and the GM may have written a story for it.
    """

    name, label = "made_on_request", "Project made on request"
    gm_only, follows, in_recap = True, True, False

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        return Wording(f"“{project_of(viewer, entry).title}” was made in answer to a request")

    def resting_on_it(self, viewer: Viewer, entry: Entry) -> Sequence[Q]:
        return [*super().resting_on_it(viewer, entry), Q(project_id=entry.project_id, kind=WorkChosen.name)]

    def settings_undone(self, viewer: Viewer, entry: Entry, undone: set[int]) -> Sequence[tuple[Model, str, object]]:
        return [(project_of(viewer, entry), name, True) for name in ("draft", "archived")]
