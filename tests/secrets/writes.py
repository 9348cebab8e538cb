"""A request that succeeds, for every write that a player may make. Each is Anna's, and starts from the same plot."""

import io
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from tests.cast import PASSWORD, Person, id_of
from tests.notices.push.stand_in import Phone
from tests.secrets.plot import SECRET
from tests.secrets.roles import CHARACTER, LESSON, TEXT, C, P
from yaosc_web.accounts.codes import make_device_code
from yaosc_web.accounts.tokens import issue_token

API = "api/v1/"
CAMPAIGN_FILE = Path(__file__).parent.parent / "fixtures/1.0.0/campaign.json"
NEW_PASSWORD = "another long enough password"


class Write(NamedTuple):
    method: str
    route: str
    body: dict
    ids: dict
    # The status of a page's reply, where its success is not a redirect.
    status: int = 302
    query: str = ""


def post(route, ids=None, /, **body):
    return Write("post", route, body, ids or {})


def patch(route, **body):
    return Write("patch", route, body, {})


def delete(route, **ids):
    return Write("delete", route, {}, ids)


class File(NamedTuple):
    content: bytes

    def open(self):
        return SimpleUploadedFile("upload", self.content)


def in_the_campaign(plot):
    """She guesses at no secret skill here, since a reply may repeat what she typed."""
    ilse, npc = {"character": plot.ilse}, plot.npc
    me = {"member_id": next(each["id"] for each in plot.gm.list("members/") if each["username"] == "anna")}
    projects = [({"project_id": id_of(each)}, plot.approach_at(id_of(each))) for each in (plot.book, *plot.veiled)]
    npc_lesson, sheet = {"lesson_id": plot.npc_lesson}, File(b"Name,Lore,Law\nUli,5,2")
    offer = {"teacher": plot.ilse, "student": npc, "skill": "Lore", "die": 100, "count": 2}
    form = {"name": "Uli", "intelligence": 1, "skills_name": "Lore", "skills_score": 3}
    stray = {"character_id": plot.gm.post("characters/", name="Stray", owner=None)["id"]}
    mark = plot.anna.get("recap/untold/")["mark"]
    yield delete(API + CHARACTER + "claim/", **stray)
    for api, page, ids, body in [
        (CHARACTER + "claim/", CHARACTER + "claim/", stray, {}),
        ("checks/", C + "check/", {}, {**ilse, "skill": "Lore", "die": 20, "modifier": 0}),
        ("lessons/", C + "lessons/new/", {}, offer),
        (TEXT + "study/", TEXT + "study/", {}, ilse),
        (TEXT + "study/run/", TEXT + "study/", {}, {**ilse, "times": 2}),
        (LESSON + "attend/", LESSON + "attend/", npc_lesson, ilse),
        *((P + "attempts/", P + "attempt/", project, ilse | way) for project, way in projects),
        # A run on the first would earn its secret discovery.
        *((P + "attempts/run/", P + "attempt/", each, {**ilse, **way, "times": 2}) for each, way in projects[1:]),
        (P + "start/", P + "start/", {"project_id": id_of(plot.template)}, ilse),
        (P + "give-up/", P + "give-up/", {"project_id": plot.own}, {}),
        (P + "help/", P + "help/", {}, {**ilse, "helping": npc}),
        (P + "volunteers/", P + "volunteer/", {}, {**ilse, "rolls": 2}),
        (P + "team-rolls/", P + "team-roll/", {}, {}),
        ("log/<id:entry_id>/note/", C + "log/<id:entry_id>/note/", {}, {"note": "By candlelight"}),
        ("requests/", C + "requests/new/", {}, {**ilse, "text": "May I?"}),
        (P + "notes/", P + "notes/new/", {}, {"body": "Another hunch"}),
    ]:
        yield post(API + C + api.removeprefix(C), ids, **body)
        yield post(page, ids, **body)
    yield from [
        post(API + C + "characters/", name="Uli", skills=[{"name": "Lore", "score": 3}]),
        post(API + C + "characters/import/", file=sheet),
        patch(API + CHARACTER, name="Uli", skills=[{"name": "Lore", "score": 3}]),
        post(API + C + "downtime/", characters=[plot.ilse], amount=-1),
        post(API + CHARACTER + "keep-at/", lesson=plot.npc_lesson),
        post(API + CHARACTER + "keep-at/", skill="Lore", wanted=60, auto=False),
        *(post(API + CHARACTER + "keep-at/", project=each["project_id"], **way) for each, way in projects),
        delete(API + CHARACTER + "keep-at/"),
        post(API + CHARACTER + "settle/"),
        patch(API + LESSON, student=npc),
        delete(API + LESSON),
        post(API + C + "news/", seen=plot.open["entry_id"]),
        post(API + C + "moments/", played=["d1"]),
        post(C + "moments/", played="d1"),
        delete(API + P + "notes/<id:note_id>/"),
        delete(API + C + "members/<id:member_id>/", **me),
        post(C + "characters/new/", **form),
        post(C + "characters/import/", file=sheet),
        post(CHARACTER + "edit/", **form),
        post(CHARACTER + "state/", state="retired"),
        *(
            post(CHARACTER + "keep-at/", rolls="saved")._replace(query=f"?{work}")
            for work in (f"lesson={plot.npc_lesson}", "skill=Lore&wanted=60", f"project={id_of(plot.veiled[0])}")
        ),
        post(CHARACTER + "keep-at/stop/"),
        post(CHARACTER + "settle/"),
        post(C + "seen/", entry=plot.open["entry_id"]),
        post(C + "dismiss/", entry=plot.open["entry_id"]),
        post(C + "looked/", entry=plot.open["entry_id"])._replace(status=204),
        *(post(route, mark=mark) for route in (C + "recap/told/", API + C + "recap/untold/")),
        *(post(route, telling=1) for route in (C + "recap/take-back/", API + C + "recap/take-back/")),
        post(C + "spend/", **ilse, amount=1),
        post(LESSON + "edit/", **offer),
        post(LESSON + "withdraw/"),
        post(P + "notes/<id:note_id>/delete/"),
        post(C + "members/<id:member_id>/remove/", me),
    ]


