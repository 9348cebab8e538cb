import random
import re
from unittest import mock

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from markdown_it import MarkdownIt

from campaigns.entries.time import Advanced
from tests.copies import copy_of
from tests.research.outcome_tables import table
from tests.secrets.plot import SECRET, Plot
from yaosc_web.play.queries import recap

EXPECTED = """\
# Saltmarket: days 0 to 60

## Time

- **60 days** passed.
- Day 60: “Winter in port”
- Day 60: Ilse spent 2 days of downtime: “Carousing”

## Projects

- **The Codex**: reached {step} 3 of 3, after 4 rolls by Ilse.
  - Gained 1 insight
  - Discovered **A Map**
  - Stopped by “A Cipher”
  - Cleared “A Cipher”
  - **Complete!**

## Characters

- Joined the campaign: Ilse
- **Ilse**
  - **Lore** +1, after 2 periods with “A Primer”
"""


def markdown(person, **query):
    return person.get("recap/", **query)["markdown"]


def test_a_recap_digests_what_still_stands(game):
    ilse = game.character(game.anna, downtime=0, Lore=1)
    game.gm.post("advance/", amount=60, note="Winter in port")
    project, book = game.project(method="tally", goal=3, cost=1), game.text(die=6, cost=1)
    game.gm.post(f"{project}discoveries/", at=1, title="A Map")
    roadblock = game.gm.post(f"{project}roadblocks/", at=2, title="A Cipher")
    for face in (20, 1, 1):
        game.roll(project, ilse, face)
    game.gm.post(f"{project}roadblocks/{roadblock['id']}/clear/")
    game.roll(project, ilse, 1)
    *_, slip = (game.gm.post(f"{book}study/", character=ilse, dice=[face]) for face in (6, 1, 1))
    game.void(slip)
    game.anna.post("checks/", character=ilse, skill="Lore")
    game.anna.post("downtime/", characters=[ilse], amount=-2, note="Carousing")
    assert markdown(game.anna, start=0) == EXPECTED.format(step=game.gm.get(project)["step_name"])


def test_a_stretch_holds_its_own_time_and_by_default_is_the_latest(game):
    for note in ("One", "Two", "Three"):
        game.gm.post("advance/", amount=7, note=note)
    assert re.findall("“(.*)”", markdown(game.gm)) == ["Three"]
    assert re.findall("“(.*)”", markdown(game.gm, start=0, end=14)) == ["One", "Two"]
    assert "Nothing happened." in markdown(game.gm, start=50)
    assert game.gm.get("recap/", expect=400, start=9, end=3).keys() == {"end"}


def test_a_gms_recap_holds_no_secret_unless_they_ask(db):
    plot = copy_of(Plot)
    assert markdown(plot.gm) == markdown(plot.anna, audience="everyone") == markdown(plot.bert, audience="everyone")
    assert SECRET not in markdown(plot.gm) + markdown(plot.anna, audience="me", start=0)
    assert SECRET not in plot.gm.browser().get(plot.gm.page("recap/")).text
    assert SECRET in markdown(plot.gm, audience="me")
    plain, own = (
        plot.bert.browser().get(plot.bert.page(f"recap/?start=0{more}")).text for more in ("", "&audience=me")
    )
    assert [(SECRET in page, "Do not paste" in page) for page in (plain, own)] == [(False, False), (True, True)]
    assert SECRET in markdown(plot.bert, start=0)


def test_a_recap_tells_once_that_a_project_has_expired_if_its_reader_knows_of_it(game):
    project = game.project(method="steady", goal=2, cost=0, deadline=7)
    game.project(title="A Plot", private=True, deadline=7)
    game.roll(game.project(title="In Time", method="steady", goal=1, cost=0, deadline=7), game.character(game.anna))
    told = []
    for _ in range(3):
        game.gm.post("advance/", amount=7)
        untold = game.gm.get("recap/untold/")
        game.gm.post("recap/untold/", mark=untold["mark"])
        told += [re.findall(".*expired.*", each) for each in (untold["markdown"], markdown(game.gm))]
    line = ["- **The Codex** expired. It was due on day 7."]
    assert told == [[], [], line, line, [], []]
    assert "**A Plot** expired" in markdown(game.gm, start=0, audience="me")
    game.gm.patch(project, deadline=30)
    assert "expired" not in markdown(game.gm, start=0)


def test_names_and_notes_stay_text(game):
    name = "1. [a](b) <i>*c*</i> `d` #"
    game.gm.patch("", name=name, time_unit="_x_")
    character = game.character(game.anna, name, **{name: 1})
    game.gm.post("advance/", amount=2, note=f"x\n\n# {name}")
    game.gm.post(f"{game.text(title=name, skills=[name])}study/", character=character)
    game.roll(game.project(title=name, method="tally", head_start=1, step_name=name), character, 1)
    html = MarkdownIt().render(markdown(game.gm, start=0))
    assert set(re.findall(r"<(\w+)", html)) == {"h1", "h2", "ul", "li", "strong"}
    assert html.count("1. [a](b) &lt;i&gt;*c*&lt;/i&gt; `d` #") == 10


