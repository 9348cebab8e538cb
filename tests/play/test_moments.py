"""What a player is shown of a roll, and the line that they add to it."""

import re

import pytest

from tests.cast import id_of
from tests.forms import form_at
from tests.markup import words

LINE = "<b>By</b> *candlelight*"


def roll(person, path, **sent):
    return person.browser().post(person.page(path), sent, headers={"HX-Request": "true"})


def sketch(response):
    return response.context["done"].moment["sketch"]


def test_the_outcome_comes_before_the_sum_and_the_card_answers(game):
    ilse, codex = game.character(game.anna), game.project(goal=13)
    miss, hit = (roll(game.gm, f"{codex}attempt/", character=ilse, dice="7") for _ in range(2))
    assert words(miss.text).startswith("7 Getting closer: insight +1 Ilse worked on “The Codex” 7 was new")
    assert words(hit.text).startswith("7 A success: section 1 of 13")
    assert [(sketch(each)["card"]["fresh"], sketch(each)["card"]["hits"]) for each in (miss, hit)] == [
        ([7], []),
        ([], [7]),
    ]
    assert sketch(hit)["track"] == {"length": 13, "kept": 0, "moved": 1, "lost": False, "open_ended": False}


def test_a_hidden_goal_is_not_drawn(game):
    ilse = game.character(game.anna)
    paths = [game.project(goal=goal, method="steady", hide_numbers=True) for goal in (3, 77)]
    first, second = (roll(game.anna, f"{path}attempt/", character=ilse) for path in paths)
    assert sketch(first) == sketch(second)
    assert words(first.text).startswith("On to section 1")


def test_the_bar_of_a_finished_project_is_full_even_where_its_goal_was_hidden(game):
    ilse, path = game.character(game.anna), game.project(goal=2, method="steady", hide_numbers=True)
    first, last = (sketch(roll(game.anna, f"{path}attempt/", character=ilse))["track"] for _ in range(2))
    assert (first["open_ended"], last["open_ended"], last["length"]) == (True, False, 2)
    assert "open-ended" not in game.anna.browser().get(game.anna.page("table/")).text


def test_a_setback_on_a_table_leads_with_its_row_and_empties_a_segment(game):
    rows = [{"from": None, "steps": -1, "text": "The ink runs"}, {"from": 10, "steps": 2}]
    ilse, path = game.character(game.anna), game.project(method="table", outcomes=rows, goal=8)
    game.roll(path, ilse, 15)
    reply = roll(game.gm, f"{path}attempt/", character=ilse, dice="2")
    assert words(reply.text).startswith("2 The ink runs")
    assert sketch(reply)["track"] == {"length": 8, "kept": 1, "moved": 1, "lost": True, "open_ended": False}


def test_study_and_lessons_tick_the_score_or_the_momentum(game):
    ilse, sage = game.character(game.anna, Lore=2), game.character(npc=True, Lore=9)
    studied = roll(game.gm, f"{game.text()}study/", character=ilse, dice="1")
    assert sketch(studied)["gauges"] == [{"label": "Lore", "before": 2, "after": 3}]
    lesson = game.gm.post("lessons/", teacher=sage, skill="Lore", die=8, count=3)["id"]
    taught = roll(game.gm, f"lessons/{lesson}/attend/", character=ilse, dice="1 8")
    assert sketch(taught)["gauges"][1] == {"label": "Momentum", "before": 0, "after": 1}


def test_a_discovery_a_roadblock_and_the_finish_each_open_and_nothing_ahead_of_them_does(game):
    ilse, odo = game.character(game.anna), game.character(game.bert, "Odo")
    path = game.project(method="steady", goal=3)
    game.gm.post(f"{path}discoveries/", at=1, title="A map", body="It shows a *door*.")
    wall = game.gm.post(f"{path}roadblocks/", at=2, title="A lock", body="No key fits.")
    found = roll(game.anna, f"{path}attempt/", character=ilse).text
    assert "It shows a <em>door</em>." in found
    assert "No key" not in found
    game.gm.post("advance/", amount=30)
    stopped = words(roll(game.bert, f"{path}attempt/", character=odo).text)
    assert "A lock No key fits. The work of Ilse and Odo." in stopped
    game.gm.post(f"{path}roadblocks/{wall['id']}/clear/")
    game.void(game.bert.post(f"{path}attempts/", character=odo))
    finish = "Complete! The Codex The work of Odo and Ilse."
    assert words(roll(game.bert, f"{path}attempt/", character=odo).text).startswith(finish)
    assert finish in words(game.gm.browser().get(game.gm.page("table/")).text)


def test_without_a_script_the_moment_heads_the_next_page(game):
    ilse, path = game.character(game.anna), game.project(method="steady", title="<i>Codex</i>")
    game.gm.post(f"{path}discoveries/", at=1, title="A map", body="It shows a door.")
    page = game.anna.browser().post(game.anna.page(f"{path}attempt/"), {"character": ilse}, follow=True).text
    assert "It shows a door." in re.search(r'class="flashes".*<main', page, re.S)[0]
    assert "<i>Codex" not in page


