"""Time that passes, is granted or is spent."""

from collections.abc import Iterator, Sequence
from typing import Literal

from django.db.models import F, Q

from campaigns.entries.work import TimeLost, losses_of_time_set_aside
from campaigns.models import Entry
from campaigns.queries.dates import date_at, when
from campaigns.queries.kinds import ANY_NUMBER, Kind, RecapLine, Wording, actor, in_role, noted
from campaigns.queries.log import not_voided
from campaigns.queries.time_lost import losses_in_words, lost_in
from campaigns.queries.viewer import Viewer
from campaigns.rules.markdown import bold, plain
from campaigns.rules.time import span
from campaigns.rules.words import first_capital, some_names


class TimeChange(Kind, frozen=True):
    roles = {"subject": ANY_NUMBER}
    bookkeeping = True

    amount: int

    @classmethod
    def recap(cls, viewer: Viewer, entries: Sequence[Entry]) -> Iterator[RecapLine]:
        if passed := sum(cls.of(entry).amount for entry in entries if entry.kind == Advanced.name):
            yield RecapLine("Time", f"{bold(span(passed, viewer.campaign.time_unit))} passed.")
        for entry in entries:
            day = plain(first_capital(when(viewer.campaign, entry.today)))
            if entry.kind != Advanced.name:
                said = f"{day}: {plain(cls.of(entry).words(viewer, entry).headline)}"
                yield RecapLine("Time", noted(said, entry), about=entry.pk)
            elif entry.note.strip():
                yield RecapLine("Time", noted(day, entry), about=entry.pk)


class Granted(TimeChange, frozen=True):
    """A GM granted downtime. A negative amount was spent by the characters, or `taken` from them by a GM."""

    name, label = "grant", "Downtime"

    taken: bool = False

    def resting_on_it(self, viewer: Viewer, entry: Entry) -> Sequence[Q]:
        """The first later advance that the cap cut depends on this grant, since without it the advance
        would give more.
        """
        if self.amount < 0:
            return []
        theirs = not_voided(viewer).filter(pk__gt=entry.pk, parts__character__in=entry.everyone).order_by("pk")
        cut_later = set(theirs.filter(kind=TimeLost.name).values_list("cause", flat=True))
        for each in theirs.filter(kind=Advanced.name).annotate(given_to=F("parts__character")).iterator():
            if each.pk in cut_later or Advanced.of(each).was_cut_for(each, each.given_to):
                return [Q(pk=each.pk)]
        return []

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        seen = filter(viewer.sees_sheet, in_role(viewer, entry, "subject"))
        names = some_names([each.name for each in seen]) or "an NPC"
        time = f"{span(abs(self.amount), viewer.campaign.time_unit)} of downtime"
        if self.amount > 0:
            return Wording(f"{actor(entry)} gave {time} to {names}", news=("downtime",))
        return Wording(f"{actor(entry)} took {time} from {names}" if self.taken else f"{names} spent {time}")


class Advanced(TimeChange, frozen=True):
    name, label = "advance", "Time passing"

    cap: int | None
    # Who was given the time, and how much of it the cap took.
    to: Literal["all", "some", "none"] = "all"
    lost: int = 0
    # The part of it, in all, for which those who came back meanwhile were still away.
    missed: int = 0

    def resting_on_it(self, viewer: Viewer, entry: Entry) -> Sequence[Q]:
        """Later advances depend on this one, as does the loss of any time that it set aside."""
        return [Q(kind=self.name), *losses_of_time_set_aside(viewer, entry)]

    def was_cut_for(self, entry: Entry, character_id: int) -> bool:
        """Whether the cap held back any of their time, in the entry itself."""
        moves = (move for figure, row, *move in entry.changes if (figure, row) == ("character.downtime", character_id))
        if self.cap is None:
            return False
        before, after = next(moves, (self.cap, self.cap))
        return bool(after == self.cap and after - before < self.amount)

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        unit = viewer.campaign.time_unit
        capped = "" if self.cap is None else f", up to {span(self.cap, unit)} in hand"
        who = some_names([each.name for each in in_role(viewer, entry, "subject")]) if self.to == "some" else ""
        gained = f"{who or 'Every active player character'} gained that much downtime{capped}."
        gained += " Anyone who came back meanwhile gained only the time since." * bool(self.missed)
        reached = f", making {entry.today:,} in all" if entry.today != self.amount else ""
        if date := date_at(viewer.campaign, entry.today):
            reached = f", to {date}"
        return Wording(
            f"{span(self.amount, unit)} passed{reached}",
            "Nobody gained any downtime." if self.to == "none" else gained,
            news=() if self.to == "none" else ("downtime",),
        )

    @classmethod
    def own_words(cls, viewer: Viewer, entry: Entry) -> str:
        lines = losses_in_words(viewer, lost_in(viewer, entry), capped=cls.of(entry).cap is not None)
        return " ".join(f"{line}." for line in lines)
