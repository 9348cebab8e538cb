"""Random play with standing work, caps and fees, and the check that every day is accounted for."""

from collections import Counter

from campaigns.models import AutoRolls, Character, Entry, TabLine, Work
from campaigns.queries.kinds import KINDS
from campaigns.queries.log import with_casts
from tests.cast import id_of
from tests.research.random_play import RandomPlay

FEES = ["", "2.5 gp", "1d4 GP", "a candle"]


class RandomWeeks(RandomPlay):
    def __init__(self, seed):
        super().__init__(seed)
        game = self.game
        game.gm.patch("", downtime_cap=[None, 3, 16, 25][seed % 4])
        self.spares = [self._spare() for _ in range(3)]
        for path in (*self.projects, *self.texts):
            game.gm.patch(path, fee=self.pick(FEES), cost=self.pick([1, 2, 5]))
        game.gm.patch(f"lessons/{self.lessons[0]}/", fee="1 gp")

    def _spare(self):
        """Work that costs too much ever to be rolled, and the path that deletes it."""
        game, kind = self.game, self.pick(["text", "project", "lesson"])
        if kind != "lesson":
            path = game.text(cost=900, die=20) if kind == "text" else game.project(cost=900)
            return {kind: id_of(path)}, path
        teacher = game.character(npc=True, Lore=50)
        offer = game.gm.post("lessons/", teacher=teacher, skill="Lore", die=20, cost=900)
        return {kind: offer["id"]}, f"characters/{teacher}/"

    def _moves(self):
        pick, who = self.pick, self.pick(self.characters[:-1])
        work = [
            *({"project": id_of(each)} for each in self.projects),
            {"text": id_of(pick(self.texts))},
            {"lesson": pick(self.lessons)},
            {"skill": "Lore", "wanted": 8},
            *(spare for spare, _ in self.spares),
        ]
        return [
            *super()._moves(),
            (22, "post", f"characters/{who}/keep-at/", {**pick(work), "auto": pick([True, True, False])}),
            (2, "delete", f"characters/{who}/keep-at/", {}),
            (16, "post", "advance/", {"amount": pick([2, 7, 20]), "downtime": pick([True] * 5 + [False])}),
            (3, "post", f"characters/{who}/settle/", {}),
            (3, "patch", f"characters/{who}/", {"away": pick([True, False, False])}),
        ]

    def change_prices_or_delete(self):
        gm, pick = self.game.gm, self.pick
        gm.patch(pick([*self.projects, *self.texts]), **pick([{"fee": pick(FEES)}, {"cost": pick([1, 9])}]))
        gm.patch("", downtime_cap=pick([None, 0, 3, 16]))
        gm.delete(self.spares.pop(0)[1])
        self.spares.append(self._spare())


def moved(entry, *figures):
    return sum(after - before for figure, _, before, after in entry.changes if figure in figures)


def assert_accounted_for(game):
    """What was given and lost is read from what the entries say, and not from the changes that they made."""
    total = Counter()
    for entry in with_casts(list(Entry.objects.filter(voided_by=None).exclude(kind="void"))):
        if entry.kind in ("advance", "grant"):
            total["given"] += entry.data["amount"] * len(entry.everyone) - entry.data.get("missed", 0)
        if KINDS[entry.kind].is_roll:
            total["spent"] -= moved(entry, "character.downtime", "work.set_aside")
        total["lost"] += entry.data.get("lost", 0)
        if entry.kind in ("settle", "lesson", "reward_tab"):
            total["tab"] += moved(entry, "tabline.hundredths")
        else:
            total["tab"] -= sum(hundredths for _, hundredths, *_ in entry.charges)
    held = sum(Character.objects.values_list("downtime", flat=True))
    set_aside = sum(Work.objects.values_list("set_aside", flat=True))
    assert total["given"] == total["spent"] + held + set_aside + total["lost"]
    assert total["tab"] == sum(TabLine.objects.values_list("hundredths", flat=True))
    assert not AutoRolls.objects.exists()
    for sheet in game.gm.list("characters/"):
        assert sheet["work"] or not sheet["set_aside"]
