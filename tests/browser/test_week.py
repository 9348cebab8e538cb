"""Several weeks of standing work, as the player on a phone and the GM at a desk see them."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import LOOKS, faults
from tests.browser.chromium import PHONE
from tests.cast import id_of

pytestmark = pytest.mark.browser


def test_a_long_book_is_read_under_a_cap_first_by_hand_and_then_by_itself(game, visit):
    game.gm.patch("", downtime_cap=14)
    game.gm.patch("schedule/", running=True)
    ilse = game.character(game.anna, downtime=0, Lore=2)
    for number in range(9):
        game.character(name=f"Extra {number}", downtime=0)
    gm, anna = visit(game.gm, "library/"), visit(game.anna, viewport=PHONE)
    work = anna.locator(".work")

    gm.get_by_role("link", name="Add a text").click()
    gm.get_by_text("Ceiling, time and fee").click()
    gm.get_by_label("Fee", exact=True).fill("25 gp")
    expect(gm.locator("#fee-reading")).to_contain_text("It costs 25 gp each time.")
    game.text(points=5, fee="25 gp")
    gm.goto(game.gm.page())

    def let_pass(days):
        gm.get_by_role("link", name="Let time pass").last.click()
        gm.get_by_label("How many days").fill(str(days))
        gm.get_by_label("Some", exact=True).check()
        gm.get_by_label("Find by name").fill("ils")
        gm.get_by_role("button", name="All", exact=True).click()
        expect(gm.locator(".picker")).to_contain_text("1 ticked")
        gm.get_by_role("button", name="Let time pass").click()

    anna.get_by_role("link", name="Keep at it").click()
    expect(anna.locator("#panel")).to_contain_text("Each roll takes 30 days and 25 gp")
    assert faults(anna, LOOKS[:2]) == []
    anna.get_by_role("button", name="Keep at it").click()
    expect(work).to_contain_text("Ready on")
    let_pass(21)
    expect(work).to_contain_text("21 of 30 days")
    let_pass(9)
    work.get_by_role("button", name="Roll").click()
    expect(anna.locator("#tray-body")).to_contain_text("Lore rises to 3")

    anna.get_by_role("button", name="Dismiss").click()
    work.get_by_role("link", name="Roll for me").click()
    anna.get_by_role("button", name="Keep at it").click()
    expect(work).to_contain_text("rolls by itself")
    let_pass(60)
    expect(gm.locator("#warnings")).to_contain_text("Ilse")
    assert faults(gm, LOOKS[1:3]) == []
    gm.get_by_role("button", name="Yes, let time pass").click()
    expect(gm.locator("#tray-body")).to_contain_text("Ilse studied twice: Lore 3 → 5")
    anna.get_by_role("button", name="Dismiss").click()
    anna.get_by_text("Ilse studied twice: Lore 3 → 5").click()
    expect(anna.locator(".report .entries li")).to_have_count(2)
    assert faults(anna, LOOKS[:2]) == []
    expect(anna.locator(".tab")).to_contain_text("owes 75 gp")
    anna.get_by_role("button", name="Settled").click()
    expect(anna.locator(".tab")).to_have_count(0)

    gm.locator(f"#character-{ilse} summary").click()
    gm.get_by_role("link", name="Mark as away").click()
    gm.get_by_role("button", name="Mark as away").click()
    expect(anna.locator(".away")).to_be_visible()
    assert {each["downtime"] for each in game.gm.list("characters/")} == {0}


def test_roll_for_me_says_what_the_chosen_limit_would_spend(game, visit):
    ilse, text = game.character(game.anna, downtime=90, Lore=2), game.text(points=5, fee="25 gp")
    anna = visit(game.anna, f"characters/{ilse}/keep-at/?text={id_of(text)}&rolls=auto", viewport=PHONE)
    said = anna.locator("#id_rolls [data-said]")
    expect(said).to_contain_text("It rolls up to three times now, for 90 days and 75 gp in all.")
    anna.get_by_label("Stop after").select_option("2")
    expect(said).to_have_text("It rolls up to twice now, for 60 days and 50 gp in all. That is your limit.")
    anna.get_by_label("Stop after").select_option("5")
    expect(said).to_contain_text("until the work is done, it has rolled five times in all, or you stop it.")


def test_a_picker_finds_a_name_whatever_its_accents(game, visit):
    for name in ("Søren Éloi", "Zoe", *(f"Extra {number}" for number in range(20))):
        game.character(game.anna, name, downtime=0)
    gm = visit(game.gm, "advance/")
    gm.get_by_label("Some", exact=True).check()
    for typed, name in (("eloi SOREN", "Søren Éloi"), ("zoë", "Zoe")):
        gm.get_by_label("Find by name").fill(typed)
        expect(gm.locator(".picker div:has(> label):visible:not(:has([type=search]))")).to_have_text([re.compile(name)])
