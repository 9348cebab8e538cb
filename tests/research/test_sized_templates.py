"""Templates that come in sizes, and those that each character may start only once."""

import html
import io
import json
import random
import re

import pytest

from campaigns.models import Campaign
from research.rules.progress import fit_story
from research.rules.sizing import scale_story
from tests.cast import id_of
from tests.forms import Button, Form, form_at
from tests.replay import disagreements

BY_PRICE = {"unit": "gp", "per_step": 50, "share": 0.5}


@pytest.fixture
def ilse(game):
    return game.character(game.anna, intelligence=2)


@pytest.fixture
def craft(game):
    return game.project(template=True, method="steady", goal=10, cost=7, step_name="week", size=BY_PRICE)


def start(game, template, character, **more):
    return f"projects/{game.anna.post(f'{template}start/', character=character, **more)['id']}/"


def owed(game, character):
    return -sum(line["amount"] for line in game.sheet(character)["tab"])


def last(game, kind):
    return next(each for each in game.gm.list("log/") if each["kind"] == kind)


def quoted(person, template, character, size):
    return person.browser().get(person.page(f"{template}start/quote/"), {"character": character, "size": size}).text


@pytest.mark.parametrize(
    ("sizing", "size", "goal", "price"),
    [
        ({}, 300, 6, 150),
        ({}, 301, 7, 150.5),
        ({}, 0.01, 1, 0.01),
        ({}, 12.5, 1, 6.25),
        ({"share": 0}, 50, 1, 0),
        ({"per_step": 0.3, "share": 0.1}, 2.1, 7, 0.21),
    ],
)
def test_a_size_sets_the_goal_and_the_price_exactly(game, ilse, craft, sizing, size, goal, price):
    game.gm.patch(craft, size=BY_PRICE | sizing)
    copy = game.anna.get(start(game, craft, ilse, size=size))
    assert (copy["goal"], copy["size"], owed(game, ilse)) == (goal, None, price)


def test_intelligence_shortens_the_work_and_not_the_price(game, ilse, craft):
    game.gm.patch(craft, less_intelligence=True)
    assert (game.anna.get(start(game, craft, ilse, size=300))["goal"], owed(game, ilse)) == (4, 150)


@pytest.mark.parametrize("size", [None, 0, -5, 0.001, "NaN", "Infinity", "much", True, 10**9, 10**400])
def test_a_bad_size_starts_and_charges_nothing(game, ilse, craft, size):
    assert "size" in game.anna.post(f"{craft}start/", 400, character=ilse, size=size)
    assert (len(game.gm.list("projects/")), owed(game, ilse)) == (1, 0)


def test_the_largest_size_is_named_and_can_be_started(game, ilse, craft):
    [said] = game.anna.post(f"{craft}start/", 400, character=ilse, size=10**8)["size"]
    most = int(re.search(r"The most is ([\d,]+) gp", said)[1].replace(",", ""))
    game.gm.post(f"{craft}discoveries/", at=10, title="Done")
    game.gm.post(f"{craft}roadblocks/", at=9, title="Nearly")
    game.anna.post(f"{craft}start/", 400, character=ilse, size=most + 1)
    assert game.gm.get(start(game, craft, ilse, size=most))["discoveries"][0]["at"] == most // 50


def test_a_template_without_sizes_takes_none(game, ilse):
    assert "size" in game.anna.post(f"{game.project(template=True)}start/", 400, character=ilse, size=5)


BAD = [{"unit": each} for each in ("", "5 gp", "gp per day", "d6 gp", 7, "g\0p")]
BAD += [{"per_step": each} for each in (0, -1, "50", True, 0.001, 10**400)]
BAD += [{"share": each} for each in (-0.1, 1.5, None, -(10**400))] + [{"more": 1}]


def test_a_bad_sizing_is_refused(game, craft):
    for size in ({}, [], 50, *(BY_PRICE | each for each in BAD)):
        assert "size" in game.gm.patch(craft, 400, size=size)
    assert "size" in game.gm.patch(craft, 400, endless=True)
    assert game.gm.patch(craft, size=None)["size"] is None


@pytest.mark.parametrize(
    ("size", "discoveries", "roadblock"), [(1000, [4, 12, 20], 10), (200, [1, 3, 4], 2), (150, [1, 3, 3], 2)]
)
def test_the_story_keeps_its_place_in_proportion(game, ilse, craft, size, discoveries, roadblock):
    for at in (2, 6, 10):
        game.gm.post(f"{craft}discoveries/", at=at, title=f"At {at}")
    game.gm.post(f"{craft}roadblocks/", at=5, title="Stuck")
    copy = game.gm.get(start(game, craft, ilse, size=size))
    assert [each["title"] for each in copy["discoveries"]] == ["At 2", "At 6", "At 10"]
    assert ([each["at"] for each in copy["discoveries"]], copy["roadblocks"][0]["at"]) == (discoveries, roadblock)


