import json
import re
from copy import deepcopy

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from research.models import Project
from tests.cast import Game, id_of
from tests.transfer.saga import download, upload
from yaosc_web.transfer import designs

LOAD = "projects/import/"


def test_a_design_carries_its_prerequisites_and_none_of_its_play(saga):
    saga.gm.patch(saga.codex, prerequisites=[id_of(saga.cure)])
    content, elsewhere = download(saga.gm, f"{saga.sequel}design/"), Game("other-")
    assert [word for word in (b"Odo", b"Bring rope", b"cleared", b"insight", b"deadline") if word in content] == []

    sequel, rumour, codex, cure = upload(elsewhere.gm, content, path=LOAD)["results"]
    assert sequel["prerequisites"] == [rumour["id"], codex["id"]]
    assert codex["prerequisites"] == [cure["id"]]
    assert (codex["crossed"], codex["progress"], codex["die"], sequel["participants"]) == ([2, 5], 0, 8, [])
    assert [(each["title"], each["cleared"]) for each in codex["roadblocks"]] == [
        ("A lock", False),
        ("A missing leaf", False),
    ]
    assert elsewhere.anna.list("projects/") == []
    assert download(elsewhere.gm, f"projects/{sequel['id']}/design/") == content


def test_a_prerequisite_that_two_projects_share_comes_once(game):
    root = id_of(game.project(title="Root"))
    branches = [id_of(game.project(prerequisites=[root])) for _ in range(2)]
    content = download(game.gm, f"{game.project(prerequisites=branches)}design/")
    _, left, right, shared = upload(game.gm, content, path=LOAD)["results"]
    assert left["prerequisites"] == right["prerequisites"] == [shared["id"]]


def test_a_design_carries_its_table(game):
    rows = [{"steps": -1, "text": "A forgery"}, {"from": 7, "steps": 2, "tell_gm": True}]
    project = game.project(method="table", roll="1d6", pool=True, outcomes=rows)
    [loaded] = upload(game.gm, download(game.gm, f"{project}design/"), path=LOAD)["results"]
    assert all(loaded[name] == game.gm.get(project)[name] for name in ("method", "roll", "pool", "outcomes"))


def test_a_discovery_past_a_lowered_goal_does_not_spoil_the_design(game):
    project = game.project(goal=9)
    game.gm.post(f"{project}discoveries/", at=9, title="Last")
    game.gm.patch(project, goal=4)
    [loaded] = upload(game.gm, download(game.gm, f"{project}design/"), path=LOAD)["results"]
    assert loaded["discoveries"][0]["at"] == 4


def test_a_bad_design_is_refused_whole_with_the_reason(saga):
    original, before = json.loads(download(saga.gm, f"{saga.sequel}design/")), Project.objects.count()
    for edit, reason in (
        (lambda rows: rows[2].update(prerequisites=[1]), "make a loop"),
        (lambda rows: rows[2].update(prerequisites=[9]), "names 9"),
        (lambda rows: rows[0]["settings"].update(participants=[1]), "does not belong"),
        (lambda rows: rows[0]["settings"].update(goal=0), "“settings.goal”: expected a whole number >= 1"),
        (lambda rows: rows[0]["settings"].update(crossed=[21]), "In “The sequel”: The numbers on this card run"),
        (lambda rows: rows[0]["settings"].update(skills=[" "]), "A skill's name"),
        (lambda rows: rows[2]["discoveries"][0].update(at=50), "from section 1 to the goal"),
        (lambda rows: rows[0]["settings"]["outcomes"][2].update({"from": 1}), "Row 3: it must start from a higher"),
        (lambda rows: rows.clear(), "no project"),
    ):
        edit((document := deepcopy(original))["projects"])
        assert reason in upload(saga.gm, document, path=LOAD, expect=400)["file"][0]
    assert "is an exported campaign" in upload(saga.gm, download(saga.gm), path=LOAD, expect=400)["file"][0]
    assert Project.objects.count() == before


def test_a_design_too_large_to_load_is_not_saved(saga, monkeypatch):
    monkeypatch.setattr(designs, "MOST_PROJECTS", 2)
    assert "at most 2 projects" in saga.gm.get(f"{saga.sequel}design/", expect=400)["project"][0]
    assert "at most 2 projects" in saga.gm.browser().get(saga.gm.page(f"{saga.sequel}design/"), follow=True).text


