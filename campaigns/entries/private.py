"""What passes between one player and the GMs: the tab, and requests."""

from typing import ClassVar

from campaigns.models import Entry
from campaigns.queries.kinds import ONE, Kind, Wording, actor, subject
from campaigns.queries.viewer import Viewer


class Private(Kind, frozen=True):
    about: ClassVar[tuple[str, ...]] = ("character",)
    roles = {"subject": ONE}
    private, in_recap, in_chat = True, False, False


class Settled(Private, frozen=True):
    name, label = "settle", "Tab settled"
    bookkeeping = True

    tab: str

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        name = subject(viewer, entry).name
        return Wording(f"{actor(entry)} settled {name}'s tab", f"Copied to the sheet: {name} {self.tab}.")


class Asked(Private, frozen=True):
    """A player asked the GM something. The question is the entry's note."""

    name, label = "request", "Request"
    about = ("character", "request")

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        return Wording(f"{subject(viewer, entry).name} asked the GM")


class Answered(Private, frozen=True):
    """A GM answered a request. The answer is the entry's note."""

    name, label = "answer", "Answer"
    about = ("character", "request")

    question: str

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        return Wording(f"{actor(entry)} answered {subject(viewer, entry).name}", f"They had asked: “{self.question}”")