def elsewhere(plot):
    """Their replies hold new tokens and other campaigns' dice, so no two are alike."""
    token = {"token_id": issue_token(user=plot.anna.user, name="Mine")[0].pk}
    host = Person("host")
    host.campaign = host.post("/api/v1/campaigns/", name="Elsewhere")["id"]
    host.post("texts/", title=SECRET, skills=[SECRET], die=4, hidden=True)
    code, file = {"code": host.post("invites/", role="player")["code"]}, File(CAMPAIGN_FILE.read_bytes())
    call_command("reset_link", "anna", stdout=(link := io.StringIO()), stderr=io.StringIO())
    reset = dict(zip(("uidb64", "token"), urlsplit(link.getvalue().strip()).path.split("/")[3:5], strict=True))
    login_code = {"code": make_device_code(user=plot.anna.user).code}
    new_password = {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    return [
        post(API + "tokens/", username="anna", password=PASSWORD),
        delete(API + "tokens/<int:token_id>/", **token),
        post(API + "account/email/", password=PASSWORD, email="anna@example.org"),
        post(API + "account/password/", password=PASSWORD, new_password=NEW_PASSWORD),
        post(API + "account/discord/"),
        patch(API + "account/discord/"),
        delete(API + "account/discord/"),
        post("accounts/discord/", do="code"),
        post(API + "account/delete/", password=PASSWORD),
        post(API + "invites/<slug:code>/accept/", code),
        post(API + "campaigns/", name="Mine"),
        post(API + "campaigns/demo/"),
        post(API + "campaigns/import/", file=file),
        post("join/<slug:code>/", code),
        post("accounts/login/", username="anna", password=PASSWORD),
        post("accounts/logout/"),
        post("accounts/device/"),
        post("code/", **login_code),
        post("code/<slug:code>/", **login_code),
        post("accounts/signup/", username="uli", password1=PASSWORD, password2=PASSWORD),
        post("accounts/forgotten/", email="anna@example.org"),
        post("accounts/reset/<uidb64>/<token>/", reset, **new_password),
        post("accounts/", name="Another"),
        post("accounts/password/", password=PASSWORD, **new_password),
        post("accounts/email/", password=PASSWORD, email="anna@example.org"),
        post("accounts/tokens/<int:token_id>/revoke/", token),
        post("accounts/notifications/", **Phone().fields)._replace(status=204),
        post("accounts/notifications/off/")._replace(status=204),
        post("accounts/delete/", password=PASSWORD),
        post("campaigns/new/", name="Mine", time_unit="days", starting_downtime=0),
        post("campaigns/demo/"),
        post("campaigns/import/", file=file),
    ]
