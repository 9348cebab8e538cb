"""Making a character, and changing their sheet by hand."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from campaigns.entries.learning import SkillChange
from campaigns.models import Character, Entry, Score
from campaigns.models.figures import Change
from campaigns.queries.kinds import ONE, Kind, RecapLine, Wording, actor, subject
from campaigns.queries.skills import skill_name
from campaigns.queries.viewer import Viewer
from campaigns.rules.markdown import bold, plain
from campaigns.rules.time import span
from campaigns.rules.words import and_list, mid_sentence, some_names

HANDED, DECLINED, WITHDRAWN = "Handed to another player.", "Declined.", "Withdrawn."
APPROVED = "Approved."
STATE_EVENTS = {"active": "Now active.", "retired": "Retired.", "pending": "Waiting for approval."}
STATES_RECAPPED = {STATE_EVENTS["retired"]: "Retired", STATE_EVENTS["active"]: "Came out of retirement"}


class SheetEdited(SkillChange, frozen=True):
    """Someone edited one skill on a sheet by hand or, if the entry has no skill, Intelligence."""

    name, label = "edit", "Sheet change"
    about, roles = ("character",), {"subject": ONE}
    shows_sheet, bookkeeping, in_recap = True, True, False

    moves: list[tuple[str, int, int]]
    listing: str = ""

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        moves = [f"{figure.capitalize()} {before} → {after}." for figure, before, after in self.moves]
        what = f"{subject(viewer, entry).name}'s {skill_name(viewer, entry.skill_id) or 'Intelligence'}"
        return Wording(f"{actor(entry)} changed {what}", " ".join([*moves, self.listing]).strip())


class CharacterSaved(Kind, frozen=True):
    """A character's settings changed. With no `events` the character is new, and the changes are their first sheet."""

    name, label = "character", "Character"
    about, roles = ("character",), {"subject": ONE}
    voidable, bookkeeping = False, True

    events: list[str] = []
    downtime: int = 0
    # To whom they were handed: their username, and their name at the table, which old entries lack.
    player: str = ""
    called: str = ""

    def is_bookkeeping(self, entry: Entry) -> bool:
        return not (self.player or {APPROVED, DECLINED} & {*self.events})

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        character = subject(viewer, entry)
        others = " ".join(event for event in self.events if event not in (HANDED, DECLINED))
        if self.player:
            player = mid_sentence(self.called or self.player)
            return Wording(f"{actor(entry)} handed {character.name} to {player}", others)
        if DECLINED in self.events:
            return Wording(f"{actor(entry)} declined {character.name}", others)
        if self.events:
            return Wording(f"{actor(entry)} updated {character.name}", " ".join(self.events))
        sentences = []
        if viewer.sees_sheet(character):
            changes = {(each.figure, each.row): each.after for each in map(Change._make, entry.changes)}
            lines = [
                f"{skill_name(viewer, row.skill_id)} {changes.get(('score.score', row.pk), 0)}"
                for row in viewer.rows.under(character, Score)
                if ("score.listed", row.pk) in changes
            ]
            sentences += [f"With {some_names(lines)}."] if lines else []
            if self.downtime:
                sentences.append(f"Starts with {span(self.downtime, viewer.campaign.time_unit)} of downtime.")
        return Wording(f"{actor(entry)} added {character.name}", " ".join(sentences))

    @classmethod
    def recap(cls, viewer: Viewer, entries: Sequence[Entry]) -> Iterator[RecapLine]:
        arrivals = [each for each in entries if not cls.of(each).events or APPROVED in cls.of(each).events]
        new = [each for each in dict.fromkeys(subject(viewer, entry) for entry in arrivals) if not never_played(each)]
        names = defaultdict[str, list[str]](list)
        for each in new:
            what = "Waiting for approval" if each.state == "pending" else "Joined the campaign"
            names["New among the NPCs" if each.npc else what].append(plain(each.name))
        for what, who in names.items():
            yield RecapLine("Characters", f"{what}: {and_list(who)}")
        moves: dict[Character, list[str]] = defaultdict(list)
        for entry in entries:
            for event in STATES_RECAPPED.keys() & cls.of(entry).events:
                moves[subject(viewer, entry)].append(event)
        for character, events in moves.items():
            # Someone who was retired and brought back is where they began.
            if events[0] == events[-1]:
                yield RecapLine("Characters", bold(character.name), [STATES_RECAPPED[events[-1]]], character.pk)


def records_of(character: Character) -> list[CharacterSaved]:
    """The data of the entries that made this character and changed their settings, oldest first."""
    entries = Entry.objects.filter(campaign=character.campaign_id, character=character, kind=CharacterSaved.name)
    return [CharacterSaved.of(entry) for entry in entries.order_by("pk")]


def never_played(character: Character) -> bool:
    """Whether they were declined or withdrawn while they waited for approval, and have never been active."""
    if character.state != "retired":
        return False
    states = {DECLINED, WITHDRAWN, APPROVED, *STATE_EVENTS.values()}
    events = [event for record in records_of(character) for event in record.events if event in states]
    return bool(events) and events[0] in (DECLINED, WITHDRAWN) and not {APPROVED, STATE_EVENTS["active"]} & {*events}
