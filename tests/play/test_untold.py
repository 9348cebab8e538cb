"""The recap of all that its reader has not yet marked as told."""

import random
import re

import pytest

from tests.cast import id_of
from tests.forms import Button
from tests.play.recaps import UNTOLD, gone, tell
from tests.research.outcome_tables import table
from tests.research.rewarding import tome
from tests.three_weeks import CAROUSING
from yaosc_web.play import telling
from yaosc_web.play.queries import recap

TAKE_BACK = "recap/take-back/"


def notes(info):
    return re.findall(r"“(n\d+)”", info["markdown"])


def work(game, project, character, note):
    entry = game.gm.post(f"{project}attempts/", character=character)
    game.anna.post(f"log/{entry['id']}/note/", note=note)
    return entry


@pytest.fixture
def ilse(game):
    return game.character(game.anna)


def test_a_gm_who_tells_it_after_each_tick_tells_what_was_done_in_between(game, ilse):
    project = game.project(method="steady", cost=0)
    game.gm.post("advance/", amount=7, note="n1")
    assert notes(tell(game.gm)) == ["n1"]
    work(game, project, ilse, "n2")
    game.gm.post("advance/", amount=7, note="n3")
    second = tell(game.gm)
    assert (sorted(notes(second)), second["start"], second["end"]) == (["n2", "n3"], 7, 14)
    assert game.gm.get(UNTOLD)["mark"] is None
    assert notes(game.gm.get("recap/")) == ["n3"]


def test_the_turns_of_one_project_are_taken_back_in_one_line(game):
    for name in ("Ilse", "Odo"):
        game.character(name=name)
    game.project(title="Rent", method="steady", endless=True, fee="7 gp", every=7, whole_party=True)
    slip = game.gm.post("advance/", amount=14)
    tell(game.gm)
    game.void(slip, cascade=True)
    assert tell(game.gm)["markdown"].endswith(
        "## Undone\n\n- Taken back: 14 days passed\n- Taken back: “Rent” came round twice for Ilse and Odo\n"
        "- 28 gp in fees\n  - 14 gp returned to each of Ilse and Odo\n"
    )


def test_a_reward_is_taken_back_with_the_roll_that_earned_it(game, ilse):
    slip = game.roll(table(game, CAROUSING, title="Carouse"), ilse, 20)
    assert "25 gp" in tell(game.gm)["markdown"]
    game.void(slip, cascade=True)
    assert gone(game.gm) == ["Ilse worked on “Carouse”", "Ilse gains 25 gp"]


def test_an_undone_finish_and_discovery_are_told_but_what_is_secret_again_is_named_only_to_a_gm(game, ilse):
    project, book = game.project(method="steady", goal=2, step_name="clue"), game.text(title="A Diary", hidden=True)
    game.gm.post(f"{project}discoveries/", at=1, title="A Map")
    game.gm.post(f"{project}discoveries/", at=2, title="A Key", gives=[{"text": id_of(book)}])
    _, slip = (game.roll(project, ilse) for _ in range(2))
    for audience in ("everyone", "me"):
        tell(game.gm, audience=audience)
    game.void(slip, cascade=True)
    roll, finish = "Ilse worked on “The Codex”", "the finish of “The Codex”"
    assert gone(game.gm) == [roll, "what was discovered in “The Codex” after clue 1", finish]
    key, diary = "the discovery “A Key” in “The Codex”", "“A Diary” is now in the library"
    assert gone(game.gm, audience="me") == [roll, key, finish, diary]
    game.roll(project, ilse)
    assert "Found again: **A Key**" in tell(game.gm)["markdown"]


def test_what_is_found_again_or_written_late_is_in_order_under_its_projects_one_line(game, ilse):
    template = game.project(title="Elvish", method="steady", goal=2, step_name="week", template=True)
    game.gm.post(f"{template}discoveries/", at=2, title="Fluent")
    project = f"projects/{game.anna.post(f'{template}start/', character=ilse)['id']}/"
    _, slip = (game.roll(project, ilse) for _ in range(2))
    tell(game.gm, audience="me")
    game.void(slip, cascade=True)
    tell(game.gm, audience="me")
    game.roll(project, ilse)
    game.gm.post(f"{project}discoveries/", at=1, title="Runes")
    assert tell(game.gm, audience="me")["markdown"].endswith(
        "## Projects\n\n- **Elvish (Ilse)**: reached week 2 of 2 (up from 1), after 1 attempt.\n"
        "  - Discovered **Runes**\n  - Found again: **Fluent**\n  - **Complete!**\n"
    )
    game.gm.post(f"{project}discoveries/", at=1, title="Songs")
    assert tell(game.gm, audience="me")["markdown"].endswith("- **Elvish (Ilse)**\n  - Discovered **Songs**\n")


