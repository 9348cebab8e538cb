"""Home's news: what heads it, what is folded away, and what clears it."""

import re

import pytest

from tests.cast import id_of
from tests.forms import Button
from tests.markup import words
from tests.research.outcome_tables import table
from tests.three_weeks import CAROUSING, ThreeWeeks

MAP, CHAPEL, ANSWER, WORK = "A Map of the Sunken Stair", "The Chapel of Contemplation", "he hates it", "five times"


@pytest.fixture
def scene(db):
    return ThreeWeeks()


def page(person, path="/"):
    return person.browser().get(path if path == "/" else person.page(path))


def on_home(person):
    text = words(page(person).text)
    return {each for each in (MAP, CHAPEL, ANSWER, WORK) if each in text}


def test_a_visit_marks_nothing_and_each_campaign_is_marked_alone(scene):
    assert on_home(scene.anna) == on_home(scene.anna) == {MAP, CHAPEL, ANSWER, WORK}
    looked = scene.anna.browser().post(scene.anna.page("looked/"), {"entry": scene.anna.get("news/")["latest"]})
    assert (looked.status_code, on_home(scene.anna)) == (204, {CHAPEL})


def test_got_it_clears_only_what_it_is_under(scene):
    other = scene.anna.post("requests/", character=scene.ilse, text="And the mayor?")["id"]
    scene.salt.gm.post(f"requests/{other}/answer/", text="Not at all.")
    work, answer, _ = re.findall(r'class="got-it".*?name="entry" value="(\d+)"', page(scene.anna, "").text, re.S)
    for entry, left in ((answer, {MAP, CHAPEL, WORK}), (work, {MAP, CHAPEL}), (answer, {MAP, CHAPEL})):
        assert scene.anna.browser().post(scene.anna.page("dismiss/"), {"entry": entry}).status_code == 302
        assert on_home(scene.anna) == left
    assert "Not at all." in page(scene.anna).text
    scene.salt.gm.post("advance/", amount=7)
    assert "Ilse went carousing twice" in page(scene.anna).text


def test_what_was_undone_goes_from_the_news(scene):
    [found] = [each for each in scene.salt.gm.list("log/") if each.get("discoveries")]
    scene.salt.void(found, cascade=True)
    text = page(scene.anna).text
    assert [each in text for each in (MAP, "Undone", "undid", CHAPEL)] == [False, False, False, True]


def test_each_campaign_leads_with_what_was_found_and_the_roll_that_is_ready(scene):
    tables = [each["headlines"] for each in page(scene.anna).context["tables"]]
    assert [[found["title"] for found in each["banners"][0]["shown"]] for each in tables] == [[CHAPEL], [MAP]]
    assert [each["ready"] and each["ready"]["title"] for each in tables] == ["De Vermis Mysteriis", None]


def test_what_ones_own_work_found_and_finished_is_a_headline_too(game):
    ilse, project = game.character(game.anna, downtime=0), game.project(method="steady", goal=2, cost=1)
    game.gm.post(f"{project}discoveries/", at=1, title="A Map")
    game.anna.post(f"characters/{ilse}/keep-at/", project=id_of(project), auto=True)
    game.gm.post("advance/", amount=2)
    banners = page(game.anna).context["tables"][0]["headlines"]["banners"]
    assert [(each["label"], each["shown"][0]["title"]) for each in banners] == [
        ("Discovered", "A Map"),
        ("Complete", "The Codex"),
    ]
    assert "no longer keeps at" not in page(game.anna).text


def test_the_headline_holds_the_latest_discoveries_in_order_whoever_made_them(game):
    ilse, odo = game.character(game.anna, downtime=0), game.character(name="Odo")
    project = game.project(method="steady", goal=9, cost=1)
    for at, title in enumerate("ABCD", 1):
        game.gm.post(f"{project}discoveries/", at=at, title=title)
    game.anna.post(f"characters/{ilse}/keep-at/", project=id_of(project), auto=True)
    game.gm.post("advance/", amount=3)
    game.gm.post(f"{project}attempts/", character=odo)
    [banner] = page(game.anna).context["tables"][0]["headlines"]["banners"]
    assert ([each["title"] for each in banner["shown"]], banner["more"]) == (["B", "C", "D"], 1)


def test_the_latest_of_ones_own_work_heads_the_news_and_none_of_it_is_among_the_tables(game):
    ilse = game.character(game.anna, downtime=0)
    for title in ("Nets", "Ropes", "Sails"):
        project = game.project(title=title, method="steady", goal=9, cost=1)
        game.anna.post(f"characters/{ilse}/keep-at/", project=id_of(project), auto=True)
        game.gm.post("advance/", amount=1, note="A day")
    folded, shown = page(game.anna).text.split('class="foot"')[0].split('<li class="did unread">', 1)
    assert "More of your work (1) Ilse worked on “Nets” once" in words(folded)
    assert "“Ropes” once" in shown
    assert "“Sails” once" in shown