def test_any_story_keeps_its_order_and_its_ending_where_there_are_steps_enough():
    chance = random.Random(1)
    for _ in range(500):
        old, goal = chance.randint(2, 100), chance.randint(4, 200)
        discoveries = [{"at": at} for at in (*(chance.randint(1, old) for _ in range(4)), old)]
        roadblocks = [{"at": chance.randrange(old)} for _ in range(3)]
        order = [[found["at"] <= stop["at"] for stop in roadblocks] for found in discoveries]
        scale_story(discoveries, roadblocks, old, goal)
        fit_story(discoveries, roadblocks, goal)
        assert [[found["at"] <= stop["at"] for stop in roadblocks] for found in discoveries] == order
        assert discoveries[-1]["at"] == goal


def test_only_undoing_the_start_gives_the_price_back(game, ilse, craft):
    copy = start(game, craft, ilse, size=300)
    assert last(game, "start")["summary"].endswith("It comes to 300 gp, of which 150 gp goes on the tab.")
    game.anna.post(f"{copy}give-up/")
    assert owed(game, ilse) == 150
    game.void(last(game, "start"), cascade=True)
    assert (owed(game, ilse), game.gm.get(copy)["archived"]) == (0, True)
    game.gm.delete(start(game, craft, ilse, size=100))
    assert owed(game, ilse) == 50
    assert not list(disagreements(Campaign.objects.get()))


def test_an_npc_pays_nothing(game, craft):
    game.gm.post(f"{craft}start/", character=game.character(npc=True), size=300)
    assert last(game, "start")["summary"].endswith("It comes to 300 gp.")


def test_standing_work_finishes_a_sized_copy_and_gives_its_reward(game, craft):
    ilse = game.character(game.anna, downtime=0)
    game.gm.post(f"{craft}discoveries/", at=10, title="Done", gives=[{"tab": "1 sword"}])
    copy = start(game, craft, ilse, size=150)
    game.anna.post(f"characters/{ilse}/keep-at/", project=id_of(copy), auto=True)
    game.gm.post("advance/", amount=30)
    assert game.anna.get(copy)["status"] == "complete"
    assert {line["unit"]: line["amount"] for line in game.sheet(ilse)["tab"]} == {"gp": -75, "sword": 1}


def test_hidden_numbers_hide_the_size_of_a_step_and_not_the_price(game, ilse, craft):
    def seen():
        pages = [game.anna.browser().get(game.anna.page(path)).text for path in ("", "projects/", craft)]
        quotes = [quoted(game.anna, craft, ilse, size) for size in ("", 300, 10**6)]
        refusal = game.anna.post(f"{craft}start/", 400, character=ilse, size=10**10)
        return game.anna.get(craft), quotes, refusal, [bool(re.search(r"\b(37|777) gp", page)) for page in pages]

    game.gm.patch(craft, hide_numbers=True, size=BY_PRICE | {"per_step": 37})
    before = seen()
    game.gm.patch(craft, size=BY_PRICE | {"per_step": 777})
    assert seen() == before
    assert (before[0]["size"], before[3]) == ({"unit": "gp", "share": 0.5}, [False] * 3)
    assert "150 gp" in before[1][1]


def test_a_design_carries_size_and_once_and_a_bad_one_is_refused(game, craft):
    game.gm.patch(craft, once=True)
    design = json.loads(game.gm.call("get", f"{craft}design/", expect=200).getvalue())

    def load(expect):
        file = {"file": io.BytesIO(json.dumps(design).encode())}
        game.gm.call("post", "projects/import/", file, format="multipart", expect=expect)

    load(201)
    assert [(each["size"], each["once"]) for each in game.gm.list("projects/")] == [(BY_PRICE, True)] * 2
    design["projects"][0]["settings"]["size"]["per_step"] = 0
    load(400)


def test_without_a_script_the_weeks_and_the_price_come_before_the_start_which_happens_once(game, ilse, craft):
    form = form_at(game.anna, f"{craft}start/").fail(409, heading="A sword", size="1,500 gp")
    assert "1,500 gp takes 30 weeks. 210 days in all" in form.html
    assert "Starting puts 750 gp on Ilse's tab" in html.unescape(form.html)
    assert owed(game, ilse) == 0
    assert form.save().url == form.save().url
    assert (owed(game, ilse), game.anna.list("projects/")[-1]["title"]) == (750, "A sword")