def test_a_long_stretch_comes_in_parts_that_miss_and_repeat_nothing(game, monkeypatch):
    monkeypatch.setattr(recap, "MOST_ENTRIES", 4)
    ilse = game.character(game.anna, downtime=0)
    for number in range(0, 12, 3):
        game.gm.post("advance/", amount=5, note=str(number))
        for more in (1, 2):
            game.anna.post("downtime/", characters=[ilse], amount=-1, note=str(number + more))
    notes, earlier = [], {}
    while earlier is not None:
        part = game.gm.get("recap/", start=0, **earlier)
        notes, earlier = re.findall("“(.*)”", part["markdown"]) + notes, part["earlier"]
    assert notes == [str(number) for number in range(12)]
    assert "The part before" in game.gm.browser().get(game.gm.page("recap/?start=0")).text


def test_the_number_of_queries_does_not_grow(game):
    def grow_and_count():
        character = game.character(game.anna, Lore=1)
        game.roll(game.project(method="tally"), character, 20)
        game.gm.post(f"{game.text()}study/", character=character)
        with CaptureQueriesContext(connection) as queries:
            markdown(game.gm)
        return len(queries)

    assert len({grow_and_count() for _ in range(4)}) == 1


@pytest.mark.parametrize("query", ["start=-1", "start=5&end=2", "end=x", "audience=gm", "before=x"])
def test_the_page_explains_a_stretch_that_makes_no_sense(game, query):
    page = game.anna.browser().get(game.anna.page(f"recap/?{query}"))
    assert page.status_code == 400
    assert "errorlist" in page.text or "This link is damaged" in page.text


class Diary:
    """Each roll is on a project of its own, whose title is the roll's number."""

    def __init__(self, game):
        self.game, self.ilse, self.rolls = game, game.character(game.anna), {}

    def roll(self):
        number = len(self.rolls)
        self.rolls[number] = self.game.roll(self.game.project(title=f"No{number}", cost=0), self.ilse, 1)
        return number

    def advance(self, amount):
        return self.game.gm.post("advance/", amount=amount)

    def told(self, **query):
        numbers, earlier = [], {}
        while earlier is not None:
            part = self.game.anna.get("recap/", **query | earlier)
            numbers += map(int, re.findall(r"No(\d+)", part["markdown"]))
            earlier = part["earlier"] and {"start": part["start"], **part["earlier"]}
        return sorted(numbers)


@pytest.mark.parametrize("weeks_before", [0, 2])
def test_rolls_made_under_a_mistaken_advance_are_told_with_its_correction_and_never_again(game, weeks_before):
    diary = Diary(game)
    for _ in range(weeks_before):
        diary.advance(7)
    slip, roll = diary.advance(70), diary.roll()
    game.void(slip)
    diary.advance(7)
    assert diary.told() == diary.told(start=0) == [roll]
    for _ in range(11):
        diary.advance(7)
        assert diary.told() == []


@pytest.mark.parametrize("seed", range(6))
def test_successive_recaps_tell_each_standing_roll_once_and_the_whole_campaign_tells_all(game, seed, monkeypatch):
    monkeypatch.setattr(recap, "MOST_ENTRIES", 3 if seed % 2 else 1000)
    diary, dice, told, standing, advances = Diary(game), random.Random(seed), [], [], []

    def play():
        standing.extend(diary.roll() for _ in range(dice.randrange(3)))
        if standing and dice.random() < 0.2:
            game.void(diary.rolls[standing.pop(dice.randrange(len(standing)))])

    for _ in range(6):
        while dice.random() < 0.4:
            slip = diary.advance(dice.choice([1, 70]))
            play()
            game.void(slip)
        advances.append(diary.advance(dice.choice([1, 7, 30])))
        play()
        if dice.random() < 0.3:
            game.void(diary.advance(70))
            standing.append(diary.roll())
        if len(advances) > 2 and dice.random() < 0.3:
            # A log from 1.1.0 may have an advance undone from the middle.
            with mock.patch.object(Advanced, "resting_on_it", return_value=[]):
                game.void(advances.pop(dice.randrange(len(advances) - 1)))
        told += diary.told()
        assert sorted(number for number in told if number in standing) == diary.told(start=0) == standing