def own_lines(person):
    headlines = page(person).context["tables"][0]["headlines"]
    return [run["line"] for run in (*headlines["earlier_runs"], *headlines["runs"])]


def test_that_automatic_rolls_stopped_is_news_only_until_they_are_turned_on_again(game):
    ilse, project = game.character(game.anna, downtime=0), game.project(method="steady", goal=9, cost=1, fee="1 gp")
    for fee in ("2 gp", "3 gp"):
        game.anna.post(f"characters/{ilse}/keep-at/", project=id_of(project), auto=True)
        assert own_lines(game.anna) == []
        game.gm.patch(project, fee=fee)
        assert ["needs a new yes" in line for line in own_lines(game.anna)] == [True]


def test_bookkeeping_is_one_fold_in_the_news_and_in_lately_but_not_in_the_log(game):
    game.character(downtime=0)
    for note in ("", "Winter came", ""):
        game.gm.post("advance/", amount=7, note=note)
    game.void(game.gm.post("advance/", amount=70))
    news = page(game.anna).context["tables"][0]["news"]["entries"]
    lately = page(game.anna, "").context["entries"]
    for rows, line in ((news, "14 days passed · 1 small change"), (lately, "Time passed · 3 small changes")):
        story, fold = rows
        assert (story["note"], fold["books"]["line"]) == ("Winter came", line)
    assert len(page(game.anna, "log/").context["entries"]) == 6


def test_a_run_tells_its_outcomes_rarest_first_and_its_fees_and_its_rewards_once(game):
    ilse, carouse = game.character(game.anna), table(game, CAROUSING, title="Carouse", endless=True, fee="5 gp")
    for face in (2, 20, 3, 16, 4):
        game.roll(carouse, ilse, face)
    run, *rest = page(game.anna, "log/").context["entries"]
    assert run["run"]["line"] == (
        "Ilse went carousing five times: “You make a friend”, “You make an enemy” and “A sore head” ×3; "
        "Ilse gains 25 gp; 25 gp in fees"
    )
    assert [each["kind"] for each in rest] == ["grant", "character"]


def test_a_single_rolls_reward_is_under_it_or_on_its_own_where_the_roll_is_not_listed(game):
    game.roll(table(game, CAROUSING), game.character(game.anna), 20)
    for path in ("log/", "log/?each", "log/?kind=reward_tab"):
        assert page(game.anna, path).text.count("Ilse gains 25 gp") == 1


def test_a_run_of_study_tells_its_fees(game):
    ilse, book = game.character(game.anna, downtime=0, Lore=30), game.text(die=100, cost=1, fee="13 SAN")
    game.anna.post(f"characters/{ilse}/keep-at/", text=id_of(book), auto=True)
    game.gm.post("advance/", amount=2)
    assert "; 26 SAN in fees" in page(game.anna).text
    Button(game.anna, "/", "Mark all as read").tap()
    assert "in fees" not in page(game.anna).text


def test_an_unseen_discovery_is_a_headline_however_much_has_happened_since(game, monkeypatch):
    monkeypatch.setattr("campaigns.queries.news.NEWS_READ", 2)
    odo, project = game.character(name="Odo"), game.project(method="steady", goal=3, cost=0)
    for at, title in ((1, "A Map"), (3, "A Key")):
        game.gm.post(f"{project}discoveries/", at=at, title=title)
    *_, last = [game.gm.post(f"{project}attempts/", character=odo) for _ in range(3)]
    for _ in range(3):
        game.gm.post("advance/", amount=1)

    def titles():
        banners = page(game.anna).context["tables"][0]["headlines"]["banners"]
        return [found["title"] for each in banners for found in each["shown"]]

    assert titles() == ["A Map", "A Key", "The Codex"]
    game.void(last, cascade=True)
    assert titles() == ["A Map"]


def test_bookkeeping_takes_none_of_latelys_rows(game):
    for day in range(10):
        game.gm.post("advance/", amount=1, note=f"Day {day}")
        game.gm.post("advance/", amount=1)
    *story, fold = page(game.anna, "").context["entries"]
    assert [each["note"] for each in story] == [f"Day {day}" for day in range(9, 1, -1)]
    assert fold["books"]["line"] == "Time passed"


def test_the_recap_tells_what_a_table_said(game):
    ilse, carouse = game.character(game.anna), table(game, CAROUSING, title="Carouse", endless=True)
    for face in (2, 20, 3):
        game.roll(carouse, ilse, face)
    assert "  - Ilse: “You make a friend” and “A sore head” ×2" in game.gm.get("recap/untold/")["markdown"]


