"""What an advance of the clock would do. Figures that are not sure are bounds, which may not be reached."""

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
# The refusals, besides a lock, that another roll in the same advance may lift.
LIFTED_BY_ROLLS = ("no_gain", "below_minimum", "too_hard")


def deadlines_within(viewer: Viewer, start: int, end: int) -> list[tuple[str, int]]:
    """What the viewer knows of that is unfinished, and expires as the clock goes from `start` to `end`."""
    return [(title, deadline) for source in DEADLINES for title, deadline in source(viewer) if start <= deadline < end]


def _fees(fees: Iterable[str], rolls: int) -> str:
    """What so many rolls would come to at each fee that they may have. For dice that is only an average."""
    totals = (f"{'about ' * has_dice(fee)}{total}" for fee in fees if (total := fees_expected([(fee, rolls)])))
    return " or ".join(dict.fromkeys(totals))


class Gain(NamedTuple):
    """The time that one character gains, which begins to arrive after the reading `since`."""

    since: int
    amount: int


class Bounds(NamedTuple):
    least: int
    most: int


@dataclass
class Advance:
    """A preview of moving the clock on by `amount`, with the time going to those of the party who are `named`."""

    viewer: Viewer
    amount: int
    named: Collection[Character]
    # Rolls that are waiting are made before any time passes, as when the table is opened.
    at_once: bool = False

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

    def _first_day(self, character: Character) -> int:
        """The first day on which they could roll."""
        return max(self.gain(character).since, self.start + (not self.at_once))

    def _obstacle(self, task: Task) -> Refused | None:
        """What holds the work up, unless the passing of time itself may end that."""
        waiting = task.waiting()
        if waiting and waiting.code == "away" and all(self.comes_back(each) for each in task.payers() if each.away):
            waiting = task.waiting(once_back=True)
        code = waiting and waiting.code
        return None if code == "too_soon" or (code == "no_downtime" and self._most_allowed(task)) else waiting

    def _prices(self, task: Task) -> list[tuple[int, str]]:
        """What its rolls may cost. A reading plan goes from one text to another, if there is time to get that far."""
        price = task.price()
        later = [each for each in task.prices().values() if each != price]
        if later and self._allowed_at(task, price[0]) >= (task.rolls_to_stop(0) or 0):
            return [price, *later]
        return [price]

    def _costs(self, task: Task) -> list[int]:
        return [cost for cost, _ in self._prices(task)]

    def _most_allowed(self, task: Task) -> int:
        return self._allowed_at(task, min(self._costs(task)))

    def _allowed_at(self, task: Task, cost: int) -> int:
        """The rolls within the work's limits for which everyone who pays would have the time, by its deadline."""
        # Only a reading plan makes automatic rolls that take no time.
        is_free = not cost and task.target.wanted is not None
        cost, cap, deadline = max(cost, 1), self.viewer.campaign.downtime_cap, task.deadline()
        if deadline is not None and any(self._first_day(each) > deadline for each in task.payers()):
            return 0
        late = 0 if deadline is None else max(self.end - deadline, 0)
        rolls = min([MOST_IN_A_RUN, *task.limits()])
        for payer in (each for each in task.payers() if not each.npc and not is_free):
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
    def _most(self) -> dict[Character, int]:
        """The most rolls that each would make. That counts work which other rolls may set free."""
        most = {who: 0 if obstacle else self._most_allowed(task) for who, (task, obstacle) in self._work.items()}
        if any(most.values()) or any(each.days(self.start, self.end) for each in routines(self.viewer)):
            for who, (task, obstacle) in self._work.items():
                locked = obstacle and obstacle.code == "not_open" and task.is_locked()
                if locked or (obstacle and obstacle.code in LIFTED_BY_ROLLS):
                    most[who] = self._most_allowed(task)
        return most

    def _paid_for_by(self, character: Character) -> list[Task]:
        return [task for who, (task, _) in self._work.items() if self._most[who] and character in task.payers()]

    @cached_property
    def _most_done(self) -> dict[Character, int]:
        """The most that each one's rolls would take from what is left of their work."""
        return {who: self._most[who] * task.most_per_roll() for who, (task, _) in self._work.items()}

    def _rolls_to_stop(self, task: Task) -> int | None:
        others = (who for who, (each, _) in self._work.items() if each.target == task.target and who != task.character)
        return task.rolls_to_stop(sum(self._most_done[who] for who in others))

    def rolls(self, character: Character) -> Bounds:
        """Their automatic rolls. One is sure only if it needs nothing but their own time, which nobody else takes."""
        if not (most := self._most.get(character, 0)):
            return Bounds(0, 0)
        task, obstacle = self._work[character]
        waits = any(each.away or not each.npc for each in task.payers() if each != character)
        if obstacle or waits or task.gains_nothing() or self._paid_for_by(character)[1:]:
            return Bounds(0, most)
        stop = self._rolls_to_stop(task)
        return Bounds(most if stop is None else min(stop, most), most)

    def _lost_after(self, character: Character, rolls: int, room: int) -> int:
        """The time lost if they make so many rolls, each as soon as it is paid for, and can then set aside `room`."""
        cap, cost, gain = self.viewer.campaign.downtime_cap, room_for(self.viewer, character), self.gain(character)
        held, to_come = Held(character.downtime, work_row(self.viewer, character).set_aside), gain.amount
        unspent, wait = sum(held) + to_come - rolls * cost, self._first_day(character) - gain.since
        for _ in range(rolls):
            arrived = min(max(cost - sum(held), wait), to_come)
            balance, set_aside = held.after(arrived, cap, cost)
            held = Held(balance - max(cost - set_aside, 0), max(set_aside - cost, 0))
            to_come, wait = to_come - arrived, 0
        return unspent - sum(held.after(to_come, cap, room).trimmed(room) if to_come or not room else held)

    def loss(self, character: Character) -> Bounds:
        """The time that they lose: to the cap, and with work that ends while some is set aside for it."""
        task, room, rolls = task_of(self.viewer, character), room_for(self.viewer, character), self.rolls(character)
        stop, cap = self._rolls_to_stop(task) if task else None, self.viewer.campaign.downtime_cap
        # A further roll that ends the work makes as much room as it takes away, unless they hold more than fits.
        overfull = work_row(self.viewer, character).set_aside > room or (cap is not None and character.downtime > cap)
        paid_for = self._paid_for_by(character)
        at_work = sum(self._most[each.character] for each in paid_for if task and each.target == task.target)
        ends = stop is not None and stop <= (at_work if overfull else rolls.least)
        most = self._lost_after(character, rolls.least, 0 if ends else room)
        spent = sum(self._most[each.character] * max(self._costs(each)) for each in paid_for)
        if task and rolls.most:
            room = 0 if rolls.least == task.rolls_to_finish() else max(self._costs(task))
        if rolls.least == rolls.most > 0:
            return Bounds(self._lost_after(character, rolls.most, room), most)
        return Bounds(max(self._lost_after(character, 0, room) - spent, 0), most)

    def most_rolls(self) -> int:
        turns = (len(each.days(self.start, self.end)) * len(each.characters) for each in routines(self.viewer))
        return sum(self._most.values()) + sum(turns)

    def spenders(self) -> list[Character]:
        """Those who may spend time as it arrives, by id. That includes whoever waits on what others' rolls may do."""
        if not self.most_rolls() and all(obstacle for _, obstacle in self._work.values()):
            return []
        return sorted({payer for task, _ in self._work.values() for payer in task.payers()}, key=lambda each: each.pk)

    def foresight(self) -> list[str]:
        """For a GM: what would be rolled, what would fall due or expire, and who would lose time."""
        self.viewer.require_gm()
        return [*self._rolls_ahead(), *self._falling_due(), *self._losses()]

    def _rolls_ahead(self) -> Iterator[str]:
        """Those of whom the same can be said share a line."""
        alike = defaultdict[tuple[str, str, str, str, str], list[str]](list)
        for character, (task, obstacle) in self._work.items():
            least, most = self.rolls(character)
            times = f"{'up to ' * (most > max(least, 1))}{how_often(most)}"
            if most and not obstacle:
                verbs = ("rolls", "each roll") if least else ("may roll", "may each roll")
                what = f"at “{task.title}” {times}"
            else:
                verbs = "makes", "make"
                unless = f" If other rolls change that, they roll {times}" * bool(most)
                what = f"no rolls {self._why_no_rolls(task, obstacle)}{unless}"
            ending = "." * bool(most) + " That is the most in one advance." * (most == MOST_IN_A_RUN)
            alike[*verbs, what, self._fees_ahead(task), ending].append(character.name)
        for (one, several, what, fees, ending), names in alike.items():
            price = f", for {fees}{' per character' * (len(names) > 1)}" * bool(fees)
            yield f"{some_names(names)} {several if names[1:] else one} {what}{price}{ending}"

    def _fees_ahead(self, task: Task) -> str:
        """What the fees of all one character's rolls would come to. A plan may reach texts that have none."""
        (least, most), prices = self.rolls(task.character), self._prices(task)
        charged = min(most, max((self._allowed_at(task, cost) for cost, fee in prices if fee.strip()), default=0))
        fees = _fees((fee for _, fee in prices), charged)
        is_bound = most > max(least, 1) or len(prices) > 1
        return f"{'up to ' * is_bound}{fees}{' in all' * (most > 1)}" if fees else ""

    def _why_no_rolls(self, task: Task, obstacle: Refused | None) -> str:
        if obstacle:
            closed = obstacle.code == "table_closed"
            return "while the table is closed." if closed else f"at “{task.title}”. {obstacle.cause}"
        late = (deadline := task.deadline()) is not None and deadline < self.end
        return f"at “{task.title}”{', which expires before there is time for one' * late}."

    def routines_due(self) -> list[Routine]:
        """Those that fall due, or would if the other work in this advance unlocked them."""
        due = [each for each in routines(self.viewer) if each.days(self.start, self.end)]
        worked_on = {each.project_id for each in due} | {task.target.project_id for task, _ in self._work.values()}
        return [each for each in due if each.waits_for <= worked_on]

    def _falling_due(self) -> Iterator[str]:
        campaign = self.viewer.campaign
        for routine in self.routines_due():
            turns = len(routine.days(self.start, self.end))
            names = some_names([each.name for each in routine.characters])
            fees = _fees(routine.fees, turns * sum(not each.npc for each in routine.characters))
            up_to = "" if routine.certain and not routine.waits_for else "up to "
            in_all = f": {up_to}{fees} in all" * bool(fees)
            what = f"If other work unlocks “{routine.title}”, it" if routine.waits_for else f"“{routine.title}”"
            yield f"{what} falls due {up_to * (turns > 1)}{how_often(turns)} for {names}{in_all}."
        for title, deadline in deadlines_within(self.viewer, self.start, self.end):
            yield f"“{title}” expires after {when(campaign, deadline)}, unless it is finished by then."
        for each in filter(self.comes_back, self.viewer.rows.all(Character)):
            if each.state != "retired":
                yield f"{each.name} comes back on {when(campaign, self.gain(each).since)}."

    def _why_lost(self, character: Character, loss: Bounds) -> str:
        campaign, task = self.viewer.campaign, task_of(self.viewer, character)
        if loss.least < loss.most:
            return f", depending on {'how the rolls go' if self.rolls(character).least else 'which rolls are made'}"
        if work_row(self.viewer, character).set_aside > room_for(self.viewer, character):
            return ": more is set aside than a roll now takes"
        finishes = task and self.rolls(character).least == task.rolls_to_finish()
        why = "their work will be finished" if finishes else "no more than one roll's time is set aside"
        cap = span(campaign.downtime_cap or 0, campaign.time_unit)
        return f": the cap is {cap}, and {why if task else 'they keep at nothing'}"

    def _losses(self) -> Iterator[str]:
        alike = defaultdict[tuple[Bounds, str], list[str]](list)
        for character in party(self.viewer):
            if (loss := self.loss(character)).most:
                alike[loss, self._why_lost(character, loss)].append(character.name)
        for ((least, most), why), names in alike.items():
            start = "" if least == most else f"{least:,} to " if least else "up to "
            time = f"{start}{span(most, self.viewer.campaign.time_unit)}"
            yield f"{some_names(names)} {'would' if least else 'may'} {'each ' * (len(names) > 1)}lose {time}{why}."
