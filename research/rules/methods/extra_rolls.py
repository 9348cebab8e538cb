from collections import Counter

from campaigns.rules.dice import Dice
from campaigns.rules.words import count
from research.rules.method import Facts, Outcome, Position, Sight, d20_sum, dc_name, gains
from research.rules.methods.notecard import Notecard
from research.rules.terms import Terms

# The three usual sizes: a quarter or so of the card starts crossed off, and Intelligence limits the attempts.
SIZES = {
    "trivial": {"die": 5, "head_start": 1, "limit": "intelligence"},
    "standard": {"die": 20, "head_start": 5, "limit": "intelligence"},
    "vast": {"die": 100, "head_start": 25, "limit": "intelligence"},
}


def earned(total: int, dc: int) -> int:
    return 1 if total < dc else 2 + (total - dc) // 5


class ExtraRolls(Notecard):
    name = "extra_rolls"
    title = "Extra rolls"
    blurb = "A skill check earns rolls on a notecard: one for a miss, two for a pass, and one more for every 5 over."
    dice_order = "a d20, then each die that it earned"
    order = 7
    settings = ("die", "crossed", "dc", "bonus")
    dice_tell_numbers = True

    def attempt(self, terms: Terms, at: Position, dice: Dice) -> Outcome:
        d20 = dice.roll(20)
        crossed, hits, new = set(at.crossed), list[int](), list[int]()
        for _ in range(earned(d20 + at.mod, terms.dc)):
            face = dice.roll(terms.die)
            (hits if face in crossed else new).append(face)
            crossed.add(face)
        facts = {"d20": d20, "mod": at.mod, "dc": terms.dc, "hits": hits, "new": new}
        return Outcome(len(hits), len(new), frozenset(new), facts=facts)

    def repeats(self, terms: Terms, mod: int) -> dict[int, float]:
        faces = Counter(earned(face + mod, terms.dc) for face in range(1, 21))
        return {rolls: ways / 20 for rolls, ways in faces.items()}

    def hits(self, facts: Facts) -> list[int]:
        return list(facts["hits"])

    def explain(self, facts: Facts, sight: Sight) -> str:
        hits, new = facts["hits"], facts["new"]
        check = f"{d20_sum(facts['d20'], facts['mod'], sight)} against {dc_name(facts['dc'], sight)}"
        card = [
            f"{', '.join(map(str, faces))} {'was' if len(faces) == 1 else 'were'} {what}"
            for faces, what in ((new, "new"), (hits, "already crossed off"))
            if faces
        ]
        rolls = count(len(hits) + len(new), "roll")
        return f"{check} earns {rolls}. {'; '.join(card)}: {gains(len(hits), len(new))}."


METHOD = ExtraRolls()
