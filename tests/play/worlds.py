"""Random campaigns in which much happens as time passes."""

from tests.cast import Game, id_of
from tests.research.outcome_tables import DEGREES

DAYS = 45


def make_world(chance):
    """Six characters at projects, a book and lessons, with a cap, deadlines, locks, absence and routines."""
    game, pick = Game(downtime_cap=chance.choice([None, 0, 4, 9, 14])), chance.choice
    party = [
        game.character(name=f"Worker {n}", downtime=pick([0, 0, 3, 20]), Lore=n + 8 * (n == 5), Law=n) for n in range(6)
    ]
    hired = game.character(name="Pellam", npc=True, Lore=15)

    def project(**settings):
        terms = {"method": pick(["steady", "falling_dc", "tally"]), "skills": ["Law"], "goal": pick([1, 2, 4, 30])}
        terms |= {"cost": pick([2, 5, 11]), "fee": pick(["", "1d6 gp"]), "deadline": pick([None, None, 17, 30])}
        return id_of(game.project(**terms | settings))

    first = project(goal=2, deadline=None)
    omen = project(method="steady", goal=3, every=pick([4, 7]), participants=[hired])
    project(method="steady", endless=True, every=pick([5, 10]), participants=chance.sample(party, 2))
    project(every=3, participants=party[:1], prerequisites=[first])
    offers = [
        game.gm.post("lessons/", teacher=each, skill="Lore", die=12, count=pick([2, None]), cost=pick([3, 10]))["id"]
        for each in (party[5], hired)
    ]
    works = [
        {"project": first},
        {"project": project(prerequisites=[pick([first, omen])])},
        {"project": project(limit="fixed", limit_base=2)},
        {"text": id_of(game.text(die=6, cost=pick([4, 12])))},
        {"skill": "Lore", "wanted": 6},
        {"lesson": offers[0]},
        {"lesson": offers[0]},
        {"lesson": offers[1]},
    ]
    chosen = [works[0], works[1], *(pick(works) for _ in range(3)), pick([works[1], works[2], works[5], works[5]])]
    for character, work in zip(chance.sample(party[:5], 5) + party[5:], chosen, strict=True):
        how = pick([{}, {"auto": True, "times": 3}, *[{"auto": True}] * 5])
        # What was set off by an earlier choice may have finished this work already.
        game.gm.call("post", f"characters/{character}/keep-at/", work | how)
    for character in chance.sample([*party, hired], 2):
        game.gm.patch(f"characters/{character}/", away=True, away_until=pick([None, 6, 19, DAYS]))
    return game


def complicate(game, chance):
    """Add roadblocks, approaches that get used up, a pace, a reading plan over unlike books, and choosy upkeep."""
    pick = chance.choice
    party = [each["id"] for each in game.gm.list("characters/") if not each["npc"]]

    def project(**settings):
        terms = {"method": pick(["steady", "steady", "falling_dc"]), "skills": ["Law"], "cost": pick([1, 3, 8])}
        terms |= {"goal": pick([3, 6, 30]), "fee": pick(["", "2 sp"]), "deadline": pick([None, None, 0, 9])}
        return game.project(**terms | {"title": f"Work {chance.random()}"} | settings)

    blocked = project()
    game.gm.post(f"{blocked}roadblocks/", at=2, title="A golem")
    ways = [{"name": "Stacks", "most": 2, "fee": "1 cp"}, {"name": "Asking", "most": 3, "fee": "4 sp"}]
    library = {"method": "table", "outcomes": DEGREES, "against_dc": True, "dc": 8, "approaches": ways, "endless": True}
    project(**library, every=6, participants=chance.sample(party, 2))
    project(method="steady", every=5, whole_party=True, skills=["Lore"], minimum_skill=pick([2, 4, 14]))
    for die, cost, fee in ((4, pick([2, 9]), ""), (8, pick([1, 6]), "3 cp")):
        game.text(title=f"Runes {die}", skills=["Runes"], die=die, cost=cost, fee=fee)
    works = [
        {"project": id_of(blocked)},
        {"project": id_of(project(**library)), "approach": "Stacks"},
        {"project": id_of(project(pace=pick([1, 2])))},
        {"project": id_of(project(method="steady", endless=True))},
        {"skill": "Runes", "wanted": 7},
        {"skill": "Lore", "wanted": 6},
    ]
    for character in chance.sample(party, 4):
        if chance.random() < 0.5:
            game.gm.call("post", "downtime/", {"characters": [character], "amount": pick([4, 25])})
        how = pick([{}, {"auto": True, "times": pick([1, 4])}, *[{"auto": True}] * 4])
        game.gm.call("post", f"characters/{character}/keep-at/", pick(works) | how)


def lengthen(game, chance):
    """Move most people to work that may or may not last: deep texts, long plans and offers, and lucky projects."""
    pick = chance.choice
    party = [each["id"] for each in game.gm.list("characters/") if not each["npc"]]
    methods = [
        {"method": "doubling", "dc": 5, "die": 2},
        {"method": "extra_rolls", "dc": 5, "die": 2},
        {"method": "falling_dc", "dc": 5, "double_margin": 3},
        {"method": "table", "roll": "1d2", "counts_total": True},
    ]
    works = [
        {"project": id_of(game.project(title=f"Lucky {n}", skills=["Law"], goal=pick([5, 12, 30]), cost=4, **method))}
        for n, method in enumerate(chance.sample(methods, 2))
    ]
    for n, terms in enumerate([{"die": 2, "ceiling": pick([4, 7])}, {"die": None, "points": pick([2, 4])}, {"die": 8}]):
        text = game.text(title=f"Law {n}", skills=["Law"], cost=pick([3, 3, 6, 11]), fee=pick(["", "1 ep"]), **terms)
        works += [{"text": id_of(text)}, {"skill": "Law", "wanted": pick([6, 8])}]
    sage = game.character(name="Sage", npc=True, Seamanship=pick([2, 9]))
    game.gm.patch(f"characters/{party[0]}/", skills=[{"name": "Seamanship", "score": 9}])
    for teacher in (sage, party[0]):
        terms = {"skill": "Seamanship", "die": pick([2, 4]), "count": pick([1, 3, 6, None]), "cost": pick([3, 10])}
        works += [{"lesson": game.gm.post("lessons/", teacher=teacher, **terms)["id"]}] * 2
    game.gm.call("post", f"characters/{party[0]}/keep-at/", works[-1])
    for character in party[1:]:
        game.gm.call("post", f"characters/{character}/keep-at/", pick(works) | {"auto": True})