def test_the_first_stretch_does_not_repeat_the_recap_of_day_0_which_the_whole_campaign_holds(game):
    diary = Diary(game)
    first = diary.roll()
    assert diary.told() == [first]
    diary.advance(7)
    second = diary.roll()
    assert (diary.told(), diary.told(end=0), diary.told(start=0)) == ([second], [first], [first, second])
    page = game.anna.browser().get(game.anna.page("recap/?end="))
    assert ('href="?end=0&amp;' in page.text, page.context["form"]["start"].value()) == (True, None)


@pytest.mark.parametrize(
    ("states", "told"),
    [
        (["retired"], ["Retired"]),
        (["retired", "active"], []),
        (["retired", "active", "retired"], ["Retired"]),
        (["retired", "told", "active"], ["Came out of retirement"]),
    ],
)
def test_a_recap_tells_who_has_retired_or_come_back_since_the_last(game, states, told):
    ilse = game.character(game.anna)
    for state in states:
        if state == "told":
            game.gm.post("recap/untold/", mark=game.gm.get("recap/untold/")["mark"])
        else:
            game.gm.patch(f"characters/{ilse}/", state=state)
    recap = game.gm.get("recap/untold/")["markdown"]
    assert [each for each in ("Retired", "Came out of retirement") if each in recap] == told


def test_an_absence_is_told_in_the_past_tense(week):
    week.gm.patch(week.ILSE, away=True, away_until=6)
    week.advance(7)
    assert "- Ilse went away until day 6\n- Ilse came back\n" in markdown(week.gm, start=0)


def test_those_who_joined_share_a_line(game):
    for name in ("Ilse", "Odo"):
        game.character(game.anna, name)
    assert markdown(game.gm).endswith("## Characters\n\n- Joined the campaign: Ilse and Odo\n")


def test_a_recap_says_whose_the_fees_were(game):
    ilse, odo, pip = (game.character(game.anna, name, Lore=50) for name in ("Ilse", "Odo", "Pip"))
    project = game.project(method="steady", goal=9, cost=0, fee="2 gp")
    game.roll(project, ilse)
    assert markdown(game.gm).endswith("## Fees\n\n- 2 gp in all, charged to Ilse\n")
    for character in (odo, pip, pip):
        game.roll(project, character)
    assert markdown(game.gm).endswith(
        "- 8 gp in all\n  - 2 gp charged to each of Ilse and Odo\n  - 4 gp charged to Pip\n"
    )


def test_a_characters_fees_include_their_share_of_a_teams(game):
    ilse, odo = (game.character(game.anna, name, Lore=50) for name in ("Ilse", "Odo"))
    sage = game.character(name="Sage", npc=True, Lore=50)
    project = game.project(method="percentile", skills=["Lore"], cost=0, fee="2 gp, 1 sp")
    game.gm.post(f"{project}attempts/", character=ilse)
    for team in ([odo, ilse], [sage, ilse]):
        game.gm.post(f"{project}team-rolls/", characters=team)
    assert markdown(game.gm).endswith(
        "- 8 gp and 4 sp in all\n  - 6 gp and 3 sp charged to Ilse\n  - 2 gp and 1 sp charged to Odo\n"
    )
    game.gm.patch(f"characters/{ilse}/", npc=True, player=None)
    assert markdown(game.gm).endswith("  - 2 gp and 1 sp charged to the team of Ilse and Sage, besides their own\n")


def test_a_project_that_is_reopened_is_said_to_be_unless_its_goal_is_put_back(game):
    project = game.project(method="steady", goal=1)
    game.roll(project, game.character(game.anna))
    game.gm.patch(project, goal=3)
    assert "  - Reopened, with more to do\n" in markdown(game.gm)
    game.gm.patch(project, goal=1)
    assert re.findall("Reopened|Complete", markdown(game.gm)) == ["Complete"]


def test_a_recap_gives_a_tables_row_whole_and_a_summary_cuts_it_between_words(game):
    row = "You learn that the Mary Ellen was lost in 1893 with all handsome hands aboard"
    project, ilse = table(game, [{"text": row}], cost=0), game.character(game.anna)
    for _ in range(3):
        game.roll(project, ilse, 10)
    assert f"Ilse: “{row}” ×3" in markdown(game.gm)
    assert "in 1893 with all…” ×3" in game.gm.browser().get(game.gm.page("log/")).text


def test_a_recap_tells_of_insight_and_of_ground_lost(game):
    project = game.project(goal=9, step_name="clue")

    def told(*moves):
        game.gm.post("advance/", amount=1)
        for move in moves:
            game.gm.post(f"{project}adjust/", **move)
        return markdown(game.gm).partition("**The Codex**: ")[2]

    assert told({"successes": 4}, {"successes": -1}, {"insight": 2}) == (
        "reached clue 3 of 9.\n  - Lost 1 clue on the way\n  - Gained 2 insight\n"
    )
    assert told({"successes": -2}) == "fell back to clue 1 of 9 (down from 3).\n"
