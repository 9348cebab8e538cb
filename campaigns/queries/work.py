"""A character's standing work: what it is, what the next roll takes, and what holds it up."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Annotated, ClassVar, NotRequired, TypedDict

import msgspec
from django.core.exceptions import ValidationError

from campaigns.models import Character
from campaigns.models.work import Prices, Target
from campaigns.queries.characters import work_row
from campaigns.queries.dates import date_at, when
from campaigns.queries.options import Option, keep_url
from campaigns.queries.schedule import when_time_comes
from campaigns.queries.skills import skill_name
from campaigns.queries.viewer import PageOnly, RefusalInfo, Viewer, refusal_info
from campaigns.rules import rolling
from campaigns.rules.amounts import fee_amounts
from campaigns.rules.refusals import Refused

# The refusals that put work out of reach without finishing it.
OUT_OF_REACH = ("archived", "not_holder", "not_participant", "not_active")


@dataclass
class Task(ABC):
    """A piece of work as it stands at this moment. `player` is the viewer whose rights and knowledge it goes by."""

    player: Viewer
    character: Character
    target: Target
    approach_id: int | None = None
    # False for work that only saves time up, for a roll that someone else makes.
    makes_rolls: ClassVar[bool] = True

    @property
    @abstractmethod
    def title(self) -> str: ...

    @abstractmethod
    def price(self) -> tuple[int, str]:
        """The cost and fee of the next roll."""

    @abstractmethod
    def over(self) -> Refused | None:
        """Why it is done or gone."""

    @abstractmethod
    def refusal(self) -> Refused | None:
        """Why the next roll would be refused, if the character had the time."""

    @abstractmethod
    def option(self, viewer: Viewer) -> Option:
        """The next roll."""

    def own_refusal(self) -> Refused | None:
        """Why the work's own rules would refuse the next roll, apart from the refusals that every roll shares."""
        return self.over()

    def choose_approach(self, name: str | None) -> None:
        """Take the approach that a request names. Only a project can have any."""
        if name:
            raise ValidationError({"approach": "Only a project has approaches."})

    def approach_name(self) -> str | None:
        return None

    def payers(self) -> list[Character]:
        """Everyone who takes part in a roll. All but NPCs pay its cost."""
        return [self.character]

    def deadline(self) -> int | None:
        return None

    def is_locked(self) -> bool:
        """Whether it waits for other work to be finished."""
        return False

    def rolls_to_finish(self) -> int | None:
        """The number of rolls after which it is sure to be over, if there is one."""
        return None

    def most_per_roll(self) -> int:
        """The most that one roll can take from what is left of shared work, in steps or lessons."""
        return 1

    @abstractmethod
    def rolls_to_stop(self, others: int) -> int | None:
        """The fewest rolls after which it may be over, held up or at another price. None for never.

        `others` is the most that other people's rolls may take from what is left of it.
        """

    def limits(self) -> list[int]:
        """The limits on the number of its rolls in one advance."""
        limits = work_row(self.player, self.character).times, self.rolls_to_finish()
        return [each for each in limits if each is not None]

    def limits_now(self) -> list[int]:
        """The limits that its player knows of on the rolls that could be made at once, besides their own time."""
        return []

    def is_known_to(self, viewer: Viewer) -> bool:
        return True

    def has_option(self) -> bool:
        return self.makes_rolls and not self.over()

    def hopeless(self) -> Refused | None:
        """Why it should not be taken up: no amount of waiting would let it be rolled."""
        return None

    def is_only_out_of_reach(self, over: Refused) -> bool:
        """Whether what `over` gave as the reason leaves the work unfinished, and may yet be put right."""
        return over.code in OUT_OF_REACH

    def gains_nothing(self) -> bool:
        """Whether the player can see that a roll would be wasted."""
        return False

    def prices(self) -> Prices:
        """All that the player is shown before they agree to automatic rolls."""
        return {"": self.price()}

    def is_within(self, agreed: Prices) -> bool:
        (cost, fee), (agreed_cost, agreed_fee) = self.price(), agreed.get("", (0, ""))
        return cost <= agreed_cost and fee_amounts(fee) == fee_amounts(agreed_fee)

    def _agreed(self) -> Prices:
        return msgspec.convert(work_row(self.player, self.character).agreed, Prices)

    def is_agreed(self) -> bool:
        return self.is_within(self._agreed())

    def agreed_cost(self) -> int:
        """The cost of the next roll, as it was when the player agreed to automatic rolls."""
        return self._agreed().get(next(iter(self.prices()), ""), (0, ""))[0]

    def waiting(self, *, once_back: bool = False) -> Refused | None:
        """What holds it up, other than want of time. With `once_back`, what still would if nobody were away."""
        if not self.is_known_to(self.player):
            name = self.character.name
            return Refused("not_open", f"This is hidden from {name}, who cannot work at it until it is revealed.")
        if refusal := self.over() or (self.own_refusal() if once_back else self.refusal()):
            return refusal
        if self.gains_nothing():
            return Refused("no_gain", f"With {self.character.name}'s present skill, a roll could gain nothing.")
        if not self.price()[0] and self.target.wanted is None:
            return Refused("costs_no_time", "This now takes no time, so roll it whenever you like.")
        return None

    def has_its_time(self) -> bool:
        return self.time_held >= self.price()[0]

    @property
    def time_held(self) -> int:
        return self.character.downtime + work_row(self.player, self.character).set_aside


# Hooks that each give the task for a target of their own sort, and None for any other.
TASKS: list[Callable[[Viewer, Character, Target], Task | None]] = []


