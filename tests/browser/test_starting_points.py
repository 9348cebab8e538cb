"""Each starting point, made by a GM at a desk and played to its end by a player on a phone, with the server's dice."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import PHONE

pytestmark = pytest.mark.browser

# Enough that no run of bad luck will ever use them up.
MOST_TAPS = 200


@pytest.fixture
def ilse(game):
    return game.character(game.anna, downtime=5000, intelligence=3, Lore=3)


@pytest.fixture
def gm(game, ilse, visit):
    return visit(game.gm, "projects/start/")


@pytest.fixture
def anna(game, ilse, visit):
    return visit(game.anna, viewport=PHONE)


def create(gm, point, answers):
    gm.get_by_text("Training, crafting, work and other downtime").click()
    gm.get_by_role("link", name=point).click()
    for label, answer in answers.items():
        gm.get_by_label(label).fill(answer)
    gm.get_by_role("button", name="Create it").click()
    expect(gm.locator("#progress")).to_be_visible()


def start(anna, title):
    anna.reload()
    anna.get_by_text("Start something of your own").click()
    anna.get_by_role("button", name=re.compile(rf"^Start\s*: Ilse, {title}")).click()
    expect(anna.locator("#tray-body")).to_contain_text(f"Ilse started “{title}”")


def craft(anna, title):
    anna.reload()
    anna.get_by_text("Start something of your own").click()
    anna.get_by_role("link", name=re.compile(r"^Start…")).click()
    anna.get_by_label("What it is called").fill(title)
    anna.get_by_label("Its full price").fill("75")
    expect(anna.locator("#size-reading")).to_contain_text(re.compile("2 weeks.*37.5 gp on Ilse's tab"))
    anna.get_by_role("button", name="Start it").click()
    expect(anna.locator("#tray-body")).to_contain_text(f"Ilse started “{title}”")


def work(anna, title, until="COMPLETE!", by=""):
    """Returns what each tap showed."""
    shown, tray = [], anna.locator("#tray-body")
    while not shown or not re.search(until, shown[-1]):
        assert len(shown) < MOST_TAPS
        # A second tap that came this soon would be taken for a double one, and get the first result again.
        anna.reload()
        anna.get_by_role("button", name=re.compile(by or rf"^(?!Start)[\w ]+: Ilse, {title}")).click()
        expect(tray).to_contain_text(re.compile(rf"Ilse ([a-z ]+ “{title}”|went carousing|worked for wages)"))
        shown.append(tray.inner_text())
    return shown


def needs(game, gm):
    gm.goto(game.gm.page())
    return gm.locator("#needs")


def test_the_button_stays_put_while_the_form_says_back_what_was_typed(gm):
    gm.get_by_text("Training, crafting, work and other downtime").click()
    gm.get_by_role("link", name="Learn a language or a tool").click()
    button = gm.get_by_role("button", name="Create it")
    expect(button).to_be_visible()
    gm.wait_for_load_state()
    before = button.bounding_box()["y"]
    gm.get_by_label("What they learn").fill("Dwarvish")
    expect(gm.locator(".reading")).to_contain_text("Nobody has “Dwarvish” yet.")
    assert button.bounding_box()["y"] == pytest.approx(before, abs=1)


def test_a_language_takes_ten_weeks_less_intelligence_and_gives_the_skill(game, ilse, gm, anna):
    create(gm, "Learn a language or a tool", {"What they learn": "Elvish"})
    start(anna, "Learn Elvish")
    weeks = work(anna, "Learn Elvish")
    assert len(weeks) == 7
    assert "Ilse's Elvish goes from 0 to 1" in weeks[-1]
    assert game.sheet(ilse)["tab"] == [{"unit": "gp", "amount": -175}]
    expect(needs(game, gm)).to_contain_text("Ilse has finished “Learn Elvish”")


def test_a_craft_can_be_finished_or_given_up(game, ilse, gm, anna):
    create(gm, "Craft or scribe", {})
    craft(anna, "A potion")
    assert len(work(anna, "A potion")) == 2
    craft(anna, "Another")
    anna.goto(game.anna.page("projects/"))
    anna.locator("#my-own").get_by_role("link").last.click()
    anna.get_by_role("link", name="Give up…").click()
    anna.get_by_role("button", name="Give it up").click()
    expect(anna.locator("#shelved")).to_contain_text("archived")


def test_a_forbidden_tome_teaches_and_takes_its_toll(game, ilse, gm, anna):
    create(gm, "Study a forbidden tome", {"Title": "The Black Book"})
    gm.locator("#discoveries").get_by_role("link", name="Edit").click()
    gm.get_by_role("group", name="Reward 3").get_by_label("Gives").select_option("tab")
    gm.get_by_role("group", name="Reward 3").get_by_label("How much").fill("5 xp")
    gm.get_by_role("button", name="Save").click()
    expect(gm.locator("#discoveries")).to_contain_text("Gives Mythos +1d6, a cost of 2d6 SAN and pay of 5 xp")
    start(anna, "The Black Book")
    last = work(anna, "The Black Book")[-1]
    assert f"Mythos goes from 0 to {game.skill(ilse, 'Mythos')['score']} (1d6: rolled" in last
    assert f"Ilse loses {-game.sheet(ilse)['tab'][0]['amount']:.0f} SAN" in last


def test_digging_finds_every_fact(gm, anna):
    create(gm, "Dig for lore", {"Title": "The lich", "skill": "Lore", "to find": "He was a king\nHe fears salt"})
    assert "He fears salt" in work(anna, "The lich", by="Hire a sage")[-1]


def test_a_library_is_searched_by_section(gm, anna):
    lines = "The stacks: Lore 5 or Arcana 20\nThe librarian: Charm 18, at most 2"
    create(gm, "A library with several sections", {"Title": "The archive", "Its sections": lines, "Steps needed": "3"})
    assert "The work of Ilse" in work(anna, "The archive", by="The stacks")[-1]


def test_wages_go_on_the_tab_as_the_gm_edits_them(game, ilse, gm, anna):
    create(gm, "Work for wages", {"skill": "Lore"})
    gm.get_by_role("link", name="Edit").click()
    for row in range(1, 5):
        gm.get_by_role("group", name=f"Row {row}").get_by_label("How much").first.fill("3 sp")
    gm.get_by_role("button", name="Save").click()
    expect(gm.locator("#progress")).to_contain_text("Ongoing")
    work(anna, "Work for wages", until="Ilse gains 3 sp")
    assert game.sheet(ilse)["tab"] == [{"unit": "sp", "amount": 3}]


def test_carousing_tells_the_gm_until_it_is_dealt_with(game, gm, anna):
    create(gm, "Carouse", {"skill": "Lore"})
    work(anna, "Carouse", until="insult|friend|favour")
    needs(game, gm).get_by_role("button", name="Done").click()
    expect(gm.locator("#needs")).to_be_hidden()


def test_four_degrees_reach_the_goal(gm, anna):
    create(gm, "Research with four degrees", {"Title": "The seal", "skill": "Lore", "DC": "8"})
    assert "The work of Ilse" in work(anna, "The seal")[-1]


def test_a_clock_fills(gm, anna):
    create(gm, "A long-term clock", {"Title": "The tunnel", "skill": "Lore", "Segments": "8"})
    assert "The work of Ilse" in work(anna, "The tunnel")[-1]


def test_points_add_up_to_the_goal(gm, anna):
    create(gm, "A project counted in points", {"Title": "The golem", "skill": "Lore", "Points needed": "40"})
    assert len(work(anna, "The golem")) <= 10


def test_rolling_under_reaches_the_goal(game, gm, anna):
    game.gm.patch(f"characters/{game.gm.list('characters/')[0]['id']}/", skills=[{"name": "Lore", "score": 70}])
    create(gm, "Roll under a percentage", {"Title": "The cult", "skill": "Lore", "Steps needed": "2"})
    assert "The work of Ilse" in work(anna, "The cult")[-1]


def test_a_translated_tome_becomes_a_book_to_study(game, gm, anna):
    game.text(title="The Codex, in Common", hidden=True)
    gm.get_by_role("link", name="Translate a tome").click()
    gm.get_by_label("Title", exact=True).fill("The Codex")
    gm.get_by_label("Successes needed").fill("1")
    gm.get_by_text("More settings").click()
    gm.get_by_text("The book that it becomes").click()
    gm.get_by_label("it becomes this book").select_option(label="The Codex, in Common")
    gm.get_by_role("button", name="Create the project").click()
    expect(gm.locator("#discoveries")).to_contain_text("Gives the text")
    assert "“The Codex, in Common” is now in the library" in work(anna, "The Codex")[-1]
    expect(anna.get_by_role("button", name=re.compile("Ilse, The Codex, in Common")).first).to_be_visible()
