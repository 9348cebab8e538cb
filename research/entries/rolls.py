"""Working on a project, alone or together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Literal

import msgspec
from django.db.models import Q

from campaigns.entries.rewards import rewards_in_short, shared_rewards
from campaigns.models import Character, Entry
from campaigns.queries.kinds import ANY_NUMBER, KINDS, ONE, Highlight, Wording, in_role, moved, ran_by_itself, subject
from campaigns.queries.log import rewards_of
from campaigns.queries.sketches import Sketch
from campaigns.queries.tabs import fees_in_short
from campaigns.queries.viewer import Viewer
from campaigns.rules.words import MOST_NAMES, and_list, count, first_capital, how_often
from research.entries.base import Movement, OnProject, project_of
from research.entries.phrases import rows_landed_on
from research.models import Discovery, Roadblock
from research.queries.state import sees_goal, sees_numbers
from research.rules.method import Sight, gains, steps_moved
from research.rules.methods import METHODS


def _skill_roll(viewer: Viewer, character: Character, face: int, mod: int) -> str:
    skill = f"{mod}%" if viewer.sees_sheet(character) else "their skill"
    return f"{face} is {'within' if face <= mod else 'over'} {skill}"


def turns_taken(viewer: Viewer, turns: Sequence[Entry]) -> str:
    who = viewer.rows.some(Character, sorted({each.character_id or 0 for each in turns}))
    names = and_list([each.name for each in who]) if len(who) <= 3 else count(len(who), "character")
    project, counts = project_of(viewer, turns[0]), set(Counter(each.character_id for each in turns).values())
    taken, up_to = max(counts), "up to " * (len(counts) > 1)
    if project.is_ominous and all(each.npc for each in who):
        return f"{names} pursued “{project.title}”" + f" {up_to}{how_often(taken)}" * (taken > 1)
    did = "came round" if project.endless else "took a turn"
    if taken > 1:
        did = f"came round {up_to}{how_often(taken)}" if project.endless else f"took {up_to}{taken:,} turns"
    return f"“{project.title}” {did} for {names}"


class Worked(Movement, frozen=True):
    is_roll = builds_on_work = True

    method: str
    # Successes and insight: what it gained, and the chance that it had of each.
    gains: tuple[int, int]
    chances: tuple[float, float]
    fee: str

    @classmethod
    def sum_up(cls, viewer: Viewer, rolls: Sequence[Entry]) -> str:
        data = [cls.of(each) for each in rolls]
        gained = f": {gains(*(sum(each.gains[place] for each in data) for place in (0, 1)))}"
        if project_of(viewer, rolls[0]).is_upkeep:
            gained = ""
        elif not METHODS[data[0].method].has_insight:
            step, before, after = project_of(viewer, rolls[0]).step_name, data[0].progress[0], data[-1].progress[1]
            steps = sum(each.progress[1] - each.progress[0] for each in data)
            # Others may have moved the work too, between these rolls.
            went = f"{step} {before} → {after}" if steps == after - before else steps_moved(steps, step)
            gained = f": {went}" if steps else ""
        found = [
            f"“{each.title}”" for roll, entry in zip(data, rolls, strict=True) for each in roll.found(viewer, entry)
        ]
        given = rewards_in_short(viewer, rewards_of(viewer, rolls))
        opening = super().sum_up(viewer, rolls) + gained
        if ran_by_itself(rolls[0]):
            opening = turns_taken(viewer, rolls) + gained
            given = given if len(given) <= MOST_NAMES else [*given[:3], count(len(given) - 3, "other reward")]
        for rows in rows_landed_on([each.row_said() for each in data]):
            opening += f"{';' if gained else ':'} {rows}"
        stopped, done = data[-1].stopped_or_done(viewer, rolls[-1])
        ominous = project_of(viewer, rolls[0]).is_ominous
        revealed, finished = ("brought about", "filled the clock") if ominous else ("discovered", "finished it")
        news = {f"{revealed} {and_list(found)}": found, "met a roadblock": stopped, finished: done}
        return "; ".join([opening, *filter(news.get, news), *given, *fees_in_short(rolls)])

    def insight_gained(self) -> int:
        return self.gains[1]

    def in_short(self, viewer: Viewer, entry: Entry) -> str:
        (successes, insight), place = self.gains, self.place(viewer, entry)
        if successes < 0:
            return f"A setback: {place}" if place else "A setback"
        if not METHODS[self.method].has_insight:
            return first_capital(place) or ("Time well spent" if successes else "No headway this time")
        if successes:
            return first_capital(f"{gains(successes, 0)}: {place}" if place else gains(successes, 0))
        return f"Getting closer: insight +{insight}" if insight else "No headway this time"

    def outcome(self, viewer: Viewer, entry: Entry, headline: str, detail: str) -> Wording:
        successes, insight = self.gains
        words = Wording(
            headline,
            detail,
            "success" if successes > 0 else "progress" if insight else "miss",
            results={"gained": {"successes": successes, "insight": insight}},
            fee=self.fee,
            outcome=self.in_short(viewer, entry),
            working=detail,
        )
        return self.with_consequences(viewer, entry, words)

    @classmethod
    def sketch(cls, viewer: Viewer, rolls: Sequence[Entry]) -> Sketch:
        sketch = super().sketch(viewer, rolls)
        if len(rolls) == 1 and (given := shared_rewards(viewer, list(rewards_of(viewer, rolls)))):
            sketch["given"] = given
        return sketch


class Attempted(Worked, frozen=True):
    name, label = "attempt", "Attempt"
    about, roles = ("project", "character"), {"subject": ONE}
    comes_in_runs = True

    facts: dict[str, int | bool | list[int] | None]
    # What the row of a table said when the roll landed on it.
    text: str = ""
    # It was a turn of a project that runs by itself.
    by_itself: bool = False
    # What the approach was called at the time, and whether this roll took the last of its steps.
    approach: str = ""
    used_it_up: bool = False

    def row_said(self) -> str:
        return self.text

    def resting_on_it(self, viewer: Viewer, entry: Entry) -> Sequence[Q]:
        """A roll on an activity's table that moved no steps, such as a week's wages, touches nobody else's.

        A fee such as rent touches no other at all, unless their number leads to a discovery or a roadblock.
        """
        chains, project = super().resting_on_it(viewer, entry), project_of(viewer, entry)
        if project.is_upkeep and not any(viewer.rows.under(project, story) for story in (Discovery, Roadblock)):
            return [chain & ~Q(kind=self.name) for chain in chains]
        if self.method == "table" and not any(self.gains) and project.endless:
            return [chain & Q(character_id=entry.character_id) for chain in chains]
        return chains

    def check(self) -> None:
        for numbers, sheet in product((True, False), repeat=2):
            try:
                METHODS[self.method].explain(self.facts, Sight(numbers, sheet))
            except (LookupError, TypeError, ValueError):
                raise ValueError("its facts are not those of its method") from None

    @classmethod
    def sketch(cls, viewer: Viewer, rolls: Sequence[Entry]) -> Sketch:
        sketch, project = super().sketch(viewer, rolls), project_of(viewer, rolls[-1])
        if project.rules.uses_card and "finished" not in sketch:
            before, after = moved(rolls, "project.crossed") or ((), ())
            sketch["card"] = {
                "numbers": [(number, number in project.crossed) for number in range(1, project.die + 1)],
                "fresh": [number for number in after if number not in before],
                "hits": [hit for each in map(cls.of, rolls) for hit in METHODS[each.method].hits(each.facts)],
            }
        return sketch

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        character, project = subject(viewer, entry), project_of(viewer, entry)
        sight = Sight(sees_numbers(viewer, project), viewer.sees_sheet(character), project.step_name)
        taken = self.progress[1] - self.progress[0]
        # A roadblock or the goal may have let only some of the steps through.
        unused = self.gains[0] - taken if taken > 0 and self.place(viewer, entry) else 0
        counts_steps = "steps" in self.facts
        facts = self.facts | {"steps": taken} if unused and counts_steps else self.facts
        detail = METHODS[self.method].explain(facts, sight)
        stopped, done = self.stopped_or_done(viewer, entry) if unused else (False, False)
        if stopped:
            held = f"and {unused} more held back" if counts_steps else f"with {unused} held back"
            detail = f"{detail.removesuffix('.')}, {held}."
        elif unused and self.completed and (done or sees_goal(viewer, project)):
            detail = f"{detail.removesuffix('.')}, {'and' if counts_steps else 'with'} {unused} past the goal."
        if self.facts.get("steps", self.gains[0]) != self.gains[0] <= 0 and not project_of(viewer, entry).endless:
            detail = f"{detail.removesuffix('.')}, as far as there were any to lose."
        if self.approach:
            detail = f"{self.approach}: {detail}" + " That approach is now used up." * self.used_it_up
        words = self.outcome(viewer, entry, f"{character.name} {project.wording.deed(project.title)}", detail)
        if self.approach:
            words = replace(words, results={**words.results, "approach": self.approach})
        if self.by_itself:
            words = replace(words, headline=turns_taken(viewer, [entry]))
        if project_of(viewer, entry).is_upkeep and not words.news:
            return replace(words, outcome="", mood="")
        text = f"{self.text}." if self.text[-1:].isalnum() else self.text
        # A row that says or pays something is no miss for gaining no steps.
        eventful = not self.gains[0] and (text or project_of(viewer, entry).endless)
        return replace(
            words,
            detail=f"{text} {words.detail}".strip(),
            outcome=self.text or ("The work is done" if eventful else words.outcome),
            mood="" if eventful else words.mood,
            shows_dice=sight.sheet or not self.facts.get("pool"),
            # An NPC may be an enemy, whose best is nothing to cheer.
            highlight=None if character.npc else self._highlight(sight),
        )

    def _highlight(self, sight: Sight) -> Highlight | None:
        """A natural that counts, or else the best or the worst row, which is among a table's hidden numbers."""
        if natural := self.facts.get("natural") or self.facts.get("moved"):
            return {"tone": "best" if natural == 1 else "worst", "words": f"Natural {self.facts.get('shown')}"}
        if sight.numbers and (rank := self.facts.get("rank")):
            tone: Literal["best", "worst"] = "best" if rank == 1 else "worst"
            return {"tone": tone, "words": f"The {tone} result"}
        return None


