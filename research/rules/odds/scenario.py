"""A party on a project, and what its forecast means in the campaign's time."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple

from campaigns.rules.sheets import Sheet
from research.rules import limits
from research.rules.approaches import Stance, stances, terms_by
from research.rules.methods import METHODS, terms_for
from research.rules.methods.table import row_chances
from research.rules.odds.approaches import Choice, preferences
from research.rules.odds.budget import Budget
from research.rules.odds.forecast import Forecast, Forecasts, Start, forecast, forecasts
from research.rules.odds.turns import MOST_ATTEMPTS, Worker, attempts_in, time_taken
from research.rules.odds.wording import stand_in
from research.rules.rhythm import Rhythm
from research.rules.terms import ApproachTerms, Terms

# The skill of a sample party, while the project lists none. No real skill has this name.
UNNAMED_SKILL = ""
SAMPLE_INTELLIGENCE = 2


class PartyMember(NamedTuple):
    """A character in a scenario.

    `downtime` is None if they pay none. `paced` is their attempts since the clock moved.
    """

    name: str
    sheet: Sheet
    used: int = 0
    extra: int = 0
    downtime: int | None = None
    paced: int = 0
    away: bool = False
    # The time set aside for this project, if it is their standing work.
    set_aside: int | None = None
    # For someone who is away: the time until their day of return, if they have one.
    back_in: int | None = None

    def absence(self, advance: int) -> int | None:
        """How much of an advance passes before they are here, or None if they are still away at its end."""
        if not self.away:
            return 0
        return self.back_in if advance and self.back_in is not None and self.back_in <= advance else None


class Span(NamedTuple):
    attempts: int
    time: int


@dataclass(frozen=True)
class Scenario:
    """A party, in turn order, at work on a project. Its figures are worked out when first asked for."""

    terms: Terms
    party: Sequence[PartyMember]
    start: Start
    pace: int | None = None
    downtime_cap: int | None = None
    today: int = 0
    deadline: int | None = None
    # Whether the party is made up, for a campaign that has no characters yet.
    sample: bool = False
    # It is one character's copy of a template. Their Intelligence has made the goal in `terms` this much `shorter`.
    alone: bool = False
    shorter: int = 0
    # It runs by itself, so everyone makes one attempt at each turn, whatever time they have.
    rhythm: Rhythm | None = None
    # Its copies share this, so it covers all the forecasts that go into one answer.
    budget: Budget = field(default_factory=Budget, compare=False)

    @property
    def who(self) -> str:
        """The party, as the subject of a sentence."""
        if self.sample:
            return "a sample character" if self.alone else "a sample party"
        return self.party[0].name if self.alone and self.party else "this party"

    def own_goal(self, goal: int) -> int:
        """What a goal, as the GM would set it, comes to for this party."""
        return max(goal - self.shorter, 1)

    @property
    def expired(self) -> bool:
        return self.deadline is not None and self.today > self.deadline

    @cached_property
    def team(self) -> list[Worker]:
        return [
            Worker(
                limits.mod(self.terms, member.sheet),
                0
                if self.expired or limits.below_minimum(self.terms, member.sheet)
                else limits.attempts_left(self.terms, member.sheet, used=member.used, extra=member.extra),
                1 if self.rhythm else limits.cost(self.terms, member.sheet),
                pays_fees=member.downtime is not None,
                stances=stances(self.terms, member.sheet),
            )
            for member in self.party
        ]

    @cached_property
    def forecasts(self) -> Forecasts:
        return forecasts(self.terms, self.team, self.start, budget=self.budget)

    @cached_property
    def forecast(self) -> Forecast:
        return self.forecasts.reaching(self.terms.goal)

    @cached_property
    def rough_forecast(self) -> Forecast:
        """A quicker forecast, for the goal alone. A chance below 1e-10 or so may come out as 0."""
        ahead = forecasts(self.terms, self.team, self.start, remote=False, goal_only=True, budget=self.budget)
        return ahead.reaching(self.terms.goal)

    def changed(self, **settings: Any) -> "Scenario":
        """A copy with these settings changed. None takes a setting back to its default."""
        own = {name: settings.pop(name) for name in ("pace", "deadline") if name in settings}
        if "goal" in settings:
            settings["goal"] = self.own_goal(settings["goal"])
        return replace(self, terms=terms_for(**vars(self.terms) | settings), **own)

    @property
    def sample_scores(self) -> tuple[int, ...]:
        """The made-up party's scores. A table that names no skill is taken to mean it, so they have none."""
        terms, method = self.terms, METHODS[self.terms.method]
        names_none = terms.skills in ((), (UNNAMED_SKILL,)) and not any(each.checks for each in terms.approaches)
        return tuple(0 if method.has_rows and names_none else score for score in method.sample_scores)

    def with_sample_party(self) -> "Scenario":
        """A copy with a made-up party: newcomers with no downtime, and one skill each at a score that
        suits the method.
        """
        skills = self.terms.skills or (UNNAMED_SKILL,)
        checked = [check.skill for approach in self.terms.approaches for check in approach.checks]
        party = [
            PartyMember(
                stand_in(number, score),
                Sheet(dict.fromkeys([skills[0], *checked], score), {}, SAMPLE_INTELLIGENCE),
                downtime=0,
            )
            for number, score in enumerate(self.sample_scores, 1)
        ]
        return replace(self.changed(skills=skills), party=party[1:2] if self.alone else party, sample=True)

    def under(self, method: str) -> "Scenario":
        """The same project by a method. A DC means something else in each, so another takes its own usual one."""
        if method == self.terms.method:
            return self
        other = self.changed(method=method, dc=None, learning_dc=None, approaches=None)
        return other.with_sample_party() if self.sample else other

    def time(self, attempts: int) -> int:
        taken = time_taken(self.team, attempts, together=self.terms.team_only, pace=self.pace)
        return self.rhythm.time_for(taken) if self.rhythm else taken

    def attempts(self, time: int) -> int:
        """The reverse of `time`."""
        each_has = self.rhythm.turns_in(time) if self.rhythm else time
        return attempts_in(self.team, each_has, together=self.terms.team_only, pace=self.pace)

    def span(self, chance: float, forecast: Forecast | None = None) -> Span | None:
        """What it takes to have this chance of the goal, or of whatever another of its forecasts is for."""
        attempts = (forecast or self.forecast).attempts_for(chance)
        return None if attempts is None else Span(attempts, self.time(attempts))

    @cached_property
    def chance_by_deadline(self) -> float | None:
        return (
            None
            if self.deadline is None or self.terms.endless
            else self.chance_on_downtime(advance=max(self.deadline - self.today, 0))
        )

    @cached_property
    def over_the_cap(self) -> list[PartyMember]:
        """Those whose balance the clock can never bring up to the cost of an attempt."""
        cap, pairs = self.downtime_cap, zip(self.party, self.team, strict=True)
        payers = ((member, worker) for member, worker in pairs if member.downtime is not None and worker.left != 0)
        return [member for member, worker in payers if cap is not None and worker.cost > cap]

    @cached_property
    def choices(self) -> dict[tuple[Stance, ...], list[Choice]]:
        """The approaches that a worker with these stances may come to take, best first."""
        return {each: preferences(self.terms, each, self.budget) for each in {worker.stances for worker in self.team}}

    def first_choice(self, member: PartyMember) -> ApproachTerms | None:
        choices = self.choices[stances(self.terms, member.sheet)]
        return self.terms.approaches[choices[0].place] if choices else None

    @cached_property
    def row_chances(self) -> list[float]:
        """The chance of each row of a table, averaged over those who may roll, each by their best approach.

        There are none once every approach is used up.
        """
        if not METHODS[self.terms.method].has_rows or self.terms.room == 0:
            return []
        able = [member for member, worker in zip(self.party, self.team, strict=True) if worker.left != 0] or self.party
        rolls = ((terms_by(self.terms, self.first_choice(member), member.sheet), member.sheet) for member in able)
        each = (row_chances(terms, limits.mod(terms, sheet)) for terms, sheet in rolls)
        return [fmean(row) for row in zip(*each, strict=True)]

    def _downtime_gained(self, member: PartyMember, downtime: int, *, cost: int, advance: int) -> int:
        """What the clock gives someone who spends as fast as they may.

        At the cap it gives nothing, except to standing work. Whoever needs that is taken to choose it.
        """
        cap = self.downtime_cap
        if cap is None or (not self.terms.team_only and (cap < cost or member.set_aside is not None)):
            return advance
        if cap < cost:
            return 0
        if self.pace is None:
            return advance
        over = downtime - max(self.pace - member.paced, 0) * cost - cap
        return advance if over < 0 else max(advance - over // (self.pace * cost) - 1, 0)

    def chance_on_downtime(self, *, advance: int = 0) -> float:
        """The chance of finishing on the downtime in hand, and on what the clock gives as it moves `advance` on.

        Under a pace, the clock is taken to move by 1 at a time, which allows the most attempts.
        """
        team = []
        for member, worker in zip(self.party, self.team, strict=True):
            if (absence := member.absence(advance)) is None:
                team.append(worker._replace(left=0))
                continue
            caps, present = [] if worker.left is None else [worker.left], advance - absence
            if self.rhythm:
                caps.append(self.rhythm.turns_in(advance))
            elif member.downtime is not None and worker.cost:
                gained = self._downtime_gained(member, member.downtime, cost=worker.cost, advance=present)
                caps.append((member.downtime + (member.set_aside or 0) + gained) // worker.cost)
            if self.pace is not None:
                caps.append((self.pace if absence else max(self.pace - member.paced, 0)) + self.pace * present)
            team.append(worker._replace(left=min(caps, default=None)))
        # Nothing changes if the project is as good as certain to be over before anyone has to stop.
        over_by = len(self.forecast.curve) - 1 if self.forecast.chance == 1 else MOST_ATTEMPTS
        if all(new == old or (new.left or 0) >= over_by for new, old in zip(team, self.team, strict=True)):
            return self.forecast.chance
        return forecast(self.terms, team, self.start, self.budget).chance
