"""The form that takes work up: what it says, and what a player agrees to by sending it."""

import pytest

from tests import work_pages
from tests.cast import id_of
from tests.forms import form_at
from tests.markup import words
from tests.work_pages import follow, keep_at, read

book, ilse = work_pages.book, work_pages.ilse


def test_the_form_says_what_automatic_rolls_will_spend_and_then_what_came_of_them(game, ilse, book):
    game.gm.post("downtime/", characters=[ilse], amount=65)
    form = keep_at(game, ilse, book)
    assert "up to twice now, for 60 days and 50 gp" in words(form.html)
    assert "Ilse studied twice: Lore 2 → 4" in form.client.get(form.save(rolls="auto").url).text
    assert read(game.anna, "log/").count("· automatic") == 2


@pytest.mark.parametrize(
    ("terms", "promise"),
    [
        ({"pace": 3}, "up to twice now, for 4 days and 10 gp"),
        ({"limit": "fixed", "limit_base": 2}, "once now, for 2 days and 5 gp"),
        ({"goal": 4}, "up to three times now, for 6 days and 15 gp"),
        ({"goal": 4, "hide_numbers": True}, "up to five times now, for 10 days and 25 gp"),
    ],
)
def test_the_form_counts_only_the_rolls_that_a_project_is_known_to_allow(game, ilse, terms, promise):
    project = game.project(**{"method": "steady", "goal": 20, "cost": 2, "fee": "5 gp"} | terms)
    game.gm.post("downtime/", characters=[ilse], amount=12)
    game.anna.post(f"{project}attempts/", character=ilse)
    assert promise in read(game.anna, f"characters/{ilse}/keep-at/?project={id_of(project)}")


@pytest.mark.parametrize(("offered", "teachers_time"), [(2, 90), (9, 25)])
def test_the_form_counts_only_the_lessons_that_the_teacher_can_give(game, ilse, offered, teachers_time):
    odo = game.character(game.bert, "Odo", downtime=teachers_time, Lore=9)
    lesson = game.gm.post("lessons/", teacher=odo, skill="Lore", die=10, count=offered, cost=10)["id"]
    game.gm.post("downtime/", characters=[ilse], amount=50)
    assert "up to twice now, for 20 days" in read(game.anna, f"characters/{ilse}/keep-at/?lesson={lesson}")


@pytest.mark.parametrize("change", [{"cost": 31}, {"fee": "26 gp"}])
def test_work_is_taken_up_only_at_the_price_shown(game, ilse, book, change):
    form = keep_at(game, ilse, book)
    game.gm.patch(book, **change)
    again = form.fail(409, rolls="auto")
    assert game.sheet(ilse)["work"] is None
    again.save()
    assert game.sheet(ilse)["work"]["auto"]


def test_time_set_aside_is_lost_in_one_confirmation_and_only_as_much_as_was_shown(game, ilse, book):
    keep_at(game, ilse, book).save()
    game.gm.post("advance/", amount=20)
    other, stop = keep_at(game, ilse, game.text()), form_at(game.anna, f"characters/{ilse}/keep-at/stop/")
    assert all("The 6 days set aside" in form.html and "anyway" not in form.html for form in (other, stop))
    game.gm.post("advance/", amount=1)
    assert "The 7 days set aside" in stop.fail(409).complaints
    other.fail(409).save()
    assert game.sheet(ilse)["set_aside"] == 0
    assert "work has changed" in stop.fail(409).complaints
    follow(game.anna, "", "Stop").save()
    assert game.sheet(ilse)["work"] is None


def test_a_plan_shows_its_fees_and_can_be_followed(game, ilse, book):
    path = f"characters/{ilse}/plan/?skill=Lore&wanted=4"
    assert "about 50 gp" in read(game.anna, path)
    assert "Follow this plan" not in read(game.bert, path)
    form = follow(game.anna, path, "Follow this plan")
    assert "60 days and 50 gp" in words(form.html)
    form.save(rolls="auto")
    game.gm.post("advance/", amount=90)
    page = read(game.anna)
    assert "Ilse studied twice: Lore 2 → 4" in page
    assert "The score had reached 4" in page
    assert "50 gp in all" in read(game.gm, "recap/")
    assert "fee: 25 gp" in read(game.bert, "library/")


