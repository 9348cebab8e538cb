import io
import json
import random
from collections import Counter
from copy import deepcopy

import pytest
from django.db import transaction

from campaigns.files import Unreadable
from campaigns.models import Campaign, Character, Entry, Member, Part
from campaigns.models.fields import LARGEST_COUNT
from campaigns.queries.kinds import KINDS
from research.models import Project
from tests.replay import disagreements
from tests.transfer.saga import download, exported, upload
from yaosc_web.transfer.importing import import_campaign
from yaosc_web.transfer.layout import sections

SEEDS = [1]


def first(document, kind, *, voided=False):
    return next(row for row in document["entries"] if row["kind"] == kind and ("voided_by" in row) == voided)


def setting(name, position=0, /, **values):
    return lambda document: document[name][position].update(values)


def entry(kind, /, **values):
    return lambda document: first(document, kind).update(values)


def data(kind, /, **values):
    return lambda document: first(document, kind)["data"].update(values)


def shrink_the_die_under_the_card(document):
    change = next(change for change in first(document, "setup")["changes"] if change[0] == "project.die")
    change[3] = document["projects"][change[1] - 1]["die"] = 2


EDITS = [
    (lambda document: document.update(version=99, dragons=[1]), "from a newer release"),
    (lambda document: document.update(version="1"), "“version” must be a whole number"),
    (lambda document: document.update(format="other"), "not an exported campaign"),
    (lambda document: document.update(format="yaosc-design"), "is a project's design"),
    (lambda document: document.update(members=[{"username": "anna"}]), "“members”, which does not belong"),
    (lambda document: document.pop("campaign"), "no “campaign”"),
    (lambda document: document.update(schedule=None), "there is no “schedule”"),
    (lambda document: document["schedule"].update(zone="../../x"), "tz database"),
    (lambda document: document["campaign"].update(name=""), "“name”: expected text of length >= 1"),
    (lambda document: document["campaign"].update(created="0001-01-02T00:00:00+14:00"), "“created”: Give a year"),
    (lambda document: document.update(entries=document["entries"][:20]), "the log gives"),
    (lambda document: document["entries"].pop(1), "but the log had it at"),
    (lambda document: document["entries"].reverse(), "“entries”, row"),
    (lambda document: document["scores"].append({"id": 99, "character": 1, "skill": "Lore"}), "is there twice"),
    (lambda document: document["skills"].append({"id": 99, "name": "LORE"}), "is there twice"),
    (lambda document: document["entries"].remove(first(document, "void")), "but the log had it at"),
    (lambda document: first(document, "study", voided=True).pop("voided_by"), "the entries that stand give"),
    (setting("characters", name="a\0b"), "NUL character"),
    (setting("characters", name="\ud83d"), "half of a surrogate pair"),
    (setting("characters", owner=1), "“owner” does not belong"),
    (setting("characters", npc=1), "“npc”: expected true or false, got a whole number"),
    (setting("characters", downtime=10**10), "“downtime”: expected a whole number <= 2000000000"),
    (setting("characters", downtime=float("nan")), "too long a number"),
    (setting("characters", downtime=9), "“downtime” is 9, but the log gives"),
    (setting("scores", character=99), "names 99, which is not in “characters”"),
    (setting("scores", skill="Juggling"), "names “Juggling”, which is not in “skills”"),
    (setting("texts", points=1), "“texts”, row 1: it breaks the rule “text has die or points”"),
    (setting("texts", holders=[1, 1]), "is there twice"),
    (setting("lessons", teacher=1, student=1), "nobody teaches themselves"),
    (setting("projects", method="augury"), "“method”: there is no such choice"),
    (setting("projects", prerequisites=[1]), "make a loop"),
    (setting("projects", prerequisites=[99]), "names 99, which is not in “projects”"),
    (entry("check", kind="augury"), "no kind of entry"),
    (entry("check", dice=[[6, 7]]), "a d6 that shows 7"),
    (entry("lesson", dice=[[6, 1]]), "at least 2 in “dice”"),
    (entry("study", text=None), "“text” is missing"),
    (entry("check", voided_by="x"), "“voided_by”: expected a whole number"),
    (entry("check", voided_by=1), "must be a later entry"),
    (entry("check", voided_by=999), "names 999, which is not in “entries”"),
    (entry("check", changes=[["member.role", 1, "player", "gm"]]), "is not a figure"),
    (data("advance", amount="ten"), "“data.amount”: expected a whole number"),
    (data("attempt", facts={"face": 1}), "not those of its method"),
    (data("void", kind="augury"), "names no kind"),
    (entry("lesson", roles=["student", "student"]), "cannot have 0 as “teacher”"),
    (entry("lesson", cast=[1, 1]), "each character once"),
    (setting("texts", skills=[]), "“skills”: expected a list of length >= 1"),
    (setting("texts", hiden=True), "“hiden” does not belong"),
    (lambda document: document["texts"][1].pop("title"), "“texts”, row 2: “title” is missing"),
    (shrink_the_die_under_the_card, "a card that does not fit"),
]


