"""A short campaign that uses every kind of entry, every method and every table."""

import io
import json

from research.rules.methods import METHODS
from tests.cast import Game, id_of
from tests.forms import form_at
from tests.pictures import give_picture
from yaosc_web.accounts.codes import use_code
from yaosc_web.accounts.newcomers import join_as_newcomer

IMPORT = "/api/v1/campaigns/import/"


class Saga(Game):
    def __init__(self, prefix=""):
        super().__init__(prefix, downtime_cap=5000, starting_downtime=3, study_cost=2, physical_dice=True)
        self.ilse = self.character(self.anna, "Ilse Éowyn 🐉", intelligence=2, Lore=50, Runes=1)
        self.odo = self.character(self.bert, "Odo", Lore=40)
        self.npc = self.character(name="Pellam", npc=True, Lore=90, Runes=9)
        self.gm.post("advance/", amount=10, note="Winter")
        self.gm.patch("", calendar={"date": "1491-01-03", "months": [{"name": "Thaw", "days": 30}], "era": "AR"})
        self.studies()
        self.methods()
        self.teamwork()
        self.story()
        self.gm.delete(self.text(title="A mistake"))
        for name in ("RUNES", "Runes"):
            self.gm.patch(f"skills/{self.gm.list('skills/')[1]['id']}/", name=name)
        self.mend_a_typo()
        self.week()
        self.own_projects()
        self.faction()
        self.lost_phone()
        self.gm.patch("schedule/", amount=7, weekdays=[0, 3], time="19:30", zone="Europe/Berlin")

    def studies(self):
        gm, ilse = self.gm, self.ilse
        self.primer = self.text(skills=["Runes"], die=6, fee="2 sp", holders=[self.odo, ilse], gm_notes="Forged.")
        give_picture(gm, self.primer, alt="Its cover")
        folio = self.text(title="The Folio", skills=["Runes", "Lore"], points=2, hidden=True)
        self.anna.post(f"{self.primer}study/", character=ilse, dice=[1])
        self.void(gm.post(f"{self.primer}study/", character=ilse, dice=[2]), reason="Wrong book")
        gm.post(f"{folio}study/", character=self.odo, skill="Runes")
        offer = gm.post("lessons/", teacher=self.npc, skill="Runes", die=12, count=None)
        for dice in ([1, 12], [1, 1]):
            gm.post(f"lessons/{offer['id']}/attend/", character=ilse, dice=dice)
        withdrawn = self.anna.post("lessons/", teacher=ilse, student=self.odo, skill="Lore", die=100)
        self.anna.delete(f"lessons/{withdrawn['id']}/")
        self.anna.post("checks/", character=ilse, skill="Lore", die=100, modifier=-5, dice=[30])
        self.anna.post("downtime/", characters=[ilse], amount=-4, note="Carousing")
        self.bert.patch(f"characters/{self.odo}/", name="Brother Odo", intelligence=1)
        gm.patch(f"characters/{self.npc}/", skills=[{"name": "Lore", "score": 95, "ranks": 3}])

    def methods(self):
        for method in METHODS:
            project = self.project(title=method, method=method, skills=["Runes"], hide_numbers=method == "two_dc")
            self.anna.post(f"{project}attempts/", character=self.ilse)
        rows = [{"steps": -3, "text": "A forgery"}, {"from": 7, "steps": 2}]
        table = self.project(title="Lost ground", method="table", roll="2d6", adds_mod=False, outcomes=rows)
        self.gm.post(f"{table}discoveries/", at=2, title="Found for good")
        for dice in ([3, 4], [1, 2]):
            self.gm.post(f"{table}attempts/", character=self.ilse, dice=dice)
        stacks = {"name": "The stacks", "checks": [{"skill": "Lore", "dc": 5}], "fee": "2 gp", "most": 3}
        library = self.project(title="A library", method="table", approaches=[stacks, {"name": "Gossip"}])
        self.gm.post(f"{library}attempts/", character=self.ilse, approach="The stacks", dice=[20])
        self.gm.post(f"{library}attempts/", character=self.ilse, approach="Gossip", dice=[20])
        self.gm.patch(library, approaches=[stacks])

    def teamwork(self):
        gm, ilse, odo = self.gm, self.ilse, self.odo
        self.cure = self.project(title="A cure", method="percentile", die=10, skills=["Lore"], limit="fixed")
        gm.post(f"{self.cure}help/", character=odo, helping=ilse, dice=[5])
        for character in (odo, ilse):
            gm.post(f"{self.cure}volunteers/", character=character, rolls=3)
        for dice in ([100, 100], [1, 1, 9]):
            gm.post(f"{self.cure}team-rolls/", dice=dice)
        gm.post(f"{self.cure}extra-attempts/", character=odo, amount=2)

    def story(self):
        gm = self.gm
        self.codex = self.project(goal=3, die=12, crossed=[2, 5], skills=["Runes"], secondary_skills=["Lore"])
        gm.patch(self.codex, die=8, cost=2, deadline=500)
        gm.post(f"{self.codex}discoveries/", at=1, title="The scribe", body="Sister *Avel*")
        gm.post(f"{self.codex}discoveries/", at=3, title="The door")
        lock = gm.post(f"{self.codex}roadblocks/", at=0, title="A lock")
        gm.post(f"{self.codex}roadblocks/{lock['id']}/clear/", note="Picked")
        gm.post(f"{self.codex}roadblocks/", at=2, title="A missing leaf", announced=True)
        self.roll(self.codex, self.ilse, 2)
        slip, _ = self.roll(self.codex, self.odo, 7), self.roll(self.codex, self.ilse, 7)
        self.void(slip, cascade=True)
        gm.post(f"{self.codex}adjust/", insight=1, note="A dream")
        self.roll(self.codex, self.odo, 5)
        for goal in (2, 3):
            gm.patch(self.codex, goal=goal)
        self.anna.post(f"{self.codex}notes/", body="Bring rope")
        self.sequel = self.project(title="The sequel", private=True, participants=[self.odo], pace=2)
        # One prerequisite was made before the project that waits for it, and one after.
        gm.patch(self.sequel, prerequisites=[id_of(self.project(title="A rumour", draft=True)), id_of(self.codex)])

    def mend_a_typo(self):
        gm = self.gm
        gm.post(f"{self.text(title='A misprint', skills=['Lroe'], points=1, cost=0)}study/", character=self.odo)
        skills = {each["name"]: each["id"] for each in gm.list("skills/")}
        gm.post(f"skills/{skills['Lroe']}/merge/", into=skills["Lore"])

    def week(self):
        gm, anna, ilse = self.gm, self.anna, f"characters/{self.ilse}/"
        offer = gm.post("lessons/", teacher=self.npc, skill="Lore", die=100, cost=1, count=2, fee="1d4 gp")
        anna.post(f"{ilse}keep-at/", lesson=offer["id"], auto=True)
        gm.post("tabs/", characters=[self.odo, self.ilse], tab="-2d6 gp", note="Rent")
        anna.post(f"{ilse}settle/")
        anna.post(f"{ilse}keep-at/", skill="Runes", wanted=9)
        tome = self.text(title="A long tome", die=100, cost=9000, fee="a candle")
        anna.post(f"{ilse}keep-at/", text=id_of(tome), auto=True)
        gm.patch(f"characters/{self.odo}/", away=True, away_until=gm.get("")["today"] + 5)
        short = self.text(title="A short tome", die=100, cost=20)
        self.bert.post(f"characters/{self.odo}/keep-at/", text=id_of(short), auto=True, times=1)
        gm.post("advance/", amount=6000)
        gm.patch(tome, cost=10, fee="")
        self.bert.post(f"characters/{self.odo}/keep-at/", project=id_of(self.cure))
        self.bert.delete(f"characters/{self.odo}/keep-at/")
        texts = ("A spell?", "A bow?", "A horse?")
        asked, bow, _ = (anna.post("requests/", character=self.ilse, text=text) for text in texts)
        form_at(gm, f"requests/{bow['id']}/project/").save(heading="A longbow", cost=5)
        self.bert.post(f"characters/{self.odo}/keep-at/", text=id_of(lost := self.text(title="Lost", die=100)))
        gm.delete(lost)
        gm.post(f"requests/{asked['id']}/answer/", text="Try this.", project=id_of(self.cure))
        gm.patch(trifle := self.project(title="A trifle", goal=1, deadline=1), deadline=None)
        gm.post(f"{trifle}adjust/", successes=1)
        gm.delete(f"reminders/{[need['reminder'] for need in gm.list('needs/') if 'reminder' in need][-1]}/")

    def faction(self):
        form_at(self.gm, "projects/ready/?start=faction").save(faction="The Red Hand", project_title="Seize the quay")
        self.gm.post("advance/", amount=7, downtime=False)

    def lost_phone(self):
        join_as_newcomer(code=self.gm.post("invites/")["code"], name="Cass", character=None)
        use_code(self.gm.post(f"members/{self.gm.list('members/')[-1]['id']}/code/")["code"])

    def own_projects(self):
        gm, ilse = self.gm, self.ilse
        rows = [{"steps": 1, "text": "A rival", "tell_gm": True, "gives": [{"tab": "-1d4 SAN"}]}]
        template = self.project(title="A vigil", template=True, method="table", outcomes=rows, complication=100, cost=0)
        book = {"text": id_of(self.text(title="A vision", hidden=True))}
        gm.post(f"{template}discoveries/", at=1, title="Dawn", gives=[{"skill": "Runes", "amount": "1"}, book])
        own = f"projects/{self.anna.post(f'{template}start/', character=ilse)['id']}/"
        self.roll(own, ilse, 1)
        gm.post(f"{own}discoveries/", at=1, title="Alms", gives=[{"tab": "2 sp"}])
        self.anna.post(f"{own}give-up/")
        craft = self.project(title="Craft", template=True, once=True, size={"unit": "gp", "per_step": 50, "share": 0.5})
        self.anna.post(f"{craft}start/", character=ilse, title="A sword", size=125)
        gm.post("checks/", character=ilse, skill="Lore", dc=15, dice=[3])


def download(person, path="export/", **query):
    return person.call("get", path, query, expect=200).getvalue()


def exported(person):
    return json.loads(download(person))


def upload(person, content, *, path=IMPORT, expect=201, **options):
    """`content` is bytes, or a document."""
    file = io.BytesIO(content if isinstance(content, bytes) else json.dumps(content).encode())
    file.name = "upload.json"
    return person.call("post", path, {"file": file}, format="multipart", expect=expect, **options).json()


def portable(document):
    """Without what an import is meant to change: who plays whom, and when the clock next ticks."""
    characters = [{**row, "player": None} for row in document["characters"]]
    return {
        **document,
        "exported": None,
        "characters": characters,
        "campaign": {**document["campaign"], "next_tick": 0},
    }
