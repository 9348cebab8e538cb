"""A player's card, on Home and on Play, and the runs that fold in the log."""

import re

import pytest

from campaigns.queries import texts
from tests.cast import id_of
from tests.forms import form_at
from tests.markup import words


def page(person, path="/", **query):
    return person.browser().get(path if path.startswith("/") else person.page(path), query)


def card(person):
    return page(person).context["tables"][0]["characters"][0]


def titles(options):
    return [option["title"] for option in options]


def test_a_campaign_with_a_roll_to_make_comes_before_newer_ones(game):
    game.character(game.anna), game.project()
    for number in range(9):
        game.anna.post("/api/v1/campaigns/", name=f"Newer {number}")
    assert page(game.anna).context["tables"][0]["campaign"]["name"] == "Saltmarket"


def test_a_book_with_three_skills_shows_once_at_the_best(game):
    game.character(game.anna, Lore=1, Maps=3, Law=2)
    game.text(skills=["Lore", "Maps", "Law"])
    [option] = card(game.anna)["options"]
    assert (option["skill"], [each["label"] for each in option["also"]]) == ("Maps", ["Law 2", "Lore 1"])


def test_a_roll_that_can_gain_nothing_is_folded_with_its_reason_unless_the_numbers_are_hidden(game):
    game.character(game.anna)
    for title, hidden in (("Plain", False), ("Veiled", True)):
        game.project(title=title, method="percentile", skills=["Herbs"], hide_numbers=hidden)
    shown = card(game.anna)
    assert (titles(shown["options"]), titles(shown["folded"])) == (["Veiled"], ["Plain"])
    assert "A roll could gain nothing: Ilse needs more Herbs first." in page(game.anna).text


def test_hopeless_rolls_do_not_crowd_out_one_that_is_worth_making(game):
    game.character(game.anna)
    for _ in range(9):
        game.project(method="percentile")
    game.project(title="Worth it")
    shown = card(game.anna)
    assert (titles(shown["options"]), shown["more"], shown["unlisted"]) == (["Worth it"], 9, 5)


def test_a_roll_that_can_only_teach_is_explained_until_it_has_been_tried(game):
    ilse, path = game.character(game.anna), game.project(method="falling_dc", dc=28)
    assert "rolling builds insight" in page(game.anna).text
    game.roll(path, ilse, 19)
    assert "rolling builds insight" not in page(game.anna).text


def test_only_the_options_that_are_shown_are_built_and_the_rest_can_be_found(game, monkeypatch):
    ilse = game.character(game.anna)
    for number in range(35):
        game.text(title=f"Book {number}")
    built, build = [], texts.study_option
    monkeypatch.setattr(texts, "study_option", lambda *args: built.append(args) or build(*args))
    shown = card(game.anna)
    assert (len(shown["options"]), shown["more"], len(built)) == (3, 32, 7)
    every = f"characters/{ilse}/options/"
    assert len(page(game.anna, every, page=2).context["options"]) == 5
    assert titles(page(game.anna, every, q="book 34").context["options"]) == ["Book 34"]


def test_of_many_characters_those_with_time_get_a_card_and_play_lists_the_rest(game):
    for number in range(6):
        game.character(name=f"Idle {number}", downtime=0)
    game.character(name="Busy"), game.project()
    assert card(game.gm)["name"] == "Busy"
    assert "4 more characters" in page(game.gm).text
    assert [each["name"] for each in page(game.gm, "play/").context["others"]] == ["Idle 3", "Idle 4", "Idle 5"]


def test_an_empty_card_tells_not_yet_from_all_done(game):
    ilse = game.character(game.anna)
    assert "nothing to study or work on yet" in page(game.anna).text
    game.anna.post(f"{game.project(method='steady', goal=1)}attempts/", character=ilse)
    assert "Ilse has done all there is to do" in page(game.anna).text


def test_a_player_short_of_time_is_told_when_more_comes_if_the_clock_runs(game):
    ilse, path = game.character(game.anna, downtime=0), game.project()
    assert "Ask the GM for more" in game.anna.post(f"{path}attempts/", expect=409, character=ilse)["detail"]
    game.gm.patch("schedule/", running=True, weekdays=[4], time="00:30", zone="Pacific/Auckland")
    assert "More comes on Friday" in game.anna.post(f"{path}attempts/", expect=409, character=ilse)["detail"]


