"""The base class of rewards. A reward is an entry of its own, which is listed under the entry that earned it."""

from typing import Annotated, NotRequired, TypedDict

from campaigns.models import Entry
from campaigns.queries.kinds import Kind, Wording
from campaigns.queries.viewer import Viewer
from campaigns.rules.amount_words import without_minus


class RewardInfo(TypedDict):
    summary: str
    character: int | None
    skill: NotRequired[str]
    unit: NotRequired[Annotated[str, "For the tab."]]
    amount: NotRequired[Annotated[float, "By how much the skill or the tab changed."]]
    text: NotRequired[int]
    faces: Annotated[list[int], "What its dice showed."]


class Rewarded(Kind, frozen=True, kw_only=True):
    follows, in_chat = True, False

    # The step of the discovery that gave it, or 0 for a row of a table.
    at: int = 0
    # The amount as it was written, where it had dice.
    written: str = ""
    faces: list[int] = []
    # What was written is from an earlier release, and is no longer read as an amount.
    unread: bool = False

    def what(self, viewer: Viewer, entry: Entry) -> str:
        raise NotImplementedError

    def rolled(self) -> str:
        if self.unread:
            return f"“{self.written}” was not read as an amount, so the GM settles it by hand"
        return f"{without_minus(self.written)}: rolled {', '.join(map(str, self.faces))}" if self.faces else ""

    def info(self, viewer: Viewer, entry: Entry) -> RewardInfo:
        summary = self.what(viewer, entry) + (f" ({self.rolled()})." if self.rolled() else ".")
        return {"summary": summary, "character": entry.character_id, "faces": self.faces}

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        if entry.voided_by_id and not viewer.is_gm:
            return Wording("A reward was given")
        return Wording(self.what(viewer, entry), f"{self.rolled()}." if self.rolled() else "")
