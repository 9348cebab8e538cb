import html
import re

import pytest

from tests.cast import id_of
from tests.forms import Button, form_at


@pytest.fixture
def ilse(game):
    game.gm.patch("", downtime_cap=14)
    return game.character(game.anna, downtime=0, Lore=2)


@pytest.fixture
def book(game):
    """Each period of 30 days gives a point, with no roll."""
    return game.text(title="The Annals", points=5, fee="25 gp")


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", markup)).split())


def read(person, path=""):
    response = person.browser().get(path if path.startswith("/") else person.page(path))
    assert response.status_code == 200
    return words(response.text)


def keep_at(game, character, text):
    return form_at(game.anna, f"characters/{character}/keep-at/?text={id_of(text)}&skill=Lore")


def follow(person, path, label):
    page = person.browser().get(person.page(path)).text
    url = html.unescape(re.search(rf'href="([^"]*)"[^>]*>\s*{label}', page)[1])
    return form_at(person, url.removeprefix(person.page()))


def test_what_cannot_be_afforded_offers_keep_at_it_and_does_not_send_the_player_to_the_gm(game, ilse, book):
    game.gm.post("lessons/", teacher=game.character(name="Pellam", npc=True, Lore=9), skill="Lore", die=6)
    game.project(cost=3)
    for path, offers in (("", 3), ("library/", 1), (book, 1)):
        page = read(game.anna, path)
        assert (page.count("Keep at it"), "Ask the GM for more" in page) == (offers, False)
    follow(game.anna, "library/", "Keep at it").save()
    assert game.sheet(ilse)["work"]["lesson"]


def test_what_can_never_be_standing_work_does_not_offer_it(game, ilse):
    game.project(cost=0), game.project(method="percentile", team_only=True), game.project(minimum_skill=9)
    assert "Keep at it" not in read(game.anna)


def test_a_long_book_fills_its_bar_under_the_cap_and_is_then_rolled_in_a_tap(game, ilse, book):
    follow(game.anna, "", "Keep at it").save()
    game.gm.post("advance/", amount=21)
    page = read(game.anna)
    assert "21 of 30 days" in page
    assert "beyond the cap: 7 days" in page
    assert "Roll : Ilse" not in page
    assert "The Annals · 21 of 30 days" in read(game.gm)
    game.gm.post("advance/", amount=9)
    assert "A roll is ready" in read(game.anna)
    Button(game.anna, "", "Roll").tap()
    assert (game.skill(ilse)["score"], game.sheet(ilse)["downtime"]) == (3, 0)


def test_the_bar_gives_the_day_only_while_the_clock_runs(game, ilse, book):
    keep_at(game, ilse, book).save()
    assert "Ready when more time has passed" in read(game.anna)
    game.gm.patch("schedule/", running=True)
    assert re.search(r"Ready on \d+ \w+", read(game.anna))


def test_work_that_waits_says_why(game, ilse):
    project = game.project(cost=3)
    follow(game.anna, "", "Keep at it").save()
    game.gm.patch(project, paused=True)
    assert game.anna.get(f"characters/{ilse}/")["work"]["waiting"]["detail"] in read(game.anna)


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


def test_automatic_rolls_are_turned_on_again_at_the_new_price_and_lose_nothing(game, ilse, book):
    keep_at(game, ilse, book).save(rolls="auto")
    game.gm.post("advance/", amount=20)
    game.gm.patch(book, fee="40 gp")
    assert "The price has changed" in read(game.anna)
    form = follow(game.anna, "", "Roll for me")
    assert "30 days and 40 gp" in words(form.html)
    form.save()
    assert [game.sheet(ilse)["work"][name] for name in ("auto", "toward")] == [True, 20]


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
    assert "The score has reached 4" in page
    assert "50 gp in all" in read(game.gm, "recap/")
    assert "fee: 25 gp" in read(game.bert, "library/")


@pytest.mark.parametrize("query", ["", "text=x", "wanted=3", "text=1&project=1", "skill=Lore&wanted=999"])
def test_a_damaged_link_says_so_and_sets_nothing(game, ilse, book, query):
    url, browser = game.anna.page(f"characters/{ilse}/keep-at/?{query}"), game.anna.browser()
    assert 'name="rolls"' not in browser.get(url).text
    assert browser.post(url, {"rolls": "auto"}).status_code == 400


