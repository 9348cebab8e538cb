"""When automatic rolls turn off, who is asked first, and what is kept for when they are turned on again."""

import pytest

from tests import work_pages
from tests.cast import id_of
from tests.forms import Button, form_at
from tests.markup import words
from tests.work_pages import follow, keep_at, read

book, ilse = work_pages.book, work_pages.ilse


def test_automatic_rolls_are_turned_on_again_at_the_new_price_and_lose_nothing(game, ilse, book):
    keep_at(game, ilse, book).save(rolls="auto")
    game.gm.post("advance/", amount=20)
    game.gm.patch(book, fee="40 gp")
    assert "The price has changed" in read(game.anna)
    form = follow(game.anna, "", "Roll for me")
    assert "30 days and 40 gp" in words(form.html)
    form.save()
    assert [game.sheet(ilse)["work"][name] for name in ("auto", "toward")] == [True, 20]


def test_retiring_a_character_asks_before_it_loses_the_time_set_aside(week):
    week.gm.patch("", downtime_cap=2), week.keep_at(week.slog()), week.advance(5)
    asked = form_at(week.anna, f"{week.ILSE}state/").fail(409)
    assert ("The 3 days set aside" in asked.complaints, week.time()) == (True, (2, 3))
    asked.save()
    assert (week.sheet(week.ilse)["state"], week.time()) == ("retired", (2, 0))


def test_agreeing_to_a_new_price_starts_from_the_rolls_that_were_left(game, ilse, book):
    keep_at(game, ilse, book).save(rolls="auto", times=5)
    game.gm.post("advance/", amount=30)
    game.gm.patch(book, fee="30 gp")
    assert "It stops after" not in read(game.anna)
    follow(game.anna, "", "Roll for me").save()
    assert "It stops after 4 more rolls." in read(game.anna)


def test_a_limit_that_has_run_out_is_not_offered_again(game, ilse, book):
    keep_at(game, ilse, book).save(rolls="auto", times=1)
    game.gm.post("advance/", amount=30)
    assert follow(game.anna, "", "Roll for me").values["times"] == ""


@pytest.mark.parametrize("plan", [False, True])
def test_the_same_fee_written_another_way_needs_no_new_yes(game, ilse, book, plan):
    work = {"skill": "Lore", "wanted": 5} if plan else {"text": id_of(book)}
    game.anna.post(f"characters/{ilse}/keep-at/", auto=True, **work)
    for fee, goes_on in (("25gp", True), ("26 gp", False)):
        game.gm.patch(book, fee=fee)
        assert game.anna.get(f"characters/{ilse}/")["work"]["auto"] == goes_on


def test_archiving_a_text_that_a_plan_needs_asks_by_its_name(game, ilse):
    cheap, _ = game.text(title="Primer", die=4), game.text(die=8, fee="9 gp")
    game.anna.post(f"characters/{ilse}/keep-at/", skill="Lore", wanted=4, auto=True)
    asked = words(game.gm.browser().post(game.gm.page(f"{cheap}switch/"), {"switch": "archive"}).text)
    assert ["Archive “Primer”" in asked, "Archive anyway" in asked, "What to do" in asked] == [True, True, False]


@pytest.mark.parametrize("who", ["gm", "anna"])
def test_a_player_with_automatic_rolls_is_removed_in_one_confirmation(game, ilse, book, who):
    keep_at(game, ilse, book).save(rolls="auto")
    [anna] = [each["id"] for each in game.gm.list("members/") if each["name"] == "anna"]
    form = form_at(getattr(game, who), f"members/{anna}/remove/")
    assert "automatic rolls stop" in form.html
    form.save()
    assert not game.sheet(ilse)["work"]["auto"]


def test_taking_a_characters_player_away_warns_of_their_automatic_rolls_and_asks_nobody_to_agree(game, ilse, book):
    keep_at(game, ilse, book).save(rolls="auto")
    asked = form_at(game.gm, f"characters/{ilse}/edit/").fail(409, owner="")
    assert asked.complaints.endswith("This turns off the automatic rolls of Ilse, who will have no player.")
    asked.save()
    assert not game.sheet(ilse)["work"]["auto"]


def test_a_limit_outlasts_a_spell_of_saving_the_roll_but_not_other_work(game, ilse, book):
    keep_at(game, ilse, book).save(rolls="auto", times=5)
    game.gm.post("advance/", amount=30)
    follow(game.anna, "", "Save the roll for me").save()
    assert "It stops after" not in read(game.anna)
    game.gm.post("advance/", amount=30)
    Button(game.anna, "", "Roll").tap()
    follow(game.anna, "", "Roll for me").save()
    assert "It stops after 4 more rolls." in read(game.anna)
    keep_at(game, ilse, game.text(die=10, fee="1 gp")).save()
    assert follow(game.anna, "", "Roll for me").values["times"] == ""
