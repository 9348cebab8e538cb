"""What "Let time pass" says beforehand holds for the advance that follows.

SEEDS=100-199, in the environment, plays those seeds in place of the usual few.
"""

import os
import random
from collections import Counter

import pytest
from django.db.models import Max

from campaigns.actions import auto_rolls
from campaigns.models import Character, Entry, Lesson, Work
from campaigns.queries.advances import Advance
from campaigns.queries.characters import party
from campaigns.queries.kinds import KINDS
from research.models import Project
from tests.play.worlds import complicate, lengthen, make_world
from tests.seeded import seeded_dice

FIRST, _, LAST = os.getenv("SEEDS", "0-5").partition("-")


@pytest.fixture
def said(monkeypatch):
    """The latest preview: its words, and the figures that they are made from."""
    said, foresight = {}, Advance.foresight

    def listen(ahead):
        everyone = party(ahead.viewer)
        said["rolls"] = {each.pk: ahead.rolls(each) for each in everyone}
        said["lost"] = {each.pk: ahead.loss(each) for each in everyone}
        said["gained"] = {each.pk: ahead.gain(each).amount for each in everyone}
        said["turns"] = {
            (routine.project_id, each.pk): len(routine.days(ahead.start, ahead.end))
            for routine in ahead.routines_due()
            for each in routine.characters
        }
        said["lines"] = foresight(ahead)
        return said["lines"]

    monkeypatch.setattr(Advance, "foresight", listen)
    monkeypatch.setattr(auto_rolls, "PAUSE", 0)
    return said


def time_held():
    return Counter(dict(Character.objects.values_list("pk", "downtime"))) + Counter(
        dict(Work.objects.values_list("character", "set_aside"))
    )


def cost_of(entry):
    return (entry.project or entry.text or Lesson.objects.get(teacher__in=entry.everyone, skill=entry.skill)).cost


def assert_the_preview_holds(game, said, **advance):
    before, last = time_held(), Entry.objects.aggregate(last=Max("pk"))["last"]
    game.gm.post("advance/", **advance)
    running = set(Project.objects.filter(every__gt=0).values_list("pk", flat=True))
    rolls, turns, spent, after = Counter(), Counter(), Counter(), time_held()
    for entry in Entry.objects.filter(pk__gt=last, kind__in=[name for name, kind in KINDS.items() if kind.is_roll]):
        if entry.project_id in running:
            turns[entry.project_id, entry.character_id] += 1
        else:
            rolls[entry.character_id] += 1
            spent.update(dict.fromkeys(entry.everyone, cost_of(entry)))
        about = [line for line in said["lines"] if not entry.project or f"“{entry.project.title}”" in line]
        for unit, *_ in entry.charges:
            assert any(f" {unit}" in line for line in about), ("fee", unit, about)
    for turn, taken in turns.items():
        assert taken <= said["turns"].get(turn, 0), ("turns", turn, said["lines"])
    for pk, gained in said["gained"].items():
        lost = before[pk] + gained - spent[pk] - after[pk]
        assert said["rolls"][pk].least <= rolls[pk] <= said["rolls"][pk].most, ("rolls", pk, said["lines"])
        assert said["lost"][pk].least <= lost <= said["lost"][pk].most, ("lost", pk, said["lines"])


@pytest.mark.parametrize("seed", range(int(FIRST), int(LAST or FIRST) + 1))
def test_rolls_turns_fees_and_lost_time_stay_within_what_the_preview_says(db, said, seed):
    with seeded_dice(f"foresight {seed}"):
        game = make_world(chance := random.Random(seed))
        if seed % 3 == 2:
            lengthen(game, chance)
        elif seed % 4:
            complicate(game, chance)
        everyone = list(Character.objects.filter(npc=False).order_by("pk").values_list("pk", flat=True))
        for amount in chance.sample([1, 2, 5, 7, 12, 25], 4):
            game.gm.patch("", rolls_open=chance.random() < 0.8)
            to = chance.choice([{}, {}, {}, {"characters": chance.sample(everyone, 3)}])
            assert_the_preview_holds(game, said, amount=amount, open_table=chance.random() < 0.6, **to)


@pytest.mark.parametrize("cap", [None, 3])
@pytest.mark.parametrize("days", [2, 12])
@pytest.mark.parametrize("free_first", [False, True])
def test_a_plan_through_a_text_that_takes_no_time_stays_within_the_preview(week, said, cap, days, free_first):
    week.gm.patch("", downtime_cap=cap, rolls_open=False)
    week.gm.patch(week.ILSE, skills=[{"name": "Lore", "score": 0}])
    first = week.text(points=1, ceiling=1, cost=5, fee="5 gp")
    week.text(die=20, ceiling=6, cost=0), week.text(die=12, cost=2)
    week.keep_at(skill="Lore", wanted=8, auto=True), week.advance(6)
    if free_first:
        week.gm.patch(first, cost=0)
    assert_the_preview_holds(week, said, amount=days, open_table=True)