def test_the_points_that_went_and_the_fees_that_were_returned_are_told(game):
    ilse, book = game.character(game.anna, Lore=1), game.text(die=6, cost=1, fee="3 gp")
    first, *_ = (game.gm.post(f"{book}study/", character=ilse, dice=[face]) for face in (1, 6, 1))
    assert "**Lore** +2" in tell(game.gm)["markdown"]
    game.void(first, cascade=True)
    assert tell(game.gm)["markdown"].endswith("- Taken back: Ilse's +2 in Lore\n- 9 gp in fees, returned to Ilse\n")


def test_the_price_of_an_undone_start_is_said_to_be_returned(game, ilse):
    craft = game.project(template=True, method="steady", size={"unit": "gp", "per_step": 50, "share": 0.5})
    game.anna.post(f"{craft}start/", character=ilse, size=3500)
    assert "1,750 gp in all" in tell(game.gm)["markdown"]
    game.void(game.gm.list("log/", kind="start")[0])
    assert tell(game.gm)["markdown"].endswith("- 1,750 gp in fees, returned to Ilse\n")


@pytest.mark.parametrize("known", [False, True])
def test_an_undone_reward_names_its_skill_unless_that_is_secret_again(game, known):
    ilse = game.character(game.anna, **({"Mythos": 1} if known else {}))
    slip = game.roll(tome(game, {"skill": "Mythos", "amount": "3"}, at=1), ilse)
    tell(game.gm)
    game.void(slip, cascade=True)
    assert gone(game.gm)[-1] == ("Ilse's Mythos goes from 1 to 4" if known else "a change to the skills of Ilse")


def test_a_finish_or_a_discovery_that_has_been_reached_again_is_not_taken_back(game, ilse):
    project = game.project(method="steady", goal=1)
    game.gm.post(f"{project}discoveries/", at=1, title="A Map")
    slip = game.roll(project, ilse)
    tell(game.gm)
    game.void(slip, cascade=True)
    game.roll(project, ilse)
    assert gone(game.gm) == ["Ilse worked on “The Codex”"]


def test_a_discovery_that_is_undone_and_found_again_is_told_once_and_the_undo_is_told_too(game):
    ilse, project = game.character(game.anna, downtime=0), game.project(method="steady", cost=7)
    game.gm.post(f"{project}discoveries/", at=1, title="A Map")
    game.anna.post(f"characters/{ilse}/keep-at/", project=id_of(project), auto=True)
    slip = game.gm.post("advance/", amount=8)
    assert "A Map" in tell(game.gm)["markdown"]
    game.void(slip, cascade=True)
    game.gm.post("advance/", amount=7)
    second = tell(game.gm)["markdown"]
    assert ("A Map" in second, "Taken back: 8 days passed" in second, "**7 days** passed" in second) == (
        False,
        True,
        True,
    )
    assert game.gm.get(UNTOLD)["mark"] is None


def test_a_discovery_written_for_a_step_already_told_is_told_once(game, ilse):
    work(game, project := game.project(method="steady"), ilse, "n1")
    tell(game.gm)
    for at, title in ((1, "A Map"), (2, "A Key")):
        game.gm.post(f"{project}discoveries/", at=at, title=title)
    assert [re.findall(r"Discovered \*\*(.*)\*\*", tell(game.gm)["markdown"]) for _ in range(2)] == [["A Map"], []]


def test_each_reader_and_each_audience_has_its_own_place_and_its_own_marks(game):
    other = game.join("cleo", "gm")
    game.gm.post("advance/", amount=1, note="n1")
    mark = tell(game.gm)["mark"]
    assert other.post(UNTOLD, mark=mark, expect=400).keys() == {"mark"}
    other.post(TAKE_BACK, telling=game.gm.get(UNTOLD)["last_told"]["id"])
    assert [notes(tell(other)), notes(tell(game.gm, audience="me")), notes(tell(game.gm))] == [["n1"], ["n1"], []]