@pytest.mark.parametrize("put_away", [("", "Got it"), ("/", "Mark all as read")])
def test_play_reports_automatic_rolls_until_they_have_been_read(game, ilse, book, put_away):
    keep_at(game, ilse, book).save(rolls="auto")
    for _ in range(3):
        game.gm.post("advance/", amount=30)
    for _ in range(2):
        assert "Ilse studied three times: Lore 2 → 5" in read(game.anna)
    Button(game.anna, *put_away).tap()
    assert "three times" not in read(game.anna)


def test_home_reports_each_roll_once_and_no_undone_one(game, ilse, book):
    keep_at(game, ilse, book).save(rolls="auto")
    game.gm.post("advance/", amount=60)
    game.void(game.gm.list("log/", kind="study")[0])
    page = read(game.anna, "/")
    assert "Ilse studied once: Lore 2 → 3" in page
    assert page.count("Lore rises to 3") == 1


def test_a_tab_is_settled_only_as_it_was_shown(game, ilse, book):
    game.gm.post("downtime/", characters=[ilse], amount=60)
    game.anna.post(f"{book}study/", character=ilse)
    stale = Button(game.anna, "", "Settled")
    game.anna.post(f"{book}study/", character=ilse)
    assert "Now Ilse owes 50 gp" in stale.tap(409).text
    assert "Owes 50 gp" in read(game.gm)
    assert "owes" not in read(game.bert, f"characters/{ilse}/")
    Button(game.anna, "", "Settled").tap()
    assert game.sheet(ilse)["tab"] == []


@pytest.mark.parametrize(
    ("typed", "gains", "today"),
    [
        ({}, [20, 20], 20),
        ({"who": "none"}, [0, 0], 20),
        ({"who": "some"}, [20, 0], 20),
        ({"clock": "stays"}, [20, 20], 0),
        ({"clock": "stays", "who": "some"}, [20, 0], 0),
    ],
)
def test_one_form_gives_time_to_all_none_or_some_with_or_without_the_clock(game, ilse, typed, gains, today):
    odo = game.character(game.bert, "Odo", downtime=0)
    game.gm.patch("", downtime_cap=14 if "clock" in typed else None)
    form_at(game.gm, "advance/").save(amount=20, characters=[ilse], **typed)
    assert ([game.sheet(each)["downtime"] for each in (ilse, odo)], game.gm.get("")["today"]) == (gains, today)


@pytest.mark.parametrize(("typed", "said"), [({"who": "some"}, "Tick"), ({"who": "none", "clock": "stays"}, "nothing")])
def test_time_for_nobody_in_particular_is_queried(game, ilse, typed, said):
    assert said in form_at(game.gm, "advance/").fail(amount=7, **typed).complaints


def test_time_says_whose_rolls_it_sets_off_and_then_what_came_of_them(game, ilse):
    keep_at(game, ilse, game.text(points=2)).save(rolls="auto")
    asked = form_at(game.gm, "advance/").fail(409, amount=90)
    assert ("Ilse rolls at" in asked.complaints, "anyway" in asked.html, game.gm.get("")["today"]) == (True, False, 0)
    flashes = re.search(r'class="flashes".*?<main', asked.client.get(asked.save().url).text, re.S)[0]
    assert "Ilse studied twice: Lore 2 → 4" in flashes
    assert "Ilse is done with" in flashes


def test_away_and_back_take_a_tap_each(game, ilse):
    assert "· idle" in read(game.gm)
    form_at(game.gm, f"characters/{ilse}/away/").save()
    assert "· idle" not in read(game.gm)
    assert "Ilse is away, and gains no time" in read(game.anna)
    Button(game.gm, "", "Mark as back").tap()
    assert not game.sheet(ilse)["away"]


def test_a_table_whose_time_goes_on_its_work_is_not_nagged(game, ilse, book):
    assert "Nobody has any downtime" in read(game.gm)
    keep_at(game, ilse, book).save(rolls="auto")
    assert "Nobody has any downtime" not in read(game.gm)


def test_an_answer_reaches_only_its_player_and_names_a_project_once_they_may_know_of_it(game, ilse):
    follow(game.anna, "", "Ask the GM").save(text="A spell of my own?")
    assert "yet to answer" in read(game.anna)
    project = game.project(title="Ilse's Ward", draft=True)
    follow(game.gm, "", "Answer").save(text="Gladly.", project=id_of(project))
    assert "The GM answers: Gladly." in read(game.anna)
    assert "Ward" not in read(game.anna)
    game.gm.patch(project, draft=False)
    for path in ("", "/", f"characters/{ilse}/"):
        assert "Ilse's Ward came of it" in read(game.anna, path)
        assert "Gladly" not in read(game.bert, path)