def test_the_pages_save_and_load_a_design_once(saga):
    browser, before = saga.gm.browser(), Project.objects.count()
    content = browser.get(saga.gm.page(f"{saga.sequel}design/")).content.decode().encode("utf-16")
    assert "Choose a file." in browser.post(saga.gm.page(LOAD)).text
    for _ in range(2):
        page = browser.post(saga.gm.page(LOAD), {"file": SimpleUploadedFile("a", content), "key": "k"}, follow=True)
        assert "with 2 more that must be finished first" in page.text
    assert Project.objects.count() == before + 3


def test_opening_a_loaded_design_opens_its_parts_once_the_gm_agrees(game):
    part = id_of(game.project(title="A part", prerequisites=[id_of(game.project(title="Its part"))]))
    content, elsewhere = download(game.gm, f"{game.project(prerequisites=[part])}design/"), Game("other-")
    whole, *_ = upload(elsewhere.gm, content, path=LOAD)["results"]
    browser, url = elsewhere.gm.browser(), elsewhere.gm.page(f"projects/{whole['id']}/switch/")
    asked = browser.post(url, {"switch": "publish"})
    assert "“A part” and “Its part”" in asked.text
    assert elsewhere.anna.list("projects/") == []
    browser.post(url, {"switch": "publish", "warned": re.search(r'name="warned" value="(\w+)"', asked.text)[1]})
    assert sorted(each["status"] for each in elsewhere.anna.list("projects/")) == ["locked", "locked", "open"]


def test_a_copy_in_another_campaign_still_waits_for_its_prerequisites(game):
    project = game.project(prerequisites=[id_of(game.project(title="First"))])
    other = game.gm.post("/api/v1/campaigns/", name="Elsewhere")["id"]
    [first] = game.gm.post(f"{project}duplicate/", campaign=other)["prerequisites"]
    game.gm.campaign = other
    assert [game.gm.get(f"projects/{first}/")[name] for name in ("title", "draft")] == ["First", True]


def test_a_complete_or_archived_project_cannot_be_split(game):
    complete, archived = game.project(goal=1), game.project(archived=True)
    game.gm.post(f"{complete}adjust/", successes=1)
    for project, why in ((complete, "is complete"), (archived, "is archived")):
        assert why in game.gm.post(f"{project}split/", titles=["A part"], goal=1, expect=400)["project"][0]
        assert why in game.gm.browser().get(game.gm.page(f"{project}split/")).text
    assert Project.objects.count() == 2


def campaign_in(game, unit):
    return game.gm.post("/api/v1/campaigns/", name="Elsewhere", time_unit=unit)["id"]


@pytest.mark.parametrize(
    ("unit", "cost", "there", "said"),
    [
        ("weeks", 7, 1, ["What took 7 days takes 1 week here."]),
        ("Weeks", 1, 1, ["What took 1 day takes 1 Week here."]),
        ("weeks", 25, 4, ["What took 25 days takes 4 weeks here."]),
        ("hours", 2, 16, ["What took 2 days takes 16 hours here."]),
        ("watches", 7, 7, ["The units do not convert, so what took 7 days takes 7 watches here."]),
        ("weeks", 0, 0, []),
        ("Days", 7, 7, []),
    ],
)
def test_a_design_keeps_its_length_in_another_unit_of_time(game, unit, cost, there, said):
    project = game.project(cost=cost)
    game.gm.post(f"{project}discoveries/", at=1, title="A book", gives=[{"text": id_of(game.text(cost=cost))}])
    content, game.gm.campaign = download(game.gm, f"{project}design/"), campaign_in(game, unit)
    reply = upload(game.gm, content, path=LOAD)
    assert (reply["results"][0]["cost"], game.gm.list("texts/")[0]["cost"], reply["warnings"]) == (there, there, said)


def test_a_duplicate_keeps_its_length_in_another_unit_of_time(game):
    other = campaign_in(game, "weeks")
    for original in (game.project(cost=14), game.text(cost=14)):
        assert game.gm.post(f"{original}duplicate/", campaign=other)["cost"] == 2


def test_a_design_of_version_1_keeps_its_cost_and_the_page_says_how_that_was_read(game):
    design = {"format": "yaosc-design", "version": 1, "projects": [{"id": 1, "settings": {"title": "X", "cost": 7}}]}
    game.gm.campaign = campaign_in(game, "weeks")
    file = SimpleUploadedFile("a", json.dumps(design).encode())
    assert (
        "cost of 7 is read as 7 weeks" in game.gm.browser().post(game.gm.page(LOAD), {"file": file}, follow=True).text
    )
    assert game.gm.list("projects/")[0]["cost"] == 7
