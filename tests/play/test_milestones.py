"""Each player is played what others reached, once; and Discoveries keeps it all."""

import html
import re
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.cast import id_of
from tests.markup import words
from tests.pictures import give_picture

SCRIPT = {"HX-Request": "true"}


@pytest.fixture
def tome(game):
    """Three steps, with a discovery at the first and at the last. Bert plays Odo."""
    game.ilse, game.odo = game.character(game.anna), game.character(game.bert, "Odo")
    path = game.project(method="steady", goal=3)
    game.gm.post(f"{path}discoveries/", at=1, title="A map", body="It shows a *door*.")
    game.gm.post(f"{path}discoveries/", at=3, title="The name", body="It is Éowulf.")
    return path


def work(game, path, times=1):
    return [game.bert.post(f"{path}attempts/", character=game.odo) for _ in range(times)][-1]


def waiting(person):
    return [each["title"] for each in person.get("moments/")["waiting"]]


def page(person, path="", **options):
    return person.browser().get(person.page(path), **options)


def move_on(person):
    keys = " ".join(page(person, "moments/").context["shown"])
    return person.browser().post(person.page("moments/"), {"played": keys})


def test_what_another_rolled_waits_in_order_for_everyone_but_them_and_the_gm(game, tome):
    work(game, tome, 3)
    assert waiting(game.anna) == ["A map", "The name", "The Codex"]
    assert waiting(game.bert) == waiting(game.gm) == []
    for url in ("/", *map(game.anna.page, ("", "projects/", tome))):
        assert "2 discoveries and 1 finished project" in words(game.anna.browser().get(url).text)


def test_a_discoverys_picture_goes_wherever_it_is_told(game, tome):
    first = game.gm.list(f"{tome}discoveries/")[0]["id"]
    give_picture(game.gm, f"{tome}discoveries/{first}/", alt="The old coast")
    work(game, tome)
    for path in ("moments/", "discoveries/", "discoveries/book/", f"table/moment/?key=d{first}"):
        assert 'alt="The old coast"' in page(game.anna, path).text


def test_ones_own_roll_leaves_what_others_found_waiting(game, tome):
    work(game, tome, 2)
    game.anna.post(f"{tome}attempts/", character=game.ilse)
    assert (waiting(game.anna), waiting(game.bert)) == (["A map"], ["The name", "The Codex"])


def test_an_automatic_roll_is_played_even_to_whoever_set_it_off(game, tome):
    game.bert.post(f"characters/{game.odo}/keep-at/", project=id_of(tome), auto=True)
    game.gm.post("advance/", amount=100)
    assert waiting(game.bert) == ["A map", "The name", "The Codex"]


def test_looking_uses_nothing_up_and_moving_on_does_once(game, tome):
    work(game, tome, 3)
    for _ in range(2):
        assert "A map Found by Odo in The Codex" in words(page(game.anna, "moments/").text)
    version = game.gm.get("")["version"]
    assert move_on(game.anna).url == game.anna.page("moments/")
    move_on(game.anna)
    assert "The work of Odo." in words(page(game.anna, "moments/").text)
    assert move_on(game.anna).url == game.anna.page()
    assert "data-moments" not in page(game.anna).text
    assert game.gm.get("")["version"] == version


def test_a_key_that_is_not_waiting_marks_nothing(game, tome):
    ahead = [f"d{each['id']}" for each in game.gm.list(f"{tome}discoveries/")]
    game.anna.post("moments/", played=[*ahead, "nonsense"])
    work(game, tome)
    assert waiting(game.anna) == ["A map"]
    assert game.anna.post("moments/", played=ahead) == {"waiting": []}


def test_what_is_undone_stops_waiting_and_what_was_played_is_not_played_again(game, tome):
    game.void(work(game, tome))
    assert waiting(game.anna) == game.anna.list("discoveries/") == []
    again = work(game, tome)
    assert [each["entry"] for each in game.anna.get("moments/")["waiting"]] == [again["id"]]
    move_on(game.anna)
    game.void(again)
    work(game, tome)
    assert waiting(game.anna) == []


def test_a_secret_is_played_when_it_is_shown(game, tome):
    game.gm.patch(tome, private=True, participants=[game.odo])
    work(game, tome)
    assert waiting(game.anna) == game.anna.list("discoveries/") == []
    key = game.bert.list("discoveries/")[0]["key"]
    for path in ("table/", f"table/moment/?key={key}", "discoveries/book/"):
        assert "A map" not in page(game.gm, path).text
    game.gm.patch(tome, private=False)
    assert waiting(game.anna) == ["A map"]
    assert "It shows a door" in words(page(game.gm, f"table/moment/?key={key}").text).replace(" .", ".")


def test_a_roadblock_is_played_only_while_it_stops_the_work(game, tome):
    wall = game.gm.post(f"{tome}roadblocks/", at=2, title="A lock", announced=True)
    work(game, tome)
    assert waiting(game.anna) == ["A map"]
    work(game, tome)
    assert (waiting(game.anna), waiting(game.bert)) == (["A map", "A lock"], [])
    game.gm.post(f"{tome}roadblocks/{wall['id']}/clear/")
    assert waiting(game.anna) == ["A map"]


def test_the_finish_of_ones_own_project_is_played_to_nobody_else(game, tome):
    own = game.bert.post(f"{game.project(method='steady', goal=1, template=True)}start/", character=game.odo)
    game.gm.post(f"projects/{own['id']}/adjust/", successes=1)
    assert (len(waiting(game.bert)), waiting(game.anna)) == (1, [])


