"""The record of an undo."""

from campaigns.models import Entry
from campaigns.queries.kinds import KINDS, Kind, Wording, actor, moved, subject
from campaigns.queries.viewer import Viewer
from campaigns.rules.time import span


class Voided(Kind, frozen=True):
    """An entry was undone. This one copies its links and its cast, so the same people see both."""

    name, label = "void", "Undo"
    voidable = in_recap = False
    bookkeeping = True

    kind: str
    # How many later entries went with it.
    later: int

    def check(self) -> None:
        if self.kind not in KINDS:
            raise ValueError("it names no kind of entry")

    def is_bookkeeping(self, entry: Entry) -> bool:
        return KINDS[self.kind].bookkeeping and super().is_bookkeeping(entry)

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        about = f" about {subject(viewer, entry).name}" if entry.character_id else ""
        # A cascade may reach entries that a player does not know of, so only GMs are given its size.
        later = self.later if viewer.is_gm else 0
        detail = f"{later} later {'entry' if later == 1 else 'entries'} went with it." if later else ""
        if clock := moved([entry], "campaign.today"):
            detail = f"The clock went back {span(clock[0] - clock[1], viewer.campaign.time_unit)}. {detail}".strip()
        return Wording(f"{actor(entry)} undid an entry{about} ({KINDS[self.kind].label.lower()})", detail)
