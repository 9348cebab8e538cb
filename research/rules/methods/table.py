from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate, pairwise, product

from campaigns.rules.dice import Dice
from campaigns.rules.dice_sums import MOST_DICE
from campaigns.rules.words import and_list, plural
from research.rules.method import Facts, Method, Outcome, Position, Sight, Step, dc_name, steps_moved
from research.rules.rows import Handful, read_roll
from research.rules.terms import Terms


def _written(terms: Terms) -> Handful:
    """The table's dice. A pool takes the highest single die, so a d66 gives it d6s."""
    roll = read_roll(terms.roll)
    return roll._replace(sides=6) if terms.pool and roll.is_d66 else roll


def handful(terms: Terms, mod: int) -> Handful:
    roll = _written(terms)
    return roll._replace(dice=min(mod, MOST_DICE) if mod > 0 else 2) if terms.pool else roll


def _reads_mod(terms: Terms) -> bool:
    return terms.adds_mod or terms.pool or terms.roll_under


def _total(terms: Terms, mod: int, shown: int) -> int:
    """The total that is looked up in the table, when the dice show this much."""
    rolled = mod - shown if terms.roll_under else shown + mod * (terms.adds_mod and not terms.pool)
    return rolled - terms.dc * terms.against_dc


def plain_ends(terms: Terms) -> tuple[int, int] | None:
    """The lowest and the highest total, if nothing is added to the dice or taken from them."""
    if _reads_mod(terms) or terms.against_dc:
        return None
    roll = _written(terms)
    return roll.dice * (11 if roll.is_d66 else 1), roll.dice * (66 if roll.is_d66 else roll.sides)


def _starts(terms: Terms) -> list[int]:
    return [row["from"] or 0 for row in terms.outcomes[1:]]


def _natural(terms: Terms, roll: Handful, shown: int) -> int:
    """1 for the die's best face and -1 for its worst, where naturals count. Otherwise 0."""
    if not terms.naturals or not roll.is_one_die:
        return 0
    best, worst = (1, roll.sides) if terms.roll_under else (roll.sides, 1)
    return (shown == best) - (shown == worst)


def _moved(terms: Terms, roll: Handful, shown: int, place: int) -> int:
    """The index of the row that applies, after a natural 1 or top face has moved it by one."""
    return min(max(place + _natural(terms, roll, shown), 0), len(terms.outcomes) - 1)


def _is_worse_than_a_miss(terms: Terms, place: int) -> bool:
    """Whether the lowest-ranked row has a milder miss above it: one that loses fewer steps, or that also fails."""
    steps = [row["steps"] for row in terms.outcomes]
    if not terms.counts_total and any(steps[place] < each <= 0 for each in steps):
        return True
    return place == 0 and (terms.against_dc or terms.roll_under) and _starts(terms)[0] < 0


def row_ranks(terms: Terms) -> list[int]:
    """For each row: 1 if it is the best, -1 if it is the worst, and otherwise 0.

    Rows are compared by their steps and then, if skill makes a higher total likelier, by their place. So a plain list
    of random events has neither. Nor has a table of two rows, which is only a pass or a miss. An ordinary miss is not
    the worst, even if no row is below it.
    """
    by_place = _reads_mod(terms) or terms.counts_total
    worth = [(row["steps"] * (not terms.counts_total), place * by_place) for place, row in enumerate(terms.outcomes)]
    ranks = [0] * len(worth)
    for rank, extreme in ((1, max(worth)), (-1, min(worth))):
        if len(worth) > 2 and worth.count(extreme) == 1:
            ranks[worth.index(extreme)] = rank
    return [0 if rank < 0 and not _is_worse_than_a_miss(terms, place) else rank for place, rank in enumerate(ranks)]


@lru_cache(maxsize=64)
def _sums_under(roll: Handful) -> list[int]:
    """Item n is the number of ways in which the dice add up to less than n."""
    if roll.is_d66:
        plain = [high - low for low, high in pairwise(_sums_under(Handful(roll.dice, 6)))]
        totals = [0] * (11 * len(plain))
        for (tens, these), (units, those) in product(enumerate(plain), repeat=2):
            totals[10 * tens + units] += these * those
        return [0, *accumulate(totals)]
    ways = [1]
    for _ in range(roll.dice):
        under = [0, *accumulate(ways + [0] * roll.sides)]
        ways = [under[total] - under[max(total - roll.sides, 0)] for total in range(len(under) - 1)]
    return [0, *accumulate(ways)]


def _ways_under(terms: Terms, mod: int, roll: Handful) -> list[int]:
    """Like `_sums_under`, but for a pool too. The last item counts every way."""
    dice, sides = roll
    if not terms.pool:
        return _sums_under(roll)
    if mod <= 0:
        return [0, *(sides**2 - (sides - face) ** 2 for face in range(sides + 1))]
    at_most_one_top = (sides - 1) ** dice + dice * (sides - 1) ** (dice - 1)
    return [0, *(face**dice for face in range(sides)), at_most_one_top, sides**dice]


def row_chances(terms: Terms, mod: int) -> list[float]:
    roll, added, starts = handful(terms, mod), _total(terms, mod, 0), _starts(terms)
    under = _ways_under(terms, mod, roll)

    def showing_under(shown: int) -> int:
        return under[min(max(shown, 0), len(under) - 1)]

    def totals_under(start: int) -> int:
        return under[-1] - showing_under(added - start + 1) if terms.roll_under else showing_under(start - added)

    ways = [high - low for low, high in pairwise([0, *map(totals_under, starts), under[-1]])]
    for natural in (1, roll.sides):
        place = bisect_right(starts, _total(terms, mod, natural))
        ways[place] -= 1
        ways[_moved(terms, roll, natural, place)] += 1
    return [each / under[-1] for each in ways]