def test_a_discovery_in_ones_own_project_is_kept_for_all_but_played_to_nobody_else(game, tome):
    template = game.project(method="steady", goal=2, template=True)
    game.gm.post(f"{template}discoveries/", at=1, title="A lesson")
    own = game.bert.post(f"{template}start/", character=game.odo)
    game.gm.post(f"projects/{own['id']}/adjust/", successes=1)
    assert (waiting(game.bert), waiting(game.anna)) == (["A lesson"], [])
    assert [each["title"] for each in game.anna.list("discoveries/")] == ["A lesson"]


def given(person, path):
    return re.findall(r'<p class="given">(.*?)</p>', html.unescape(page(person, path).text))


def test_a_discoverys_card_says_what_it_gave_and_cost(game, tome):
    first, last = (f"{tome}discoveries/{each['id']}/" for each in game.gm.list(f"{tome}discoveries/"))
    game.gm.patch(first, gives=[{"skill": "Mythos", "amount": "2"}, {"tab": "-3 SAN"}])
    game.gm.patch(last, gives=[{"tab": "9 gp"}])
    game.gm.post(f"{tome}discoveries/", at=1, title="A margin")
    work(game, tome)
    for path in ("moments/", "discoveries/", f"table/moment/?key=d{id_of(first)}"):
        assert given(game.anna, path) == ["Odo's Mythos goes from 0 to 2.", "Odo loses 3 SAN."]
    [card, _] = re.findall(r'<article class="handout.*?</article>', page(game.anna, tome).text, re.S)
    assert "Odo loses 3 SAN." in card


def test_a_discoverys_card_leaves_out_what_was_undone_or_is_hidden_again(game, tome):
    text, first = game.gm.post("texts/", title="A key", skills=["Lore"], die=6, hidden=True), f"{tome}discoveries/"
    game.gm.patch(f"{first}{game.gm.list(first)[0]['id']}/", gives=[{"tab": "5 gp"}, {"text": text["id"]}])
    game.gm.post(f"log/{work(game, tome)['id']}/void/")
    work(game, tome)
    assert given(game.anna, "discoveries/") == ["Odo gains 5 gp.", "“A key” is now in the library."]
    game.gm.patch(f"texts/{text['id']}/", hidden=True)
    assert given(game.anna, "discoveries/") == ["Odo gains 5 gp."]


def test_two_discoveries_at_one_step_do_not_claim_each_others_rewards(game, tome):
    for title in ("A purse", "A chest"):
        game.gm.post(f"{tome}discoveries/", at=1, title=title, gives=[{"tab": "5 gp"}])
    work(game, tome)
    assert given(game.anna, "discoveries/") == []


def test_a_new_player_is_played_only_what_comes_after_them(game, tome):
    former_gm = game.join("dora", "gm")
    work(game, tome)
    newcomer = game.join("cleo")
    member = next(each["id"] for each in game.gm.list("members/") if each["username"] == "dora")
    game.gm.patch(f"members/{member}/", role="player")
    work(game, tome, 2)
    assert waiting(newcomer) == waiting(former_gm) == ["The name", "The Codex"]


def test_an_upgrade_plays_nobody_the_past_and_keeps_back_nothing_to_come(game, tome):
    work(game, tome, 3)
    held = game.project(method="steady", goal=3)
    wall = game.gm.post(f"{held}roadblocks/", at=1, title="A lock")
    game.gm.post(f"{held}discoveries/", at=2, title="Behind the lock")
    game.gm.post(f"{held}adjust/", successes=3)
    import_module("research.migrations.0016_played").skip_the_past(apps, SimpleNamespace(connection=connection))
    assert waiting(game.anna) == []
    game.gm.post(f"{held}roadblocks/{wall['id']}/clear/")
    assert waiting(game.anna) == ["Behind the lock", "The Codex"]


def test_of_a_pile_the_older_are_listed_and_the_latest_five_played(game):
    path = game.project(method="steady")
    for step in range(1, 21):
        game.gm.post(f"{path}discoveries/", at=step, title=f"Leaf {step}")
    game.gm.post(f"{path}adjust/", successes=20)
    assert len(page(game.anna, "moments/").context["pile"]) == 15
    move_on(game.anna)
    assert waiting(game.anna) == [f"Leaf {step}" for step in range(16, 21)]


def test_a_finished_project_leaves_a_way_to_its_last_handout(game, tome):
    work(game, tome, 3)
    last = game.anna.list("discoveries/")[-1]
    assert f'href="{game.anna.page(tome)}#discovery-{last["id"]}">The name<' in page(game.anna).text


def test_discoveries_are_in_the_order_of_finding_and_can_be_searched(game, tome):
    other = game.project(method="steady", title="The Bell")
    game.gm.post(f"{other}discoveries/", at=1, title="A crack")
    game.gm.post(f"{other}discoveries/", at=2, title="Not yet")
    work(game, tome), work(game, other), work(game, tome, 2)
    for person in (game.anna, game.gm):
        assert [each["title"] for each in person.list("discoveries/")] == ["A map", "A crack", "The name"]
        assert "Not yet" not in page(person, "discoveries/").text + page(person, "discoveries/book/").text
    assert [each["title"] for each in game.anna.list("discoveries/", q="eowulf codex")] == ["The name"]
    assert [each["title"] for each in page(game.anna, "discoveries/?q=bell").context["found"]] == ["A crack"]


def test_the_shared_screen_keeps_the_latest_discovery_after_another_roll(game, tome):
    work(game, tome, 2)
    assert "The latest discovery A map" in words(page(game.gm, "table/").text)


def test_a_refresh_after_another_players_asks_nothing_about_discoveries(game, tome):
    work(game, tome)
    page(game.bert, headers=SCRIPT)
    with CaptureQueriesContext(connection) as queries:
        assert "data-moments" in page(game.anna, headers=SCRIPT).text
    assert not [each for each in queries if "research_discovery" in each["sql"]]