class TeamFacts(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A team roll's numbers: each teammate's, in the cast's order, and then the project's die, if anyone passed."""

    mods: list[int]
    passed: list[bool]
    face: int | None = None
    insight: int = 0
    help: int = 0
    hit: bool = False


class TeamRolled(Worked, frozen=True):
    name, label = "team_roll", "Team roll"
    roles, least_dice = {"teammate": (2, ANY_NUMBER[1])}, 2

    facts: TeamFacts

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        team, facts = in_role(viewer, entry, "teammate"), self.facts
        rolls = "; ".join(
            f"{character.name}'s {_skill_roll(viewer, character, face, mod)}"
            for character, (_, face), mod in zip(team, entry.dice, facts.mods, strict=False)
        )
        verdict = "Nobody passed"
        if facts.face:
            bonuses = [(sum(facts.passed) - 1, "teamwork"), (facts.help, "help")]
            target = f"insight {facts.insight}" + "".join(f" + {size} {name}" for size, name in bonuses if size)
            verdict = f"{facts.face} is {'at or under' if facts.hit else 'over'} {target}"
        who = f"{and_list([each.name for each in team])} worked together on “{project_of(viewer, entry).title}”"
        return self.outcome(viewer, entry, who, f"{rolls}. {verdict}: {gains(*self.gains)}.")


class Helped(OnProject, frozen=True):
    name, label = "help", "Help"
    about, roles, least_dice = ("project", "character"), {"helper": ONE, "helped": ONE}, 1
    is_roll = builds_on_work = True

    mod: int
    passed: bool
    fee: str

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        helper, [helped] = subject(viewer, entry), in_role(viewer, entry, "helped")
        roll = _skill_roll(viewer, helper, entry.dice[0][1], self.mod)
        return Wording(
            f"{helper.name} helped {helped.name} with “{project_of(viewer, entry).title}”",
            f"{roll}: {f'{helped.name} gains +1 help' if self.passed else 'no help this time'}.",
            "progress" if self.passed else "miss",
            results={"passed": self.passed},
            fee=self.fee,
            outcome=f"{helped.name} gains +1 help" if self.passed else "No help this time",
            working=f"{roll}.",
        )


class OnResearcher(OnProject, frozen=True):
    about, roles = ("project", "character"), {"subject": ONE}
    in_recap = False

    def resting_on_it(self, viewer: Viewer, entry: Entry) -> Sequence[Q]:
        kinds = (*(name for name in OnProject.names() if KINDS[name].is_roll), self.name)
        return [Q(project_id=entry.project_id, parts__character_id=entry.character_id, kind__in=kinds)]


class ExtraAttemptsGiven(OnResearcher, frozen=True):
    name, label = "extra_attempts", "Extra attempts"

    amount: int

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        change = f"{'gained' if self.amount > 0 else 'lost'} {count(abs(self.amount), 'extra attempt')}"
        return Wording(f"{subject(viewer, entry).name} {change} at “{project_of(viewer, entry).title}”")


class Volunteered(OnResearcher, frozen=True):
    name, label = "volunteer", "Volunteering"

    rolls: int

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        offer = f"volunteered for {count(self.rolls, 'team roll')}" if self.rolls else "withdrew from the team rolls"
        return Wording(f"{subject(viewer, entry).name} {offer} on “{project_of(viewer, entry).title}”")