def _face(roll: Handful, dice: Dice) -> int:
    return dice.roll_d66() if roll.is_d66 else dice.roll(roll.sides)


def _dice_in_words(facts: Facts, sight: Sight) -> str:
    faces, mod, shown = facts["faces"], facts["mod"], facts["shown"]
    if facts["pool"]:
        # The size of a pool is the roller's skill.
        if not sight.sheet or len(faces) == 1:
            return f"The dice give {shown}" if not sight.sheet else f"Rolled {shown}"
        listed = and_list([str(face) for face in faces])
        if shown > max(faces):
            return f"{listed}: more than one {max(faces)} counts as {shown}"
        return f"The {'highest' if mod > 0 else 'lower'} of {listed} is {shown}"
    dice = " + ".join(map(str, faces))
    if facts.get("under"):
        rolled = f"{dice} = {shown}" if len(faces) > 1 else f"Rolled {shown}"
        if not sight.sheet:
            return f"{rolled}, against their skill"
        by = f"{abs(mod - shown)} {'under' if shown < mod else 'over'}" if shown != mod else "exactly"
        return f"{rolled}, which is {by} the skill of {mod}".replace("-", "−")
    if mod is None:
        return f"{dice} = {shown}" if len(faces) > 1 else f"Rolled {shown}"
    return f"{dice} {'−' if mod < 0 else '+'} {abs(mod)} = {shown + mod}" if sight.sheet else f"{dice} + skill"


class OutcomeTable(Method):
    name = "table"
    title = "Table of outcomes"
    blurb = "Roll, and look the total up in the GM's table to see what comes of it."
    order = 10
    settings = (
        "roll",
        "adds_mod",
        "against_dc",
        "dc",
        "naturals",
        "pool",
        "roll_under",
        "counts_total",
        "outcomes",
        "bonus",
    )
    has_insight = False
    has_rows = True

    def attempt(self, terms: Terms, at: Position, dice: Dice) -> Outcome:
        roll = handful(terms, at.mod)
        faces = [_face(roll, dice) for _ in range(roll.dice)]
        shown = sum(faces)
        if terms.pool:
            shown = max(faces) + (faces.count(roll.sides) > 1) if at.mod > 0 else min(faces)
        total = _total(terms, at.mod, shown)
        plain = bisect_right(_starts(terms), total)
        place = _moved(terms, roll, shown, plain)
        row = terms.outcomes[place]
        steps = max(total, 1) if terms.counts_total else row["steps"]
        facts = {
            "faces": faces,
            "shown": shown,
            "pool": terms.pool,
            "mod": at.mod if _reads_mod(terms) else None,
            "dc": terms.dc if terms.against_dc else None,
            "moved": place - plain,
            "steps": steps,
        }
        rare = {"under": terms.roll_under, "natural": _natural(terms, roll, shown), "rank": row_ranks(terms)[place]}
        facts |= {name: value for name, value in rare.items() if value}
        return Outcome(steps, facts=facts, row=row)

    def steps(self, terms: Terms, at: Position) -> list[Step]:
        if terms.counts_total:
            under = _ways_under(terms, at.mod, handful(terms, at.mod))
            ways = ((shown, high - low) for shown, (low, high) in enumerate(pairwise(under)) if high > low)
            return [Step(each / under[-1], max(_total(terms, at.mod, shown), 1), 0) for shown, each in ways]
        chances = row_chances(terms, at.mod)
        return [Step(chance, row["steps"], 0) for chance, row in zip(chances, terms.outcomes, strict=True)]

    def settings_in_use(self, terms: Terms) -> tuple[str, ...]:
        in_use = {"dc": terms.against_dc and not terms.has_dcs_by_approaches, "bonus": _reads_mod(terms)}
        return tuple(name for name in self.settings if in_use.get(name, True))

    def dice_to_roll(self, terms: Terms) -> str:
        dice, sides = roll = _written(terms)
        if terms.pool:
            return f"a d{sides} for each point of skill (at most {MOST_DICE}; with none, roll two)"
        return (f"{dice}d{sides}" if dice > 1 else f"a d{sides}") + " (two d6, the tens first)" * roll.is_d66

    def may_gain(self, terms: Terms, at: Position) -> bool:
        rows = (row for chance, row in zip(row_chances(terms, at.mod), terms.outcomes, strict=True) if chance)
        eventful = (row["steps"] > 0 or row["text"] or row["tell_gm"] or row["gives"] for row in rows)
        return terms.counts_total or any(eventful)

    def explain(self, facts: Facts, sight: Sight) -> str:
        words, steps = _dice_in_words(facts, sight), facts["steps"]
        if facts["dc"] is not None:
            words += f" against {dc_name(facts['dc'], sight)}"
        if facts["moved"]:
            words += f", and a natural {facts['shown']} makes it one row {'better' if facts['moved'] > 0 else 'worse'}"
        if not steps:
            return f"{words}."
        return f"{words}: {steps_moved(steps, sight.step_name)}."

    def describe_insight(self, terms: Terms, insight: int, *, numbers: bool) -> str:
        dice = self.dice_to_roll(terms) + (" and add your skill" if terms.adds_mod else "")
        if terms.roll_under:
            dice = f"{self.dice_to_roll(terms)} and take it from your skill"
        elif terms.pool:
            dice = f"a d{_written(terms).sides} for each point of skill and take the highest"
        one_dc = not any(each.checks for each in terms.approaches)
        against = f", against {dc_name(terms.dc, Sight(numbers and one_dc))}" if terms.against_dc else ""
        gained = f"The total is the {plural(terms.step_name)} gained"
        then = gained if terms.counts_total else "The table says what comes of it"
        return f"Roll {dice}{against}. {then}."


METHOD = OutcomeTable()