def test_a_teacher_is_told_of_automatic_lessons_until_they_put_that_report_away(game):
    ilse, odo = game.character(game.anna, "Ilse", Lore=100), game.character(game.bert, "Odo", downtime=0)
    wren, nets = game.character(game.anna, "Wren", downtime=0), game.project(method="steady", goal=99, cost=30)
    lesson = game.anna.post("lessons/", teacher=ilse, skill="Lore", die=100, count=None, fee="5 gp")["id"]
    game.bert.post(f"characters/{odo}/keep-at/", lesson=lesson, auto=True)
    game.anna.post(f"characters/{wren}/keep-at/", project=id_of(nets), auto=True)
    game.gm.post("advance/", amount=30)
    # The teacher cannot fail, and the student cannot pass.
    assert own_lines(game.bert) == ["Odo had 1 lesson: Lore stays at 0, with momentum 1; 5 gp in fees"]
    game.gm.post("advance/", amount=30)
    taught, worked = re.findall(r'class="got-it".*?name="entry" value="(\d+)"', page(game.anna, "").text, re.S)
    for entry, left in ((worked, ["Ilse gave 2 lessons to Odo, for 10 gp"]), (taught, [])):
        game.anna.browser().post(game.anna.page("dismiss/"), {"entry": entry})
        assert own_lines(game.anna) == left
    game.gm.post("advance/", amount=30)
    assert "Ilse gave 1 lesson to Odo, for 5 gp" in own_lines(game.anna)


def test_a_team_that_can_roll_leads_its_volunteers_cards_with_the_roll_and_its_chances(game):
    project = game.project(method="percentile", skills=["Lore"], team_only=True, die=4, head_start=1)
    ilse, odo = game.character(game.anna, Lore=55), game.character(game.bert, "Odo", Lore=60)

    def card():
        [option] = page(game.anna, "").context["characters"][0]["options"]
        return option["action"]["label"], [chance for chance, _ in option["odds"]]

    game.anna.post(f"{project}volunteers/", character=ilse, rolls=1)
    assert card() == ("See the team", [""])
    game.bert.post(f"{project}volunteers/", character=odo, rolls=1)
    assert card() == ("Team roll…", ["29%", "53%"])
    game.gm.patch(project, hide_numbers=True)
    assert card() == ("Team roll…", [""])


def test_what_others_did_is_unfolded_only_if_it_names_her_own_character(game):
    ilse, odo, project = game.character(game.anna), game.character(game.bert, "Odo"), game.project(goal=20)
    unfolded = re.compile(r'class="more-news yours"[^>]* open>')
    game.bert.post(f"{project}attempts/", character=odo)
    assert not unfolded.search(page(game.anna).text)
    game.gm.post(f"{project}attempts/", character=ilse)
    assert unfolded.search(page(game.anna).text)


@pytest.mark.parametrize("hers", [False, True])
def test_news_that_is_left_out_keeps_the_rest_from_clearing_only_if_it_is_hers(game, hers):
    ilse, odo = game.character(game.anna), game.character(game.bert, "Odo")
    projects = [game.project(method="steady", goal=20, cost=0) for _ in range(2)]
    for number in range(14):
        game.gm.post(f"{projects[number % 2]}attempts/", character=ilse if hers and not number else odo)
    text = page(game.anna).text
    assert ("There is more in the log" in text, 'class="looked"' in text) == (True, not hers)


@pytest.mark.parametrize("days", [7, 28])
def test_routine_upkeep_neither_unfolds_what_others_did_nor_holds_the_news(game, days):
    game.character(game.anna), game.character(game.bert, "Odo")
    game.project(title="Rent", method="steady", endless=True, fee="7 gp", every=7, whole_party=True)
    wage = [{"from": None, "steps": 0, "text": "Paid.", "gives": [{"tab": "3 sp"}]}]
    game.project(title="Wages", method="table", outcomes=wage, endless=True, every=7, whole_party=True)
    game.gm.post("advance/", amount=days)
    text = page(game.anna).text
    assert ("“Rent”" in text, "more-news yours" in text, 'class="looked"' in text) == (True, False, True)


def test_with_no_calendar_an_entry_shows_its_day_once_the_clock_has_moved(game):
    odo, project = game.character(game.bert, "Odo", downtime=0), game.project(method="steady", goal=9, cost=7)
    assert "<b>day " not in page(game.anna, "log/").text
    game.bert.post(f"characters/{odo}/keep-at/", project=id_of(project), auto=True)
    game.gm.post("advance/", amount=15)
    assert re.findall(r"<b>(day \d+)</b>", page(game.anna).text) == ["day 14", "day 7", "day 15"]
    assert game.anna.list("log/")[0]["date"] is None
