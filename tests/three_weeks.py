"""Anna plays in two campaigns, and has not looked at either for three weeks."""

from tests.cast import Game, id_of
from tests.research.outcome_tables import table

CAROUSING = [
    {"text": "A sore head"},
    {"from": 15, "text": "You make an enemy"},
    {"from": 19, "text": "You make a friend", "gives": [{"tab": "25 gp"}]},
]


class ThreeWeeks:
    def __init__(self):
        self.salt, self.arkham = salt, arkham = Game(), Game("other-")
        self.anna = anna = salt.anna
        arkham.gm.patch("", name="The Arkham Files")
        anna.post(f"/api/v1/invites/{arkham.gm.post('invites/')['code']}/accept/")
        there = f"/api/v1/campaigns/{arkham.id}/"

        self.ilse, odo = salt.character(anna, downtime=0, Lore=3), salt.character(salt.bert, "Odo", Lore=2)
        vera = anna.post(f"{there}characters/", name="Vera", skills=[{"name": "Latin", "score": 40}])["id"]
        harvey = arkham.character(arkham.bert, "Harvey", Latin=20)
        codex = salt.project(title="The Drowned Codex", method="steady", goal=8, cost=3)
        salt.gm.post(f"{codex}discoveries/", at=2, title="A Map of the Sunken Stair", body="It leads down.")
        carouse = table(salt, CAROUSING, title="Carouse", endless=True, cost=4, fee="5 gp")
        salt.text(title="Tides and Their Tempers", cost=7)
        diary = arkham.project(title="Corbitt's Diary", method="steady", goal=6, cost=7)
        arkham.gm.post(f"{diary}discoveries/", at=2, title="The Chapel of Contemplation")
        tome = arkham.text(title="De Vermis Mysteriis", skills=["Latin"], die=100, cost=14, fee="1d6 SAN")
        anna.post(f"characters/{self.ilse}/keep-at/", project=id_of(carouse), auto=True)
        anna.post(f"{there}characters/{vera}/keep-at/", text=id_of(tome), auto=False)
        self.request = anna.post("requests/", character=self.ilse, text="Does the harbourmaster owe me a favour?")["id"]
        for news in ("news/", f"{there}news/"):
            anna.post(news, seen=anna.get(news)["latest"])

        for _ in range(3):
            for game, project, character in ((salt, codex, odo), (arkham, diary, harvey)):
                game.gm.post("advance/", amount=7)
                game.bert.post(f"{project}attempts/", character=character)
        salt.character(salt.bert, "Pell", downtime=0)
        salt.gm.post(f"requests/{self.request}/answer/", text="He does, and he hates it.")