def test_a_deadline_that_the_copy_would_take_is_told_before_the_price_is_paid(game, ilse, craft):
    game.gm.patch(craft, deadline=60)
    game.project(template=True, deadline=56)
    game.gm.post("advance/", amount=56)
    assert "It is due in 4 days, and expires after day 60. Starting puts 750" in quoted(game.anna, craft, ilse, 1500)
    page = game.anna.browser().get(game.anna.page("")).text
    assert "It is due in 4 days" in page
    assert "It is due now, and expires after day 56" in page


def test_a_quote_that_was_shown_while_typing_needs_no_second_look(game, ilse, craft):
    form = form_at(game.anna, f"{craft}start/")
    form.values["agreed"] = re.search(r'value="(.*?)"', quoted(game.anna, craft, ilse, 300))[1]
    form.save(heading="A sword", size="300")
    assert owed(game, ilse) == 150


@pytest.mark.parametrize(
    "change", [{"size": BY_PRICE | {"share": 1}}, {"size": BY_PRICE | {"per_step": 5}}, {"fee": "1 gp"}, {"size": None}]
)
def test_nothing_starts_on_terms_that_changed_since_the_quote(game, ilse, craft, change):
    form = form_at(game.anna, f"{craft}start/").fail(409, heading="A sword", size="300")
    game.gm.patch(craft, **change)
    again = Form(form.client, form.url, form.send())
    assert (again.status, len(game.gm.list("projects/"))) == (409, 1)
    again.save()


def test_a_free_start_on_a_card_charges_nothing_once_the_template_has_a_price(game, ilse):
    template = game.project(template=True)
    button = Button(game.anna, "", "Start")
    game.gm.patch(template, size=BY_PRICE)
    button.tap(400)
    assert len(game.gm.list("projects/")) == 1


@pytest.mark.parametrize("typed", ["0", "-5", "2d6", "5 sp", "1.234", "lots"])
def test_the_page_says_how_to_write_a_size(game, ilse, craft, typed):
    assert "Give it in gp" in quoted(game.anna, craft, ilse, typed)
    assert "Give it in gp" in form_at(game.anna, f"{craft}start/").fail(heading="A sword", size=typed).complaints


def test_once_allows_each_character_one_copy_that_is_unfinished_or_complete(game, ilse):
    template = game.project(template=True, once=True, method="steady", goal=1)
    first = start(game, template, ilse, title="Renamed")
    assert game.anna.refused(f"{template}start/", character=ilse) == "already_started"
    game.bert.post(f"{template}start/", character=game.character(game.bert, "Odo"))
    game.anna.post(f"{first}give-up/")
    second = start(game, template, ilse)
    game.roll(second, ilse)
    game.gm.patch(second, archived=True)
    assert game.gm.refused(f"{template}start/", character=ilse) == "already_started"
    assert "Ilse has finished this" in game.anna.browser().get(game.anna.page(f"{template}start/")).text
    game.void(last(game, "start"), cascade=True)
    start(game, template, ilse)


def test_undoing_a_giving_up_never_leaves_two_copies_of_what_is_done_once(game, ilse):
    template = game.project(template=True, once=True)
    first = start(game, template, ilse)
    gave_up = game.anna.post(f"{first}give-up/")
    second = start(game, template, ilse)
    assert game.gm.refused(f"log/{gave_up['id']}/void/") == "not_latest"
    game.void(gave_up, cascade=True)
    assert [game.gm.get(each)["archived"] for each in (first, second)] == [False, True]


def test_the_project_form_sets_keeps_and_clears_a_size(game):
    form_at(game.gm, "projects/new/").save(project_title="Craft", is_template=True, size_step="$2.50", once=True)
    template = f"projects/{game.gm.list('projects/')[0]['id']}/"
    form_at(game.gm, f"{template}edit/").save(size_share="7")
    form_at(game.gm, f"{template}edit/").save(description="At the bench")
    saved = game.gm.get(template)
    assert (saved["size"], saved["once"]) == ({"unit": "$", "per_step": 2.5, "share": 0.07}, True)
    assert "That is for a size of $25." in game.gm.get(f"{template}outlook/")["notes"]
    for typed in ("50", "2d6 gp", "0 gp", "5 gp, 3 sp"):
        assert "such as 50 gp" in form_at(game.gm, f"{template}edit/").fail(size_step=typed).complaints
    form_at(game.gm, f"{template}edit/").save(size_step="")
    assert game.gm.get(template)["size"] is None