def counts():
    return [model.objects.count() for model in (*sections(), Part, Member)]


def test_an_edited_file_is_refused_with_the_reason_and_leaves_nothing(saga, heir):
    original, before, wrong = exported(saga.gm), counts(), []
    for edit, reason in EDITS:
        edit(document := deepcopy(original))
        reply = upload(heir, document, expect=None)
        if reason not in reply.get("file", ["accepted"])[0]:
            wrong.append((reason, reply))
    assert wrong == []
    assert counts() == before


def test_a_newer_file_is_called_that_wherever_its_version_stands(game, heir):
    newer = json.dumps(exported(game.gm) | {"version": 7, "dragons": [{}], "texts": {}}, sort_keys=True)
    assert "its version is 7" in upload(heir, newer.encode(), expect=400)["file"][0]


def test_a_file_cut_anywhere_is_refused(saga, heir):
    content, before = download(saga.gm).rstrip(), counts()
    for end in (*range(1, len(content), 211), len(content) - 1, content.index("🐉".encode()) + 1):
        assert "cut short" in upload(heir, content[:end], expect=400)["file"][0]
    assert counts() == before


def test_what_is_not_our_json_is_refused(game, heir):
    good = download(game.gm)

    def with_skills(rows):
        return good.replace(b'"skills":[', b'"skills":[' + rows)

    for content, reason in (
        (b" \n", "empty"),
        (b"[]", "not an exported campaign"),
        (b'{"name": "An actor", "items": [{}]}', "not an exported campaign"),
        (b"PK\x03\x04\xff\xfe\x80", "not an exported campaign"),
        (good + good, "damaged at line"),
        (good.replace(b'"texts"', b'"skills"'), "damaged at line"),
        (with_skills(b"[" * 100_000), "nested too deeply"),
        (with_skills(b"[" * 500 + b"]" * 500), "expected object"),
        (with_skills(b"9" * 5000), "too long a number"),
        (with_skills(b'"' + b"x" * 5_000_000 + b'"'), "a row of more than"),
        (with_skills(b"[" + b"0," * 2_500_000 + b"0]"), "a row of more than"),
        (b'{"dragons":[' + b"0," * 100_001, "limit of 100,000 rows in “dragons”"),
        (with_skills(b"0," * 6000 + b"0"), "limit of 5,000 rows"),
    ):
        assert reason in upload(heir, content, expect=400)["file"][0]


def test_a_file_over_the_limit_is_refused_unread(game, heir, settings):
    settings.MAX_CAMPAIGN_UPLOAD_BYTES = 1000
    assert upload(heir, b"x" * 50_000, expect=413)["code"] == "too_large"


