"""What an advance of the clock would do, worked out before it is made."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from campaigns.models import Character
from campaigns.models.work import MOST_IN_A_RUN
from campaigns.queries.characters import party, work_row
from campaigns.queries.dates import when
from campaigns.queries.routines import Routine, routines
from campaigns.queries.tabs import fees_expected
from campaigns.queries.viewer import Viewer
from campaigns.queries.work import Task, automatic_task, room_for, task_of
from campaigns.rules.amounts import has_dice
from campaigns.rules.cap import Held
from campaigns.rules.refusals import Refused
from campaigns.rules.time import span
from campaigns.rules.words import how_often, some_names

# Hooks that each give the title and deadline of everything of their own sort that is unfinished.
DEADLINES: list[Callable[[Viewer], Iterable[tuple[str, int]]]] = []


def deadlines_within(viewer: Viewer, start: int, end: int) -> list[tuple[str, int]]:
    """For a GM: what is unfinished, and expires as the clock goes from `start` to `end`."""
    viewer.require_gm()
    return [(title, deadline) for source in DEADLINES for title, deadline in source(viewer) if start <= deadline < end]


def _fees(fee: str, rolls: int) -> str:
    """What so many rolls would come to, which for dice is only an average."""
    total = fees_expected([(fee, rolls)])
    return f"about {total}" if total and has_dice(fee) else total


class Gain(NamedTuple):
    """The time that one character gains, which begins to arrive after the reading `since`."""

    since: int
    amount: int


@dataclass
class Advance:
    """A preview of moving the clock on by `amount`, with the time going to those of the party who are `named`."""

    viewer: Viewer
    amount: int
    named: Collection[Character]

    def __post_init__(self) -> None:
        self.start = self.viewer.campaign.today
        self.end = self.start + self.amount

    def comes_back(self, character: Character) -> bool:
        return character.away and character.away_until is not None and character.away_until <= self.end

    def gain(self, character: Character) -> Gain:
        since = self.start
        if character.away:
            since = max(character.away_until or 0, since) if self.comes_back(character) else self.end
        return Gain(since, self.end - since if character in self.named else 0)

    def _obstacle(self, task: Task) -> Refused | None:
        """What holds the work up, unless the passing of time itself may end that."""
        waiting = task.waiting()
        if waiting and waiting.code == "away" and all(self.comes_back(each) for each in task.payers() if each.away):
            waiting = task.waiting(once_back=True)
        match waiting and waiting.code:
            case "too_soon":
                return None
            case "no_downtime" if self._most_paid_for(task):
                return None
        return waiting

    def _most_paid_for(self, task: Task) -> int:
        """The rolls for which everyone who pays would have the time, by the work's deadline."""
        cost, cap, deadline = max(task.price()[0], 1), self.viewer.campaign.downtime_cap, task.deadline()
        if deadline is not None and any(self.gain(each).since > deadline for each in task.payers()):
            return 0
        late = 0 if deadline is None else max(self.end - deadline, 0)
        rolls = MOST_IN_A_RUN
        for payer in (each for each in task.payers() if not each.npc):
            work = work_row(self.viewer, payer)
            saves_up = work.covers(task.target)
            time = payer.downtime + work.set_aside * saves_up
            if saves_up or cap is None or cost <= cap:
                time += max(self.gain(payer).amount - late, 0)
            rolls = min(rolls, time // cost)
        return rolls

    @cached_property
    def _work(self) -> dict[Character, tuple[Task, Refused | None]]:
        """The automatic work for which its own character would have the time, and what holds each up."""
        tasks = (task for each in party(self.viewer) if (task := automatic_task(self.viewer, each)))
        return {
            task.character: (task, self._obstacle(task))
            for task in tasks
            if task.time_held + self.gain(task.character).amount >= task.price()[0]
        }

    @cached_property
    def _rolls(self) -> dict[Character, int]:
        """The most rolls that each would make."""
        return {
            character: 0 if obstacle else min(self._most_paid_for(task), *task.limits(), MOST_IN_A_RUN)
            for character, (task, obstacle) in self._work.items()
        }

    def most_rolls(self) -> int:
        turns = (len(each.days(self.start, self.end)) * len(each.characters) for each in routines(self.viewer))
        return sum(self._rolls.values()) + sum(turns)

    def spenders(self) -> list[Character]:
        """Those who may spend time as it arrives, by id. That includes whoever waits on what others' rolls may do."""
        if not self.most_rolls() and all(obstacle for _, obstacle in self._work.values()):
            return []
        payers = {payer for task, _ in self._work.values() for payer in task.payers()}
        return sorted(payers, key=lambda each: each.pk)

    def foresight(self) -> list[str]:
        """For a GM: what would be rolled, what would fall due or expire, and who would lose time."""
        self.viewer.require_gm()
        return [*self._rolls_ahead(), *self._falling_due(), *self._losses()]

    def _rolls_ahead(self) -> Iterator[str]:
        """Those of whom the same can be said share a line."""
        rolling, waiting = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
        for character, (task, obstacle) in self._work.items():
            if not (rolls := self._rolls[character]):
                waiting[self._why_no_rolls(task, obstacle)].append(character.name)
            else:
                fees = _fees(task.price()[1], rolls)
                doubt = self._doubt(task)
                limit = "up to " if rolls > 1 else "at most " * bool(doubt)
                times = f"{limit}{how_often(rolls)}{f', for {fees}' * bool(fees)}"
                most = " That is the most in one advance." * (rolls == MOST_IN_A_RUN)
                rolling[f"at “{task.title}” {times}.{most}{doubt}"].append(character.name)
        for what, names in rolling.items():
            yield f"{some_names(names)} {'each roll' if names[1:] else 'rolls'} {what}"
        for what, names in waiting.items():
            yield f"{some_names(names)} {'make' if names[1:] else 'makes'} no rolls {what}"

    def _doubt(self, task: Task) -> str:
        """A sentence to add, if others' rolls draw on the same teacher's time or the same few lessons."""
        rivals = [each for who, (each, _) in self._work.items() if who != task.character and self._rolls[who]]
        for payer in task.payers():
            if not payer.npc and any(payer in rival.payers() for rival in rivals):
                return f" Other rolls may take {payer.name}'s time first."
        lesson, left = task.target.lesson_id, task.rolls_to_finish()
        taken = sum(self._rolls[each.character] for each in rivals if each.target.lesson_id == lesson)
        short = lesson and left is not None and taken + self._rolls[task.character] > left
        return " Others may take the last lessons first." if short else ""

    def _why_no_rolls(self, task: Task, obstacle: Refused | None) -> str:
        if obstacle and obstacle.code == "table_closed":
            return "while the table is closed."
        if task.is_locked():
            return f"at “{task.title}” until other work unlocks it."
        if obstacle:
            return f"at “{task.title}”. {obstacle.cause}"
        late = (deadline := task.deadline()) is not None and deadline < self.end
        return f"at “{task.title}”{', which expires before there is time for one' * late}."

    def _routines_due(self) -> list[Routine]:
        """Those that fall due, or would if the other work in this advance unlocked them."""
        due = [each for each in routines(self.viewer) if each.days(self.start, self.end)]
        worked_on = {each.project_id for each in due} | {task.target.project_id for task, _ in self._work.values()}
        return [each for each in due if each.waits_for <= worked_on]

    def _falling_due(self) -> Iterator[str]:
        campaign = self.viewer.campaign
        for routine in self._routines_due():
            turns = len(routine.days(self.start, self.end))
            names = some_names([each.name for each in routine.characters])
            fees = _fees(routine.fee, turns * sum(not each.npc for each in routine.characters))
            up_to = "" if routine.certain and not routine.waits_for else "up to "
            in_all = f": {up_to}{fees} in all" * bool(fees)
            what = f"If other work unlocks “{routine.title}”, it" if routine.waits_for else f"“{routine.title}”"
            yield f"{what} falls due {up_to * (turns > 1)}{how_often(turns)} for {names}{in_all}."
        for title, deadline in deadlines_within(self.viewer, self.start, self.end):
            yield f"“{title}” expires after {when(campaign, deadline)}, unless it is finished by then."
        for each in filter(self.comes_back, self.viewer.rows.all(Character)):
            if each.state != "retired":
                yield f"{each.name} comes back on {when(campaign, self.gain(each).since)}."

    def _wait_for_others(self, task: Task) -> int:
        """The time that passes before everyone else who pays, such as a teacher, has enough for the first roll."""
        waits = [0]
        for payer in (each for each in task.payers() if not each.npc and each != task.character):
            work = work_row(self.viewer, payer)
            lack = task.price()[0] - payer.downtime - work.set_aside * work.covers(task.target)
            waits.append(self.gain(payer).since - self.gain(task.character).since + max(lack, 0))
        return max(waits)

    def _may_end_sooner(self, task: Task) -> bool:
        """Whether luck, or others' rolls on the same work, may end it while it would still have taken time."""
        together = sum(self._rolls[who] for who, (each, _) in self._work.items() if each.target == task.target)
        return bool(self._rolls[task.character]) and task.may_end_within(together - 1)

    def _at_risk(self, character: Character) -> bool:
        """Whether only their rolls keep them under the cap, and those may end early."""
        cap, gained = self.viewer.campaign.downtime_cap, self.gain(character).amount
        if cap is None or not gained or character not in self._work:
            return False
        task, _ = self._work[character]
        left_over = task.time_held + gained - task.price()[0]
        return left_over > max(cap, character.downtime) and self._may_end_sooner(task)

    def _loss(self, character: Character) -> tuple[int, str]:
        """The least that they would lose if no other work were unlocked, and why."""
        viewer, cap = self.viewer, self.viewer.campaign.downtime_cap
        task, room, gained = task_of(viewer, character), room_for(viewer, character), self.gain(character).amount
        held = Held(character.downtime, work_row(viewer, character).set_aside)
        spent = sum(
            self._rolls[student] * each.price()[0]
            for student, (each, _) in self._work.items()
            if character in each.payers()
        )

        def lost_of(amount: int, room: int) -> int:
            return sum(held) + amount - sum(held.after(amount, cap, room).trimmed(room)) if amount else 0

        rolls = self._rolls.get(character)
        finishes = bool(task and rolls and rolls == task.rolls_to_finish())
        lost = lost_of(gained, 0 if finishes else room) - spent
        if task and rolls:
            lost = max(lost, lost_of(min(self._wait_for_others(task), gained), room))
        if held.set_aside > room:
            return lost, "more is set aside than a roll now takes"
        beyond = f"the cap is {span(cap or 0, viewer.campaign.time_unit)}"
        if task is None:
            return lost, f"{beyond}, and they keep at nothing"
        why = "their work will be finished" if finishes else "no more than one roll's time is set aside"
        if task.is_locked() and character in self._work and self.most_rolls():
            return lost, f"{beyond}, and {why}. They may lose less if their work is unlocked"
        more = self._may_end_sooner(task) if finishes else bool(spent)
        return lost, f"{beyond}, and {why}{'. They lose more if the rolls end sooner' * more}"

    def _losses(self) -> Iterator[str]:
        alike: dict[tuple[int, str], list[str]] = {}
        at_risk = []
        for character in party(self.viewer):
            lost, why = self._loss(character)
            if lost > 0:
                alike.setdefault((lost, why), []).append(character.name)
            elif self._at_risk(character):
                at_risk.append(character.name)
        for (lost, why), names in alike.items():
            time = span(lost, self.viewer.campaign.time_unit)
            yield f"{some_names(names)} would {'each ' * (len(names) > 1)}lose {time}: {why}."
        if at_risk:
            yield f"{some_names(at_risk)} may lose time to the cap, if their work is finished or stopped on the way."