class WorkInfo(TypedDict):
    text: Annotated[int | None, "Null in a reading plan, which chooses its own."]
    skill: str | None
    lesson: int | None
    project: int | None
    approach: Annotated[str | None, "The name of the project's approach that it takes."]
    wanted: int | None
    auto: bool
    times: Annotated[int | None, "The automatic rolls that are left. Null without a limit."]
    cost: Annotated[int, "Of the next roll."]
    toward: Annotated[int, "The time that they have for it, at most `cost`."]
    set_aside: int
    ready: bool
    waiting: Annotated[RefusalInfo | None, "What holds it up, other than want of time."]
    title: PageOnly[str]
    # For a GM: not every player may know of it.
    private: PageOnly[bool]
    makes_rolls: PageOnly[bool]
    keep_url: PageOnly[str]
    # When the real-time clock will have given enough.
    ready_at: PageOnly[datetime | None]
    # With a calendar, the date on which the clock will have.
    ready_on: PageOnly[str | None]
    # The deadline in words, if the clock will have passed it by then.
    expires_first: PageOnly[str | None]
    option: NotRequired[PageOnly[Option]]


def task_for(viewer: Viewer, character: Character, target: Target) -> Task:
    player = viewer.as_player_of(character)
    return next(task for make in TASKS if (task := make(player, character, target)))


def task_of(viewer: Viewer, character: Character) -> Task | None:
    work = work_row(viewer, character)
    return replace(task_for(viewer, character, work.target), approach_id=work.approach_id) if work.is_set else None


def automatic_task(viewer: Viewer, character: Character) -> Task | None:
    """Their work, if it rolls by itself at the price agreed."""
    task = task_of(viewer, character) if work_row(viewer, character).auto else None
    return task if task and task.is_agreed() else None


def ready_task(viewer: Viewer, character: Character) -> Task | None:
    """Their automatic work, if it could be rolled now."""
    task = automatic_task(viewer, character)
    return task if task and task.has_its_time() and not task.waiting() else None


def room_for(viewer: Viewer, character: Character) -> int:
    """The most that stays set aside as time passes: one roll's cost, or all of it while there is no roll to price."""
    task = task_of(viewer, character)
    return (task.price()[0] or work_row(viewer, character).set_aside) if task else 0


def why_it_ends(task: Task) -> Refused | None:
    """Why this work should end now, or None.

    Work that is only out of reach waits, if ending it would lose set-aside time.
    """
    character = task.character
    if character.npc:
        return Refused("not_active", f"{character.name} is an NPC now.")
    over = task.over() if task.is_known_to(task.player) else None
    waits = over and task.is_only_out_of_reach(over) and work_row(task.player, character).set_aside
    return rolling.not_active(character) or (None if waits else over)


def ready_at(viewer: Viewer, character: Character, lacking: int) -> datetime | None:
    """The tick by which a character will have gained this much more time, if the real-time clock runs."""
    today = viewer.campaign.today
    since = character.away_until if character.away else today
    return when_time_comes(viewer, max(since - today, 0) + lacking) if since is not None and lacking > 0 else None


def ready_on(viewer: Viewer, character: Character, lacking: int) -> str | None:
    """The date by which a character will have gained this much more time, if there is a calendar."""
    since = character.away_until if character.away else viewer.campaign.today
    return date_at(viewer.campaign, since + lacking) if since is not None and lacking > 0 else None


def expires_first(viewer: Viewer, task: Task, lacking: int) -> str | None:
    """The work's deadline in words, if it passes before the clock has given this much more time."""
    deadline, today = task.deadline(), viewer.campaign.today
    since = (task.character.away and task.character.away_until) or today
    return when(viewer.campaign, deadline) if deadline is not None and today <= deadline < since + lacking else None


def _chief_reason_to_wait(task: Task) -> Refused | None:
    """A closed table is the reason only if the work could go on once it opened."""
    waiting = task.waiting()
    return (task.own_refusal() if waiting and waiting.code == "table_closed" else None) or waiting


def work_info(viewer: Viewer, task: Task) -> WorkInfo:
    """The info of a task, for a viewer who knows of it.

    A reading plan's next text is one that every player knows of.
    """
    character, target, work = task.character, task.target, work_row(viewer, task.character)
    cost, waiting = task.price()[0], viewer.worded(_chief_reason_to_wait(task))
    toward = min(task.time_held, cost)
    info: WorkInfo = {
        "text": target.text_id,
        "skill": skill_name(viewer, target.skill_id) or None,
        "lesson": target.lesson_id,
        "project": target.project_id,
        "approach": task.approach_name(),
        "wanted": target.wanted,
        "auto": work.auto,
        "times": work.times if work.auto else None,
        "makes_rolls": task.makes_rolls,
        "cost": cost,
        "toward": toward,
        "set_aside": work.set_aside,
        "ready": toward == cost and not waiting,
        "waiting": refusal_info(waiting),
        "title": task.title,
        "private": viewer.is_gm and not task.is_known_to(viewer.as_everyone()),
        "keep_url": keep_url(viewer, character, target, task.approach_name()),
        "ready_at": ready_at(viewer, character, cost - toward),
        "ready_on": ready_on(viewer, character, cost - toward),
        "expires_first": expires_first(viewer, task, cost - toward),
    }
    if viewer.may_act_for(character) and task.has_option():
        info["option"] = task.option(viewer)
    return info


def awaits_a_roll(work: WorkInfo | None) -> bool:
    """Whether its player could roll it now. A teacher who has the time still waits for a student."""
    return bool(work and work["ready"] and work["makes_rolls"])