def places(value, field=""):
    """Each value inside this one, as its field (such as ".entries[].data.amount"), its parent and its key there."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        inner = f"{field}[]" if isinstance(key, int) else f"{field}.{key}"
        yield inner, value, key
        yield from places(value[key], inner)


def mutate(document, field, dice):
    """Mostly to a value of the same type, which is what gets past the first checks."""
    if not (like := [(parent, key) for name, parent, key in places(document) if name == field]):
        return
    parent, key = dice.choice(like)
    value, choice = parent[key], dice.random()
    others = [other[name] for other, name in like if type(other[name]) is type(value) and other[name] != value]
    if choice < 0.1:
        del parent[key]
    elif choice > 0.2 and type(value) is bool:
        parent[key] = not value
    elif choice > 0.2 and type(value) is int and (choice < 0.8 or not others):
        parent[key] = dice.choice([0, 1, -1, 2, 100, value + 1, value - 1, 2_000_000_000, -2_000_000_000])
    else:
        anything = [None, True, 0, 0.5, "", "x", [], [1], [[]], {}, {"a": 1}]
        parent[key] = deepcopy(dice.choice(others if choice > 0.2 and others else anything))


def use(saga, campaign_id, dice):
    """Looks at the campaign as its GM and as a player, plays in it, and undoes. The clients raise any server error."""
    saga.gm.campaign = saga.anna.campaign = campaign_id
    Member.objects.create(campaign_id=campaign_id, user=saga.anna.user)
    characters = Character.objects.filter(campaign=campaign_id)
    characters.filter(npc=False).update(owner=saga.anna.user)
    projects = [f"projects/{project.pk}/" for project in Project.objects.filter(campaign=campaign_id)]
    pages = [
        "",
        "recap/",
        "library/",
        "settings/",
        "table/",
        *dice.sample(projects, 3),
        *projects[8:10],
        f"{projects[9]}odds/",
    ]
    pages += [f"characters/{character.pk}/" for character in characters]
    for person in (saga.gm, saga.anna):
        browser = person.browser()
        assert max(browser.get(person.page(page)).status_code for page in pages) < 500
        person.list("log/")
        download(person, "log/csv/")
    for project in projects:
        assert saga.gm.call("post", f"{project}attempts/", {"character": characters[0].pk}).status_code < 500
    kinds = [name for name, kind in KINDS.items() if kind.voidable and not kind.follows]
    entries = [each.pk for each in Entry.objects.filter(campaign=campaign_id, kind__in=kinds).order_by("pk")]
    for pk in dice.sample(entries, len(entries)):
        assert saga.gm.call("post", f"log/{pk}/void/", {"cascade": True}).status_code in (201, 409)
    saga.gm.list("log/", count=500)
    assert list(disagreements(Campaign.objects.get(pk=campaign_id))) == []


def test_a_file_whose_log_leads_to_the_largest_counts_is_fit_to_play(saga):
    saga.gm.patch(saga.codex, limit="skill")
    saga.gm.patch(f"characters/{saga.ilse}/", skills=[{"name": "Lore", "ranks": 77}])
    saga.gm.post(f"{saga.codex}extra-attempts/", character=saga.ilse, amount=77)
    saga.gm.post(f"{saga.cure}volunteers/", character=saga.ilse, rolls=77)
    document = exported(saga.gm)
    for each in document["entries"][-3:]:
        [change] = each["changes"]
        model, figure = change[0].split(".")
        change[3] = document[f"{model}s"][change[1] - 1][figure] = LARGEST_COUNT
    use(saga, upload(saga.gm, document)["id"], random.Random(0))


def is_accepted(user, content):
    try:
        with transaction.atomic():
            import_campaign(user=user, file=io.BytesIO(content))
            transaction.set_rollback(True)
    except Unreadable:
        return False
    return True


@pytest.mark.parametrize("seed", SEEDS)
def test_a_mutated_file_is_refused_or_else_is_fit_to_play(saga, seed):
    """Every field has its turn. Each mutation that is accepted stays, so that one look at the pages tries many."""
    dice, original, accepted = random.Random(seed), exported(saga.gm), 0
    uses = Counter(field for field, _, _ in places(original))
    fields = [field for field, count in uses.items() for _ in range(1 + count // 100)]
    dice.shuffle(fields)
    for share in (fields[::2], fields[1::2]):
        content = json.dumps(original).encode()
        for field in share:
            mutate(document := json.loads(content), field, dice)
            if (trial := json.dumps(document).encode()) != content and is_accepted(saga.gm.user, trial):
                accepted, content = accepted + 1, trial
        use(saga, upload(saga.gm, content)["id"], dice)
    assert accepted > 60


@pytest.mark.parametrize("extreme", [-LARGEST_COUNT, 0, LARGEST_COUNT])
def test_a_file_with_extreme_numbers_in_all_its_entries_is_refused_or_fit_to_play(saga, extreme):
    document = exported(saga.gm)
    for _, parent, key in list(places([each.get("data") for each in document["entries"]])):
        if type(parent[key]) in (int, float):
            parent[key] = extreme
    if "id" in (reply := upload(saga.gm, document, expect=None)):
        use(saga, reply["id"], random.Random(0))
    else:
        assert "“entries”, row" in reply["file"][0]