def test_all_my_time_rolls_until_it_runs_out_and_is_summed_up_first(game):
    ilse, path = game.character(game.anna, downtime=22), game.project(method="steady", cost=7)
    said = words(roll(game.anna, f"{path}attempt/", character=ilse, times=1, all_time="on").text)
    assert said.startswith("Ilse worked on “The Codex” three times: section 0 → 3.")
    assert "Stopped" not in said
    assert game.sheet(ilse)["downtime"] == 1


def test_a_players_line_reaches_the_log_the_recap_and_the_export_as_text(game):
    entry = game.roll(game.project(), game.character(game.anna), 7)
    form_at(game.anna, f"log/{entry['id']}/note/").save(note=LINE)
    assert game.bert.get(f"log/{entry['id']}/")["note"] == LINE
    for path in ("log/", "table/"):
        page = game.bert.browser().get(game.bert.page(path)).text
        assert LINE in words(page)
        assert "<b>By" not in page
    assert r"“\<b\>By\</b\> \*candlelight\*”" in game.bert.get("recap/")["markdown"]
    assert LINE.encode() in game.gm.call("get", "export/").getvalue()


def test_a_line_is_for_ones_own_roll_while_it_stands(game):
    ilse = game.character(game.anna)
    entry, check = game.roll(game.project(), ilse, 7), game.anna.post("checks/", character=ilse, skill="Lore")
    path = f"log/{entry['id']}/note/"
    game.bert.post(path, expect=403, note="Mine")
    game.anna.post(path, expect=400, note="x" * 281)
    game.anna.post(f"log/{check['id']}/note/", expect=400, note="Hm")
    assert game.anna.post(path, note="Two\nlines")["note"] == "Two lines"
    assert game.gm.post(path, note="")["note"] == ""
    game.void(entry)
    assert game.anna.refused(path, note="Late") == "already_voided"


def test_no_margin_is_not_spoken_of(game):
    path = game.project(method="falling_dc", dc=11, margin=0, double_margin=0)
    ilse = game.character(game.anna)
    assert "3 + 0 = 3 misses DC 11: nothing gained." in game.roll(path, ilse, 3)["summary"]
    assert "passes DC 11 with room to spare: 2 successes." in game.roll(path, ilse, 12)["summary"]


def test_the_shared_screen_plays_discoveries_in_the_order_that_they_were_found(week):
    projects, keys = [week.slog(title=title) for title in ("A gang", "A still")], []
    week.advance(14)
    for project in reversed(projects):
        keys.append(f"d{week.gm.post(f'{project}discoveries/', at=1, title='A find')['id']}")
        week.roll(project, week.ilse)
    assert f'data-milestones="{" ".join(keys)}"' in week.gm.browser().get(week.gm.page("table/")).text


@pytest.mark.parametrize("auto", [True, False])
def test_clearing_a_roadblock_draws_no_progress_that_automatic_rolls_have_outdated(game, auto):
    ilse, path = game.character(game.anna), game.project(method="steady", goal=8)
    wall = game.gm.post(f"{path}roadblocks/", at=1, title="Torn pages")
    game.roll(path, ilse)
    game.anna.post(f"characters/{ilse}/keep-at/", project=id_of(path), auto=auto)
    form = form_at(game.gm, f"{path}roadblocks/{wall['id']}/clear/")
    reply = roll(game.gm, f"{path}roadblocks/{wall['id']}/clear/", **form.values.dict()).text
    assert "cleared “Torn pages”" in words(reply)
    assert ('class="gauge"' in reply) is not auto


def test_an_adjustment_that_sets_off_rolls_draws_no_progress(game):
    ilse, path = game.character(game.anna), game.project(method="steady", goal=8)
    game.gm.post(f"{path}roadblocks/", at=2, title="Torn pages")
    game.roll(path, ilse), game.roll(path, ilse)
    game.anna.post(f"characters/{ilse}/keep-at/", project=id_of(path), auto=True)
    reply = roll(game.gm, f"{path}adjust/", **{**form_at(game.gm, f"{path}adjust/").values.dict(), "successes": -1})
    assert "set off the automatic rolls of Ilse" in reply.text
    assert 'class="gauge"' not in reply.text


def test_a_reward_for_several_is_told_once_and_dice_are_still_shown(game):
    ilse, odo = game.character(game.anna), game.character(game.bert, "Odo")
    path = game.project(method="steady", goal=5)
    gives = [{"tab": "10 gp"}, {"tab": "30 XP"}, {"tab": "1d6 sp"}]
    game.gm.post(f"{path}discoveries/", at=2, title="A map", gives=gives)
    game.roll(path, ilse)
    shared, *rolled = re.findall(r'class="given">(.*?)<', roll(game.bert, f"{path}attempt/", character=odo).text)
    assert shared == "Ilse and Odo each gain 10 gp and 30 XP."
    assert [re.sub(r"\b\d\b", "N", each) for each in rolled] == [
        f"{name} gains N sp (1d6 sp: rolled N)." for name in ("Ilse", "Odo")
    ]


@pytest.mark.parametrize(("title", "long"), [("The Codex", False), ("The Codex " * 7, True)])
def test_a_long_summary_of_a_run_is_set_as_ordinary_text(game, title, long):
    ilse, path = game.character(game.anna), game.project(method="steady", title=title)
    assert ('class="outcome long"' in roll(game.anna, f"{path}attempt/", character=ilse, times=3).text) is long
