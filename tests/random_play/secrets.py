"""Changing only a secret changes no byte of what a player is sent."""

import re
from contextlib import suppress

from django.db import transaction
from django.db.models import F

from campaigns.models import Campaign, Character, Entry, Lesson, Request, Text
from campaigns.queries.recent import RECENT
from research.models import Discovery, Note, Participant, Prerequisite, Project, Researcher, Reward, Roadblock
from tests.random_play.moves.files import give_picture
from tests.random_play.table import NotNow
from tests.secrets.plot import NONCES, SECRET
from tests.secrets.roles import GM, MEMBER, TABLE, C
from tests.secrets.visitor import Visitor

# These are read every time, as pages and by API, and a sample of the other URLs with them.
ALWAYS = re.compile(
    f"(api/v1/)?{C}(|play/|table/|log/|log/csv/|recap/|news/|characters/|projects/|library/|texts/|lessons/|skills/)"
)
MODELS = {"character": Character, "project": Project, "text": Text, "lesson": Lesson, "entry": Entry}
MODELS |= {"request": Request, "discovery": Discovery, "roadblock": Roadblock, "note": Note}


def url_of(table, route):
    """The route with the ids of any rows, secret or not."""
    ids = {"campaign": table.id}
    for name in re.findall(r"(\w+)_id>", route)[:0:-1]:
        if name not in ids and name in MODELS and (rows := list(table.rows(MODELS[name]))):
            row = table.pick(rows)
            ids |= {name: row.pk} | ({"project": row.project_id} if name in ("discovery", "roadblock", "note") else {})
    return "/" + re.sub(r"<\w+:(\w+)_id>", lambda match: str(ids.get(match[1], 0)), route)


def some_urls(table, level, count):
    routes = [route for route, (reads, _) in TABLE.items() if C in route and reads == level]
    others = [route for route in routes if not ALWAYS.fullmatch(route)]
    return [url_of(table, route) for route in [*filter(ALWAYS.fullmatch, routes), *table.random.sample(others, count)]]


def assert_the_gms_pages_open(table):
    visitor = Visitor(table.gm)
    for url in [table.gm.page(), *some_urls(table, GM, 12)]:
        assert visitor.ask("get", url).status_code < 500, url


def unknown_projects(table, player, **filters):
    """Those that the player may not know of, less any whose progress would unlock a project or give a reward."""
    theirs = table.rows(Participant, character__owner=player.user).values("project")
    unknown = table.rows(Project, draft=True) | table.rows(Project, private=True).exclude(pk__in=theirs)
    unknown = unknown.exclude(pk__in=table.rows(Prerequisite).values("required"))
    return unknown.filter(**filters).exclude(started_by__owner=player.user)


def unreached(table, model, **filters):
    """Beyond any step that the work has ever been at."""
    row = table.pick(table.rows(model, at__gt=F("project__successes"), **filters))
    moves = table.rows(Entry, project=row.project_id, data__has_key="progress")
    if any(max(each.data["progress"]) >= row.at for each in moves):
        raise NotNow("The work has been there.")
    return f"projects/{row.project_id}/{'discoveries' if model is Discovery else 'roadblocks'}/{row.pk}/"


def gms_notes(table, player):
    table.patch(table.any_text(), gm_notes=table.name(SECRET))
    table.patch(table.any_project(), gm_notes=table.name(SECRET), complication=table.pick(range(100)))


def a_new_draft(table, player):
    draft = table.post("projects/", title=SECRET, draft=True, skills=[table.name(SECRET)], goal=2)["id"]
    table.post(f"projects/{draft}/adjust/", successes=2)


def a_project_unknown_to_them(table, player):
    path = f"projects/{table.pick(unknown_projects(table, player)).pk}/"
    table.patch(path, title=SECRET, description=SECRET, skills=[table.name(SECRET)])
    table.post(f"{path}notes/", body=SECRET)
    give_picture(table, path)


def a_hidden_text(table, player):
    table.post("texts/", title=SECRET, skills=[table.name(SECRET)], die=6, hidden=True)
    path = f"texts/{table.one(Text, hidden=True)}/"
    table.patch(path, title=SECRET, description=SECRET)
    give_picture(table, path)


def an_unreached_discovery(table, player):
    path = unreached(table, Discovery)
    table.patch(path, title=SECRET, body=SECRET, gives=[{"tab": f"3 {SECRET}"}])
    give_picture(table, path)


def a_surprise_roadblock(table, player):
    project = table.pick(table.rows(Project, goal__gt=F("successes") + 9, endless=False))
    table.post(f"projects/{project.pk}/roadblocks/", at=project.goal - 1, title=SECRET)
    table.patch(unreached(table, Roadblock, announced=False, cleared=False), title=SECRET, body=SECRET)