def test_only_the_last_mark_is_taken_back_and_only_once(game, monkeypatch):
    monkeypatch.setattr(telling, "TELLINGS_KEPT", 2)
    ids = []
    for number in range(4):
        game.gm.post("advance/", amount=1, note=f"n{number}")
        tell(game.gm)
        ids.append(game.gm.get(UNTOLD)["last_told"]["id"])
    assert game.gm.refused(TAKE_BACK, telling=ids[2]) == "not_latest"
    assert [notes(game.gm.post(TAKE_BACK, telling=ids[at])) for at in (3, 3, 2)] == [["n3"], ["n3"], ["n2", "n3"]]
    assert game.gm.refused(TAKE_BACK, telling=ids[1]) == "too_much"


def test_the_page_marks_takes_back_and_skips_without_a_script(game, monkeypatch):
    def shown():
        return notes(game.gm.browser().get(game.gm.page("recap/")).context["recap"])

    monkeypatch.setattr(recap, "MOST_ENTRIES", 2)
    for number in range(5):
        game.gm.post("advance/", amount=1, note=f"n{number}")
    assert Button(game.gm, "recap/", "Mark as told").tap().url == game.gm.page("recap/")
    assert shown() == ["n2", "n3"]
    Button(game.gm, "recap/", "Take that back").tap()
    assert shown() == ["n0", "n1"]
    skip = Button(game.gm, "recap/", "Skip to the present")
    game.gm.post("advance/", amount=1, note="n5")
    skip.tap()
    assert shown() == ["n5"]


@pytest.mark.parametrize("seed", range(6))
def test_successive_recaps_miss_and_repeat_nothing_whatever_is_undone_or_revealed(game, ilse, seed, monkeypatch):
    monkeypatch.setattr(recap, "MOST_ENTRIES", 3 if seed % 2 else 1000)
    dice, made, told, found = random.Random(seed), {}, [], []
    projects = [game.project(title=f"P{n}", method="steady", cost=0, participants=[ilse]) for n in range(2)]
    for place, project in enumerate(projects):
        for at in (1, 2, 4):
            game.gm.post(f"{project}discoveries/", at=at, title=f"d{place}{at}")

    def standing():
        voided = {each["id"] for each in game.gm.list_all("log/") if each["voided"]}
        return {note: entry for note, entry in made.items() if entry["id"] not in voided}

    def play():
        for _ in range(dice.randrange(4)):
            note, choice = f"n{len(made)}", dice.random()
            if choice < 0.4:
                made[note] = work(game, dice.choice(projects), ilse, note)
            elif choice < 0.6:
                made[note] = game.gm.post("advance/", amount=dice.choice([1, 70]), note=note)
            elif choice < 0.85:
                game.gm.patch(dice.choice(projects), private=dice.random() < 0.6)
            elif recent := list(standing().values())[-3:]:
                game.void(dice.choice(recent), cascade=True)

    def paste(info):
        told.extend(notes(info))
        found.extend(re.findall(r"Discovered \*\*(d\d+)", info["markdown"]))

    marks = []
    for _ in range(12):
        play()
        info = game.gm.get(UNTOLD)
        play()
        if not info["mark"]:
            continue
        after = game.gm.post(UNTOLD, mark=info["mark"])
        if dice.random() < 0.25:
            game.gm.post(TAKE_BACK, telling=after["last_told"]["id"])
            continue
        paste(info)
        marks.append(info["mark"])
        assert game.gm.post(UNTOLD, mark=dice.choice(marks)) == after
    for project in projects:
        game.gm.patch(project, private=False)
    while (info := tell(game.gm))["mark"]:
        paste(info)
    assert (len(told), len(found)) == (len(set(told)), len(set(found)))
    assert set(standing()) <= set(told)
    assert set(re.findall(r"Discovered \*\*(d\d+)", game.gm.get("recap/", start=0)["markdown"])) <= set(found)


@pytest.mark.parametrize("before_marking", [False, True])
def test_a_line_added_to_a_roll_that_was_told_is_told_once(game, ilse, before_marking):
    line = f"log/{work(game, game.project(method='steady'), ilse, '')['id']}/note/"
    mark = game.gm.get(UNTOLD)["mark"]
    steps = [lambda: game.gm.post(UNTOLD, mark=mark), lambda: game.anna.post(line, note="n1")]
    for step in steps[:: -1 if before_marking else 1]:
        step()
    game.gm.post(UNTOLD, mark=mark)
    second = tell(game.gm)
    assert (notes(second), "## Projects" in second["markdown"]) == (["n1"], False)
    game.gm.post(TAKE_BACK, telling=game.gm.get(UNTOLD)["last_told"]["id"])
    assert notes(tell(game.gm)) == ["n1"]
    game.anna.post(line, note="n2")
    assert game.gm.get(UNTOLD)["mark"] is None


