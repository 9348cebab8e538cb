"""A table that plays at random, through the API."""

import random
from collections import Counter

from research.rules.limits import LIMITS
from research.rules.methods import METHODS
from tests.cast import Game, id_of

SKILLS = ("Lore", "Heal")


class RandomPlay:
    def __init__(self, seed):
        self.game, self.random, self.played = Game(), random.Random(seed), Counter()
        game, pick = self.game, self.pick
        game.gm.patch("", study_cost=2, downtime_cap=pick([None, 25]))
        self.characters = [
            game.character(player, downtime=15, intelligence=3, npc=npc, Lore=pick(range(-1, 7)), Heal=pick([45, 80]))
            for player, npc in ((game.anna, False), (game.bert, False), (game.anna, False), (game.gm, True))
        ]
        game.gm.patch(f"characters/{self.characters[-1]}/", skills=[{"name": "Lore", "score": 9}])
        self.texts = [game.text(die=8, beginner=True), game.text(points=2, cost=1), game.text(hidden=True)]
        self.lessons = [
            game.gm.post("lessons/", teacher=teacher, skill="Lore", die=8, count=count)["id"]
            for teacher, count in ((self.characters[0], 4), (self.characters[-1], None))
        ]
        self.team = game.project(method="percentile", die=6, goal=8, skills=["Heal"], limit="fixed", limit_base=12)
        # Every method is played within any four seeds in a row.
        methods = list(METHODS)[seed % 4 :: 4]
        first, *others = (self._project(method) for method in methods)
        game.gm.patch(first, goal=3)
        self.projects = [self.team, first, *others, self._project(pick(list(METHODS)), prerequisites=[id_of(first)])]
        self.roadblocks = []
        for project in self.projects:
            game.gm.post(f"{project}discoveries/", at=2, title="Map")
            self.roadblocks.append(
                f"{project}roadblocks/{game.gm.post(f'{project}roadblocks/', at=2, title='Wall')['id']}/"
            )

    def pick(self, choices):
        return self.random.choice(choices)

    def _project(self, method, **more):
        pick = self.pick
        settings = {"die": pick([4, 20]), "head_start": pick([0, 2]), "dc": pick([10, 18]), "skills": ["Lore"]}
        settings |= {
            "limit": pick(list(LIMITS)),
            "limit_base": 4,
            "pace": pick([None, 3]),
            "par_skill": pick([None, 3]),
            "outcomes": [{"steps": -2}, {"from": 10, "text": "Dust"}, {"from": 12, "steps": 2}],
        }
        return self.game.project(
            method=method, goal=8, double_margin=3, hide_numbers=pick([True, False]), **settings, **more
        )

    def _moves(self):
        """Each is a weight, a method, a path and a body."""
        pick, project = self.pick, self.pick(self.projects)
        character, other = self.random.sample(self.characters, 2)
        who, amount = {"character": character}, pick([-3, -1, 1, 2, 6])
        line = pick([{"score": pick(range(-2, 7))}, {"ranks": pick(range(3))}, {"remove": True}])
        return [
            (10, "post", f"{project}attempts/", who),
            (2, "post", f"{project}attempts/run/", {**who, "times": 3}),
            (3, "post", f"{self.team}help/", {**who, "helping": other}),
            (4, "post", f"{self.team}volunteers/", {**who, "rolls": pick([0, 1, 3, 3])}),
            (4, "post", f"{self.team}team-rolls/", {"characters": pick([[], [character, other]])}),
            (3, "post", f"{project}adjust/", {"insight": pick([-2, 0, 1, 3]), "successes": pick([-1, 0, 1, 2])}),
            (2, "post", f"{project}extra-attempts/", {**who, "amount": amount}),
            (2, "post", f"{pick(self.roadblocks)}clear/", {}),
            (2, "patch", project, pick([{"die": pick([3, 12])}, {"head_start": 1}, {"crossed": [1, 2]}])),
            (4, "post", f"{pick(self.texts)}study/", who),
            (4, "post", f"lessons/{pick(self.lessons)}/attend/", who),
            (1, "post", "checks/", {**who, "skill": pick(SKILLS)}),
            (3, "post", "downtime/", {"characters": [character, other], "amount": amount}),
            (2, "post", "advance/", {"amount": pick([1, 4])}),
            (2, "patch", f"characters/{character}/", {"skills": [{"name": "Lore", **line}]}),
            (1, "patch", f"characters/{character}/", {"intelligence": pick(range(4))}),
        ]

    def move(self):
        moves = self._moves()
        [(_, method, path, body)] = self.random.choices(moves, [weight for weight, *_ in moves])
        self.send(self.pick([self.game.gm] * 5 + [self.game.anna]), method, path, body)

    def upheaval(self):
        """A change of the terms, which the log does not undo."""
        pick, project, character = self.pick, self.pick(self.projects), f"characters/{self.pick(self.characters)}/"
        changes = [
            (project, {"goal": pick([1, 4, 9])}),
            (project, {"cost": pick([0, 3]), "limit_base": pick([1, 9])}),
            (pick(self.projects[1:]), {"method": pick(list(METHODS))}),
            (project, {"prerequisites": pick([[], [id_of(pick(self.projects))]])}),
            (project, {"draft": pick([True, False, False])}),
            (character, {"state": pick(["retired", "active", "active"])}),
            (character, {"npc": pick([True, False])}),
            (pick(self.roadblocks), {"at": pick(range(4))}),
        ]
        self.send(self.game.gm, "patch", *pick(changes))

    def send(self, person, method, path, body):
        response = person.call(method, path, body)
        assert response.status_code in (200, 201, 204, 400, 403, 404, 409), (path, body)
        if response.status_code == 201:
            self.played[response.json().get("kind")] += 1
        return response