def test_a_percent_without_a_size_is_refused_and_kept_in_the_form(game):
    again = form_at(game.gm, "projects/new/").fail(project_title="Craft", is_template=True, size_share="50")
    assert "A percent needs a size" in again.complaints
    assert (again.values["size_share"], game.gm.list("projects/")) == ("50", [])


def test_no_size_is_too_large_for_one_who_may_not_know_a_step_and_the_gm_is_told(game, ilse, craft):
    def told():
        return [need["text"] for need in game.gm.list("needs/") if need["kind"] == "size"]

    game.gm.patch(craft, hide_numbers=True)
    game.gm.post(f"{craft}start/", 400, character=ilse, size=250_001)
    fits = game.anna.post(f"{craft}start/", character=ilse, size=250_000)
    assert told() == []
    over = game.anna.post(f"{craft}start/", character=ilse, size=300_000)
    assert over | {"id": fits["id"]} == fits
    assert (game.gm.get(f"projects/{over['id']}/")["goal"], owed(game, ilse)) == (5000, 275_000)
    assert ["6,000 weeks, so its goal was cut to 5,000" in each for each in told()] == [True]
    game.void(last(game, "start"))
    assert told() == []


def test_a_sized_template_gives_its_terms_once(game, ilse, craft):
    assert game.anna.browser().get(game.anna.page(craft)).text.count("at the start") == 1


def test_bringing_back_a_copy_whose_start_was_undone_asks_first_and_charges_its_price_again(game, ilse, craft):
    copy = start(game, craft, ilse, size=300)
    game.void(last(game, "start"))
    asked = Button(game.gm, copy, "Bring it back").tap(409)
    assert "this puts 150 gp on Ilse's tab again" in html.unescape(asked.text)
    assert (owed(game, ilse), game.gm.get(copy)["archived"]) == (0, True)
    game.gm.patch(copy, archived=False)
    assert owed(game, ilse) == 150
    game.void(last(game, "start"))
    assert (owed(game, ilse), game.gm.get(copy)["archived"]) == (0, True)
    assert not list(disagreements(Campaign.objects.get()))


def test_bringing_back_a_copy_that_was_given_up_charges_nothing_more(game, ilse, craft):
    copy = start(game, craft, ilse, size=300)
    game.anna.post(f"{copy}give-up/")
    Button(game.gm, copy, "Bring it back").tap()
    assert (owed(game, ilse), game.gm.get(copy)["archived"]) == (150, False)


def test_bringing_back_a_second_copy_of_what_is_done_once_asks_first(game, ilse):
    template = game.project(template=True, once=True)
    first = start(game, template, ilse)
    game.anna.post(f"{first}give-up/")
    start(game, template, ilse)
    assert "is done only once, and Ilse has another copy" in Button(game.gm, first, "Bring it back").tap(409).text


@pytest.mark.parametrize("given_up", [False, True])
def test_undoing_a_start_ends_the_standing_work_on_it(game, ilse, craft, given_up):
    copy = start(game, craft, ilse, size=300, title="A sword")
    game.anna.post(f"characters/{ilse}/keep-at/", project=id_of(copy))
    game.roll(copy, ilse)
    if given_up:
        game.anna.post(f"{copy}give-up/")
    game.void(last(game, "start"), cascade=True)
    shown = game.anna.browser().get(game.anna.page()).text
    assert "Keeping at it" not in shown
    assert "Ilse no longer keeps at “A sword”. Its start was undone." in shown
    game.void(last(game, "work"), cascade=True)
    assert "Keeping at it" not in game.anna.browser().get(game.anna.page()).text
    assert list(disagreements(Campaign.objects.get())) == []


def test_undoing_a_start_leaves_other_work_alone(game, ilse, craft):
    game.anna.post(f"characters/{ilse}/keep-at/", project=id_of(start(game, craft, ilse, size=300)))
    game.anna.post(f"characters/{ilse}/keep-at/", project=id_of(other := game.project()))
    game.void(last(game, "start"), cascade=True)
    assert game.sheet(ilse)["work"]["project"] == id_of(other)


def test_undoing_a_start_loses_no_time_that_was_set_aside(game, craft):
    game.gm.patch("", downtime_cap=2)
    ilse = game.character(game.anna, downtime=0)
    game.anna.post(f"characters/{ilse}/keep-at/", project=id_of(start(game, craft, ilse, size=300)))
    game.gm.post("advance/", amount=6)
    game.void(last(game, "start"), cascade=True)
    assert game.sheet(ilse)["work"]["set_aside"] == 4