def test_a_late_line_waits_while_its_project_is_secret(game, ilse):
    project = game.project(method="steady", participants=[ilse])
    entry = work(game, project, ilse, "")
    tell(game.gm)
    game.gm.patch(project, private=True)
    game.anna.post(f"log/{entry['id']}/note/", note="n1")
    game.gm.post("advance/", amount=1, note="n2")
    assert notes(tell(game.gm)) == ["n2"]
    game.gm.patch(project, private=False)
    assert notes(tell(game.gm)) == ["n1"]


@pytest.mark.parametrize("path", ["recap/", "recap/?start=0"])
def test_the_pages_headings_skip_no_level(game, path):
    game.gm.post("advance/", amount=1)
    assert re.findall(r"<h(\d)", game.gm.browser().get(game.gm.page(path)).text)[:3] == ["1", "2", "3"]


@pytest.fixture
def unlocked(game, ilse):
    """A secret project, the adjustment that finished it, and a roll on the open project which that unlocked."""
    secret = game.project(title="The Plot", method="steady", goal=1, private=True)
    hunt = game.project(title="The Hunt", method="steady", prerequisites=[id_of(secret)])
    finish = game.gm.post(f"{secret}adjust/", successes=1)
    return secret, finish, game.anna.post(f"{hunt}attempts/", character=ilse)


def test_what_went_with_the_undo_of_a_secret_is_taken_back_in_the_very_next_recap(game, unlocked):
    _, finish, _ = unlocked
    tell(game.gm)
    game.void(finish, cascade=True)
    assert re.findall(r"Taken back: (.*)", tell(game.gm)["markdown"]) == ["Ilse worked on “The Hunt”"]
    assert game.gm.get(UNTOLD)["mark"] is None


def test_an_undone_charge_is_taken_back_in_its_players_very_next_recap(game, ilse):
    charge = game.gm.post("tabs/", characters=[ilse], tab="-5 gp")
    tell(game.anna)
    game.void(charge, reason="Wrong purse")
    assert "Taken back" in tell(game.anna)["markdown"]
    assert game.anna.get(f"log/{charge['id']}/")["void_reason"] == "Wrong purse"


def test_the_reason_for_undoing_a_secret_is_as_secret_on_what_went_with_it(game, unlocked):
    secret, finish, roll = unlocked
    game.void(finish, cascade=True, reason="The duke lives")

    def reasons():
        return [each.get(f"log/{roll['id']}/")["void_reason"] for each in (game.gm, game.anna)]

    assert reasons() == ["The duke lives", ""]
    game.gm.patch(secret, private=False)
    assert reasons() == ["The duke lives"] * 2


@pytest.mark.parametrize("shown_before_marking", [False, True])
def test_the_undo_of_what_was_told_waits_while_it_is_secret_and_is_then_told_once(game, ilse, shown_before_marking):
    def taken_back():
        return re.findall(r"Taken back: (.*)", tell(game.gm)["markdown"])

    project = game.project(title="The Hunt", method="steady", participants=[ilse])
    told = work(game, project, ilse, "")
    tell(game.gm)
    game.gm.patch(project, private=True)
    work(game, project, ilse, "")
    game.gm.post("advance/", amount=1)
    tell(game.gm)
    # The second roll goes too, but was never told.
    game.void(told, cascade=True)
    for _ in range(2):
        game.gm.post("advance/", amount=1)
        assert taken_back() == []
    game.gm.post("advance/", amount=1)
    mark = game.gm.get(UNTOLD)["mark"]
    steps = [lambda: game.gm.post(UNTOLD, mark=mark), lambda: game.gm.patch(project, private=False)]
    for step in steps[:: -1 if shown_before_marking else 1]:
        step()
    assert taken_back() == ["Ilse worked on “The Hunt”"]
    assert game.gm.get(UNTOLD)["mark"] is None


def test_skipping_to_the_present_skips_what_was_taken_back(game, monkeypatch):
    slip = game.gm.post("advance/", amount=70)
    tell(game.gm)
    game.void(slip)
    monkeypatch.setattr(recap, "MOST_ENTRIES", 2)
    for _ in range(3):
        game.gm.post("advance/", amount=1)
    Button(game.gm, "recap/", "Skip to the present").tap()
    assert game.gm.get(UNTOLD)["mark"] is None