@pytest.mark.parametrize(
    ("settings", "asked"),
    [
        ({}, set()),
        ({"limit": "intelligence"}, {"intelligence"}),
        ({"limit": "intelligence", "draft": True}, set()),
        ({"limit": "skill", "skills": ["Lore"], "secondary_skills": ["Law"]}, {"skills_ranks"}),
    ],
)
def test_a_newcomer_is_asked_only_for_the_numbers_in_use(game, settings, asked):
    game.project(**settings)
    form = form_at(game.anna, "characters/new/")
    assert {"intelligence", "skills_ranks"} & set(form.values) == asked
    form.save(name="Ilse", skills_name="Lore", skills_score=3)
    assert game.gm.list("characters/")[0]["skills"][0]["score"] == 3


def test_a_question_with_one_answer_is_not_asked(game):
    game.character(game.anna)
    form = form_at(game.anna, f"{game.text()}study/")
    assert "<select" not in form.html
    form.save()
    game.character(game.anna, "Odo")
    assert "<select" in page(game.anna, form.url).text


def test_automatic_rolls_that_took_turns_fold_by_character_in_the_log_lately_and_the_news(game):
    path = game.project(method="steady", cost=2)
    for name in ("Ilse", "Odo"):
        game.gm.post(
            f"characters/{game.character(game.anna, name, downtime=0)}/keep-at/", project=id_of(path), auto=True
        )
    game.gm.post("advance/", amount=12)
    for where in ("log/", "", "/"):
        lines = re.findall(r"(\w+) worked on “The Codex” six times", words(page(game.bert, where).text))
        assert lines == ["Odo", "Ilse"]


def test_an_undone_roll_is_no_part_of_a_run_and_a_line_shows_on_its_fold(game):
    ilse, path = game.character(game.anna), game.project()
    rolls = [game.roll(path, ilse, face) for face in (1, 2, 3, 4)]
    game.anna.post(f"log/{rolls[0]['id']}/note/", note="At dawn")
    game.void(rolls[-1])
    _, undone, run, *_ = page(game.anna, "log/").context["entries"]
    assert (undone["voided"], run["run"]["count"], run["notes"]) == (True, 3, ["At dawn"])


@pytest.fixture(params=["table_closed", "away"])
def stop_play(request, game):
    if request.param == "away":
        return lambda character: game.gm.patch(f"characters/{character}/", away=True)
    return lambda character: game.gm.patch("", rolls_open=False)


def test_what_is_held_up_stays_folded_with_its_reason_while_nobody_can_roll(game, stop_play):
    ilse = game.character(game.anna)
    blocked = game.project(title="Blocked", method="steady")
    game.gm.post(f"{blocked}roadblocks/", at=1, title="A lock")
    game.roll(blocked, ilse)
    game.roll(game.project(title="Paced", method="steady", pace=1), ilse)
    game.project(title="Hopeless", method="percentile", skills=["Herbs"])
    game.gm.patch(game.project(title="Paused"), paused=True)
    game.project(title="Open"), game.project(title="Team", team_only=True)
    before = card(game.anna)
    stop_play(ilse)
    after = card(game.anna)
    assert titles(after["options"]) == titles(before["options"]) == ["Open", "Team"]
    assert titles(after["folded"]) == titles(before["folded"]) == ["Blocked", "Paced", "Hopeless"]
    assert re.findall(r'class="obstacle">(.*?)<', page(game.anna).text) == [
        "A roadblock stops the work. The GM can clear it.",
        "Ilse has done all that they can until time next passes.",
        "A roll could gain nothing: Ilse needs more Herbs first.",
    ]


def test_standing_work_names_its_roadblock_while_nobody_can_roll(game, stop_play):
    ilse, path = game.character(game.anna), game.project(method="steady")
    game.gm.post(f"{path}roadblocks/", at=1, title="A lock")
    game.anna.post(f"characters/{ilse}/keep-at/", project=id_of(path), auto=True)
    stop_play(ilse)
    assert re.search(r'class="(obstacle|reason)">A roadblock stops the work.', page(game.anna).text)


@pytest.mark.parametrize("hidden", [False, True])
def test_the_bar_of_a_project_that_is_kept_at_is_its_progress_and_never_time(game, hidden):
    ilse, path = game.character(game.anna, downtime=9), game.project(method="steady", goal=30, cost=7)
    game.gm.patch(path, hide_numbers=hidden)
    game.anna.post(f"characters/{ilse}/keep-at/", project=id_of(path), auto=True)
    shown = page(game.anna).text
    assert re.findall(r'<svg class="(segments|days)[^>]*viewBox="0 0 (\d+)', shown) == [("segments", "30")] * (
        not hidden
    )
    assert "2 of 7 days for the next roll" in words(shown)