def an_npcs_numbers(table, player):
    """Not a teacher's or a researcher's, whose score decides what they can be seen to do."""
    npcs = table.rows(Character, npc=True).exclude(owner=player.user)
    idle = npcs.exclude(pk__in=table.rows(Lesson, withdrawn=False).values("teacher"))
    for npc in idle.exclude(hidden=False, pk__in=table.rows(Researcher).values("character")):
        skills = [{"name": "Lore", "score": 77}, {"name": table.name(SECRET), "score": 3}]
        table.patch(f"characters/{npc.pk}/", intelligence=9, skills=skills)


def a_factions_clock(table, player):
    npc = table.post("characters/", name=SECRET, npc=True, secret=True)["id"]
    clock = table.post("projects/", title=SECRET, method="steady", goal=2, every=3, private=True, participants=[npc])
    for _ in range(2):
        table.post(f"projects/{clock['id']}/attempts/", character=npc)


def a_turn_of_a_secret_clock(table, player):
    """It is taken back, so the advance that brought it is read both with it and without."""
    turns = table.standing(project__in=unknown_projects(table, player), auto=True, character__hidden=True)
    turn = table.pick([each for each in turns.reverse()[:1] if not each.data.get("rewarded")])
    table.post(f"log/{turn.pk}/void/")


def secret_progress(table, player):
    """Nobody keeps at it, since their balance is for all to see."""
    quiet = unknown_projects(table, player).exclude(pk__in=table.rows(Reward).values("project"))
    project = table.pick(quiet.exclude(pk__in=table.standing(kind="work", project__isnull=False).values("project")))
    table.void(table.post(f"projects/{project.pk}/adjust/", successes=1))
    table.post(f"projects/{project.pk}/adjust/", successes=1)


def hidden_numbers(table, player):
    for project in table.rows(Project, hide_numbers=True, method__in=["doubling", "falling_dc", "two_dc"]):
        table.patch(f"projects/{project.pk}/", dc=33)


def anothers_request_and_tab(table, player):
    other = table.bert if player is table.anna else table.anna
    character = table.one(Character, owner=other.user, npc=False, state="active")
    request = table.post("requests/", by=other, character=character, text=SECRET)
    table.post(f"requests/{request['id']}/answer/", text=SECRET)
    table.post("tabs/", characters=[character], tab=f"-5 {SECRET}", note=SECRET)
    table.post(f"characters/{character}/settle/")


SECRETS = [
    gms_notes,
    a_new_draft,
    a_project_unknown_to_them,
    a_hidden_text,
    an_unreached_discovery,
    a_surprise_roadblock,
    an_npcs_numbers,
    a_turn_of_a_secret_clock,
    a_factions_clock,
    secret_progress,
    hidden_numbers,
    anothers_request_and_tab,
]


def plant_secrets(table):
    """Those that play may have used up: an idle NPC, a project with hidden numbers, and a clock that has just moved."""
    gm = table.gm
    gm.post("checks/", character=table.character(name=table.name("Stranger"), npc=True, Lore=4), skill="Lore")
    table.project(title=table.name("Work"), method="two_dc", skills=["Lore"], hide_numbers=True)
    faction = gm.post("characters/", name="A faction", npc=True, secret=True)["id"]
    table.project(title="A clock", method="steady", goal=2, every=1, private=True, participants=[faction])
    gm.post("advance/", amount=2)


def assert_secrets_change_nothing(table):
    """The changes are rolled back, and the game goes on as it was."""
    plant_secrets(table)
    player, version = table.pick([table.anna, table.bert]), table.campaign.version
    visitor, urls = Visitor(player), some_urls(table, MEMBER, 12)
    urls += [player.page(f"characters/{table.one(Character)}/"), player.page(table.any_project())]

    def sent():
        RECENT.clear()
        replies = {url: visitor.ask("get", url) for url in urls}
        assert [url for url in urls if replies[url].status_code >= 500 or SECRET.encode() in replies[url].body] == []
        return {url: NONCES.sub(b"", reply.body).decode("latin-1").splitlines() for url, reply in replies.items()}

    before, written, made = sent(), set(table.written), []
    with transaction.atomic():
        for change in SECRETS:
            with suppress(NotNow):
                change(table, player)
                made.append(change.__name__)
        # That something has changed is all that a page is told.
        Campaign.objects.filter(pk=table.id).update(version=version)
        after = sent()
        transaction.set_rollback(True)
    RECENT.clear()
    table.written = written
    # Some need a state that the game may not be in, but if most were refused this would prove nothing.
    assert len(made) >= len(SECRETS) - 4, made
    for url in urls:
        assert after[url] == before[url], (url, made)