@pytest.mark.parametrize("query", ["", "text=x", "wanted=3", "text=1&project=1", "skill=Lore&wanted=999"])
def test_a_damaged_link_says_so_and_sets_nothing(game, ilse, book, query):
    url, browser = game.anna.page(f"characters/{ilse}/keep-at/?{query}"), game.anna.browser()
    assert 'name="rolls"' not in browser.get(url).text
    assert browser.post(url, {"rolls": "auto"}).status_code == 400


def test_a_link_to_keep_at_something_secret_answers_as_one_to_nothing(game, ilse):
    for name, secret in (("text", game.text(hidden=True)), ("project", game.project(draft=True))):
        url = game.anna.page(f"characters/{ilse}/keep-at/?{name}=")
        hidden, missing = (game.anna.browser().get(f"{url}{pk}") for pk in (id_of(secret), 999_999))
        assert (hidden.status_code, words(hidden.text)) == (404, words(missing.text))


def test_someone_who_is_away_is_told_until_when_the_work_will_wait(game, ilse, book):
    form_at(game.gm, f"characters/{ilse}/away/").save(away_until=12)
    assert "For now it will wait. Ilse is away until day 12." in words(keep_at(game, ilse, book).html)


def test_a_plans_average_fees_are_rounded_unless_they_are_small(game):
    odo, text = game.character(Lore=3), game.text(die=8)
    for fee, said in (("10 gp", "about 27 gp"), ("1 gp", "about 2.67 gp")):
        game.gm.patch(text, fee=fee)
        assert said in read(game.gm, f"characters/{odo}/plan/?skill=Lore&wanted=4")


@pytest.mark.parametrize("before", [0, 30])
@pytest.mark.parametrize("query", ["text={text}&skill=Lore", "skill=Lore&wanted=6"])
def test_roll_for_me_never_spends_more_at_once_than_the_form_said(game, before, query):
    text = id_of(game.text(points=5, fee="25 gp"))
    game.gm.patch("", downtime_cap=None)
    ilse = game.character(game.anna, downtime=before, Lore=2)
    form = form_at(game.anna, f"characters/{ilse}/keep-at/?{query.format(text=text)}")
    game.gm.post("advance/", amount=60 - before)
    again = form.fail(409, rolls="auto")
    assert "would now spend more" in again.complaints
    assert "up to twice now, for 60 days and 50 gp" in words(again.html)
    assert (game.sheet(ilse)["work"], game.sheet(ilse)["downtime"]) == (None, 60)
    again.save()
    assert game.sheet(ilse)["downtime"] == 0


def test_roll_for_me_goes_through_if_its_limit_holds_it_to_what_the_form_said(week):
    week.advance(14)
    form = form_at(week.anna, f"{week.ILSE}keep-at/?project={id_of(week.slog(fee='3 gp'))}")
    week.advance(21)
    assert "would now spend more" in form.fail(409, rolls="auto", times=3).complaints
    form.save(rolls="auto", times=2)
    assert week.tab() == {"gp": -6}


def test_roll_for_me_is_asked_again_if_a_wait_has_ended(game, ilse):
    project = game.project(cost=2, paused=True)
    game.gm.post("downtime/", characters=[ilse], amount=4)
    form = form_at(game.anna, f"characters/{ilse}/keep-at/?project={id_of(project)}")
    game.gm.patch(project, paused=False)
    assert "up to twice now" in words(form.fail(409, rolls="auto").html)


@pytest.mark.parametrize(("rolls", "grant", "left"), [("saved", 60, 90), ("auto", 29, 29), ("auto", -1, 29)])
def test_work_is_taken_up_although_the_time_in_hand_changed_if_no_more_is_spent(game, ilse, book, rolls, grant, left):
    game.gm.post("downtime/", characters=[ilse], amount=30)
    form = keep_at(game, ilse, book)
    game.gm.post("downtime/", characters=[ilse], amount=grant)
    form.save(rolls=rolls)
    assert game.sheet(ilse)["downtime"] == left