@pytest.mark.parametrize(
    ("fee", "said"),
    [("1,000gp", "costs 1,000 gp"), ("1d4+1 SAN", "costs 2 to 5 SAN"), ("<b>brandy", "“2 × <b>brandy”")],
)
def test_a_fee_field_says_how_it_reads_the_fee(game, fee, said):
    assert said in words(game.gm.browser().get("/fee/", {"fee": fee}).text)
    for thing in (game.text(fee=fee), game.project(fee=fee)):
        assert said in read(game.gm, f"{thing}edit/")


def test_the_demo_has_work_a_tab_and_a_request(game):
    game.gm.campaign = game.gm.post("/api/v1/campaigns/demo/")["id"]
    page = read(game.gm)
    assert [each for each in (" of 30 days", "rolls by itself", "Owes", "Wren asks") if each not in page] == []


def test_a_link_to_keep_at_something_secret_answers_as_one_to_nothing(game, ilse):
    for name, secret in (("text", game.text(hidden=True)), ("project", game.project(draft=True))):
        url = game.anna.page(f"characters/{ilse}/keep-at/?{name}=")
        hidden, missing = (game.anna.browser().get(f"{url}{pk}") for pk in (id_of(secret), 999_999))
        assert (hidden.status_code, words(hidden.text)) == (404, words(missing.text))


def test_a_discovery_made_by_an_automatic_roll_can_be_read_from_the_card(week):
    week.keep_at(project := week.slog(), auto=True)
    week.gm.post(f"{project}discoveries/", at=2, title="A Map", body="Dry at the new moon.")
    link = f'href="{week.anna.page(project)}#discoveries"'
    for days, found in ((7, False), (70, True)):
        week.advance(days)
        assert (link in week.anna.browser().get(week.anna.page("play/")).text) == found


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


def test_someone_who_is_away_is_told_until_when_the_work_will_wait(game, ilse, book):
    form_at(game.gm, f"characters/{ilse}/away/").save(away_until=12)
    assert "For now it will wait. Ilse is away until day 12." in words(keep_at(game, ilse, book).html)


def test_a_plans_average_fees_are_rounded_unless_they_are_small(game):
    odo, text = game.character(Lore=3), game.text(die=8)
    for fee, said in (("10 gp", "about 27 gp"), ("1 gp", "about 2.67 gp")):
        game.gm.patch(text, fee=fee)
        assert said in read(game.gm, f"characters/{odo}/plan/?skill=Lore&wanted=4")


def test_archiving_a_text_that_a_plan_needs_asks_by_its_name(game, ilse):
    cheap, _ = game.text(title="Primer", die=4), game.text(die=8, fee="9 gp")
    game.anna.post(f"characters/{ilse}/keep-at/", skill="Lore", wanted=4, auto=True)
    asked = words(game.gm.browser().post(game.gm.page(f"{cheap}switch/"), {"switch": "archive"}).text)
    assert ["Archive “Primer”" in asked, "Archive anyway" in asked, "What to do" in asked] == [True, True, False]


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


def test_a_card_stops_saying_that_rolls_are_off_once_more_have_been_made(week):
    project = week.slog(goal=3, fee="5 gp")
    week.keep_at(project, auto=True, times=1), week.advance(7)
    assert "Ilse no longer rolls automatically" in read(week.anna).partition("Lately")[0]
    week.keep_at(project, auto=True), week.advance(14)
    assert week.tab() == {"gp": -15}
    assert "Ilse no longer rolls automatically" not in read(week.anna).partition("Lately")[0]


def test_why_work_ended_keeps_a_full_stop_in_a_name_and_gives_no_advice(week):
    week.keep_at(week.slog())
    week.gm.patch(week.ILSE, name="Dr. Ilse Hart"), week.gm.patch(week.ILSE, state="retired")
    [ended] = week.gm.list("log/?kind=work_ended")
    assert ended["summary"].endswith(". Dr. Ilse Hart is retired.")


def test_the_card_of_standing_work_says_when_it_is_due(week):
    week.keep_at(week.slog(deadline=30))
    assert "due in 30 days" in read(week.anna)


def test_an_idle_character_at_the_cap_is_told_that_more_time_is_lost(week):
    week.gm.patch("", downtime_cap=10), week.advance(7)
    assert "more time is lost" not in read(week.anna)
    week.advance(7)
    assert "The cap is 10 days, so more time is lost as it passes." in read(week.anna)
    week.keep_at(project := week.slog(cost=21)), week.gm.patch(project, draft=True)
    assert "out of reach for now" in read(week.anna)
    assert "more time is lost" not in read(week.anna)
