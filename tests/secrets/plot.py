"""A campaign with a marker in every secret text, and the URLs that lead into it."""

import itertools
import re

from django.urls import URLResolver, get_resolver

from campaigns.models import Character, Entry, Score, TabLine
from research.models import Approach, ApproachCheck, Project, Rereading, Roadblock
from tests.cast import Game, Person, id_of
from tests.forms import form_at
from tests.notices.discord.stand_in import ADDRESS
from tests.pictures import give_picture

SECRET = "xsecretx"

# What differs between two renderings of the very same page.
NONCES = re.compile(rb'name="(csrfmiddlewaretoken|key|seen)" value="[^"]*"|"exported": ?"[^"]*"')


def routes(patterns=None, prefix=""):
    """Each route's view."""
    found = {}
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            found |= routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            found[prefix + str(pattern.pattern)] = pattern.callback
    return found


class Plot(Game):
    """Anna is the player from whom things are kept. She may use the ids in `open`, and not those in `secret`."""

    def __init__(self):
        super().__init__()
        gm, anna = self.gm, self.anna
        gm.patch("discord/", address=ADDRESS, topics=["discovery", "roadblock", "completion", "gain", "roll"])
        gm.patch("schedule/", amount=7)
        self.co_gm, self.stranger = self.join("cogm", "gm"), Person("stranger")
        self.stranger.user.is_staff = self.stranger.user.is_superuser = True
        self.stranger.user.save()
        self.ilse, self.odo = self.character(anna, Lore=50), self.character(self.bert, "Odo", Lore=1)
        self.npc = self.character(name="Pellam", npc=True, Lore=90, **{f"{SECRET} art": 7})
        gm.patch(f"characters/{self.npc}/", intelligence=3, skills=[{"name": f"{SECRET} art", "score": 8}])

        book = self.text(gm_notes=SECRET, die=100)
        hidden_book = self.text(title=SECRET, description=SECRET, fee=SECRET, skills=["Lore", SECRET], hidden=True)
        hidden_study = gm.post(f"{hidden_book}study/", character=self.odo, skill="Lore", dice=[4])
        gm.post(f"{book}study/", character=self.npc, dice=[100])
        lesson = anna.post("lessons/", teacher=self.ilse, skill="Lore", die=6, count=None)
        npc_lesson = gm.post("lessons/", teacher=self.npc, skill="Lore", die=100, count=None, fee="2 gp")
        gm.post(f"lessons/{npc_lesson['id']}/attend/", character=self.ilse, dice=[1, 100])
        gm.post("checks/", character=self.npc, skill="Lore", die=100, dice=[2])

        self.draft = self.project(title=SECRET, description=SECRET, draft=True, skills=[f"{SECRET} craft"])
        self.private = self.project(title=SECRET, private=True, participants=[self.odo], method="percentile")
        private_roll = self.roll(self.private, self.odo, 100)
        self.void(self.roll(self.private, self.odo, 100), reason=SECRET)
        private_note = self.bert.post(f"{self.private}notes/", body=SECRET)
        gm.post(f"{self.draft}adjust/", insight=1, note=SECRET)
        self.project(title="The sequel", prerequisites=[id_of(self.draft), id_of(self.private)])

        self.book = self.project(gm_notes=SECRET, goal=13, method="percentile", skills=["Lore"], head_start=10)
        found = gm.post(f"{self.book}discoveries/", at=1, title="Found", body="In the open")
        unfound = gm.post(f"{self.book}discoveries/", at=3, title=SECRET, body=SECRET)
        announced = gm.post(f"{self.book}roadblocks/", at=5, title="Ahead", announced=True)
        self.unreached = gm.post(f"{self.book}roadblocks/", at=4, title=SECRET, body=SECRET)
        early = gm.post(f"{self.book}roadblocks/", at=3, title=SECRET)
        cleared_early = gm.post(f"{self.book}roadblocks/{early['id']}/clear/", note=SECRET)
        roll = self.roll(self.book, self.ilse, 1, 1)
        revealing, _ = (self.roll(self.book, self.ilse, 1, 1) for _ in range(2))
        self.void(revealing, reason="It revealed too much", cascade=True)
        self.roll(self.book, self.npc, 100)
        for character in (self.ilse, self.npc):
            gm.post(f"{self.book}volunteers/", character=character, rolls=3)
        note = anna.post(f"{self.book}notes/", body="A hunch")

        self.veiled = [
            self.project(title=method, method=method, hide_numbers=True, skills=["Lore"], minimum_skill=2, goal=50)
            for method in ("doubling", "falling_dc", "two_dc", "knowledge", "table")
        ]
        rows = [{"steps": 1, "text": "In the open"}, {"from": 1000, "text": SECRET, "tell_gm": True}]
        gm.patch(self.veiled[-1], against_dc=True, outcomes=rows)
        self.table = self.project(title="A table", method="table", outcomes=rows)
        for project in self.veiled:
            self.roll(project, self.ilse, 10)
        gives = [{"skill": f"{SECRET} lore", "amount": "1d6"}, {"tab": f"5 {SECRET}"}, {"text": id_of(hidden_book)}]
        rows = [{"steps": 1}, {"from": 1000, "text": SECRET, "tell_gm": True, "gives": gives}]
        self.template = self.project(template=True, method="table", outcomes=rows, complication=100, gm_notes=SECRET)
        gm.post(f"{self.template}discoveries/", at=9, title=SECRET, gives=gives)
        self.own = anna.post(f"{self.template}start/", character=self.ilse)["id"]
        self.roll(f"projects/{self.own}/", self.ilse, 1)
        stacks = {"name": "The stacks", "checks": [{"skill": "Lore", "dc": 9}, {"skill": "Charm", "dc": 9}], "most": 40}
        self.library = self.project(method="table", against_dc=True, hide_numbers=True, skills=["Lore"])
        rows = [{"steps": 1}, {"from": 1000, "gives": [{"text": id_of(hidden_book)}]}]
        gm.patch(self.library, minimum_skill=2, show_rows=True, outcomes=rows, approaches=[stacks])
        gm.post(f"{self.library}attempts/", character=self.ilse, approach="The stacks", dice=[10])
        self.veiled.append(self.library)
        gm.patch(self.draft, method="table", approaches=[{"name": SECRET, "checks": [{"skill": f"{SECRET} way"}]}])
        self.invite = gm.post("invites/", role="gm")

        # Odo's tab has the hidden book's fee on it, and his work is the private project.
        self.bert.post(f"characters/{self.odo}/keep-at/", project=id_of(self.private))
        private_work = self.bert.list("log/")[0]
        charged = gm.post("tabs/", characters=[self.odo], tab=f"-5 {SECRET}", note=SECRET)
        gm.post("tabs/", characters=[self.odo, self.ilse], tab="-1d6 gp")
        settled = self.bert.post(f"characters/{self.odo}/settle/")
        self.void(settled, reason=SECRET)
        anna.post(f"characters/{self.ilse}/keep-at/", project=id_of(self.veiled[1]))
        request, answered = (anna.post("requests/", character=self.ilse, text="A spell of my own?") for _ in range(2))
        gm.post(f"requests/{answered['id']}/answer/", text="Soon.", project=id_of(self.draft))
        private_requests = [self.bert.post("requests/", character=self.odo, text=SECRET)["id"] for _ in range(2)]
        gm.post(f"requests/{private_requests[0]}/answer/", text=SECRET, project=id_of(self.private))
        private_answer = self.bert.list("log/")[0]
        gm.post(f"{self.project(title=SECRET, draft=True, goal=1)}adjust/", successes=1)

        # Bert asked these while he played Wren, whom Anna plays now.
        self.wren = self.character(self.bert, "Wren", downtime=0)
        inherited = [self.bert.post("requests/", character=self.wren, text=SECRET)["id"] for _ in range(3)]
        gm.patch(f"characters/{self.wren}/", owner="anna")
        form_at(gm, f"requests/{inherited[0]}/project/").save(heading="A bow", cost=1, private=False, text=SECRET)
        gm.post(f"requests/{inherited[1]}/answer/", text=SECRET)
        inherited_entries = [gm.list("log/", kind=kind)[0] for kind in ("request", "answer")]

        gm.patch(f"characters/{self.npc}/", skills=[{"name": f"{SECRET} slip", "score": 1}])
        skills = {each["name"]: each["id"] for each in gm.list("skills/")}
        gm.post(f"skills/{skills[f'{SECRET} slip']}/merge/", into=skills["Lore"])
        for name, renamed in ((f"{SECRET} art", f"{SECRET} Art"), ("Lore", SECRET + " of old"), ("Lore", "Lore")):
            gm.patch(f"skills/{skills[name]}/", name=renamed)
        gm.delete(self.project(title=SECRET, draft=True))

        form_at(gm, "projects/ready/?start=faction").save(faction=f"{SECRET} hand", project_title=SECRET)
        clock = max(gm.list("projects/"), key=lambda each: each["id"])
        [self.faction] = clock["participants"]
        gm.patch(f"characters/{self.faction}/", skills=[{"name": f"{SECRET} guile", "score": 3}])
        gm.patch(f"projects/{clock['id']}/", every=1)
        gm.post("advance/", amount=1, downtime=False)
        gm.post("checks/", character=self.faction, skill="Lore")
        faction_entries = gm.list("log/", character=self.faction)
        assert any(each["by_itself"] for each in faction_entries)

        for owner in (book, self.book, f"{self.book}discoveries/{found['id']}/"):
            give_picture(gm, owner, alt="In the open")
        for owner in (hidden_book, self.draft, self.private, f"{self.book}discoveries/{unfound['id']}/"):
            give_picture(gm, owner, alt=SECRET)

        self.npc_lesson = npc_lesson["id"]
        self.open = {
            "skill_id": skills["Lore"],
            "campaign_id": self.id,
            "project_id": id_of(self.book),
            "character_id": self.ilse,
            "text_id": id_of(book),
            "lesson_id": lesson["id"],
            "discovery_id": found["id"],
            "roadblock_id": announced["id"],
            "note_id": note["id"],
            "entry_id": roll["id"],
            "request_id": request["id"],
            "reminder_id": next(need["reminder"] for need in gm.list("needs/") if "reminder" in need),
            "rereading_id": Rereading.objects.create(campaign_id=self.id, use="fee", written=SECRET).pk,
            "invite_id": self.invite["id"],
            "member_id": next(each["id"] for each in gm.list("members/") if each["username"] == "bert"),
            "code": gm.post("invites/", role="player")["code"],
        }
        entries = (hidden_study, private_roll, cleared_early, private_work, settled, private_answer)
        entries += (charged, *inherited_entries, *faction_entries)
        self.secret = {
            "project_id": [id_of(self.draft), id_of(self.private), clock["id"]],
            "character_id": [self.faction],
            "text_id": [id_of(hidden_book)],
            "discovery_id": [unfound["id"]],
            "roadblock_id": [self.unreached["id"], early["id"]],
            "note_id": [private_note["id"]],
            "request_id": [*private_requests, inherited[1], inherited[2]],
            "entry_id": [each["id"] for each in entries],
        }
        # Things that she knows of, with secrets inside.
        veiled = [id_of(each) for each in (*self.veiled, self.table, self.template)] + [self.own]
        self.guarded = {"project_id": veiled, "character_id": [self.npc, self.odo, self.wren]}

    def approach_at(self, project_id):
        """What a roll at this project must name."""
        return {"approach": "The stacks"} if project_id == id_of(self.library) else {}

    def set_secret_numbers(self, more, *, rolling=False):
        """Give every number that Anna may not know a new value, behind the log's back.

        An approach's DCs decide which skill she rolls with, and her own total shows that. For `rolling` it stays.
        """
        veiled = Project.objects.filter(pk__in=map(id_of, self.veiled))
        terms = {"goal": 60, "dc": 58, "learning_dc": 36, "margin": 16, "double_margin": 8, "difficulty": 28}
        veiled.update(minimum_skill=2 + more, **{name: value + more for name, value in terms.items()})
        Project.objects.filter(pk=self.own).update(complication=40 + more)
        Approach.objects.filter(project__in=veiled).update(most=40 + more)
        ApproachCheck.objects.filter(project__in=veiled, skill__name="Charm").update(
            dc=-99 + (1 if rolling else 90) * more
        )
        Roadblock.objects.filter(pk=self.unreached["id"]).update(at=8 + more)
        Score.objects.filter(character=self.npc).update(score=76 + more, ranks=4 + more, momentum=1 + more)
        Character.objects.filter(pk=self.npc).update(intelligence=8 + more, downtime=122 + more)
        TabLine.objects.filter(character=self.odo).update(hundredths=-100 - 100 * more)
        for entry in Entry.objects.filter(project__in=veiled, kind="attempt"):
            entry.data["goal"] += more
            for name in {"dc", "learning_dc", "margin", "difficulty"} & set(entry.data["facts"]):
                entry.data["facts"][name] += more
            entry.save()

    def url(self, route, **ids):
        known = {**self.open, **ids}
        return "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda match: str(known.get(match[1], 1)), route)

    def variants(self, route, ids):
        """The route with each of these ids in turn, as the name that was filled and the URL."""
        pairs = itertools.chain.from_iterable(((name, pk) for pk in pks) for name, pks in ids.items())
        return [(name, self.url(route, **{name: pk})) for name, pk in pairs if f":{name}>" in route]
