import random
from functools import cache

import pytest

from campaigns.rules.dice import Dice
from campaigns.rules.lessons import Classroom
from campaigns.rules.plans import Shelved, expected_lessons, gaps, reading_plan
from campaigns.rules.study import Book

PRIMER, TREATISE = Book(4, beginner=True, cost=30), Book(12, cost=30)


def test_a_plan_uses_the_quickest_text_at_each_score():
    plan = reading_plan([Shelved(TREATISE), Shelved(PRIMER)], score=0, wanted=6)
    assert [stage.text for stage in plan.stages] == [1, 1, 1, 1, 0, 0]
    assert plan.time == pytest.approx(30 * (4 + 4 + 2 + 4 / 3 + 3 + 12 / 5))
    assert plan.stuck_at is None


def test_a_plan_goes_as_far_as_the_shelf_does():
    plan = reading_plan([Shelved(PRIMER)], score=2, wanted=9)
    assert (len(plan.stages), plan.stuck_at) == (2, 4)


def test_a_point_is_saved_for_the_score_that_nothing_else_serves():
    plan = reading_plan([Shelved(PRIMER), Shelved(Book(None, 2, cost=30), points_had=1)], score=0, wanted=5)
    assert [stage.text for stage in plan.stages] == [0, 0, 0, 0, 1]


def best_by_trying_everything(shelf, score, wanted):
    @cache
    def best(at, had):
        options = [(-at, 0.0)]
        for index, (book, _) in enumerate(shelf):
            if at < wanted and book.refusal(at, had[index]) is None:
                spent = tuple(count + (place == index and book.points is not None) for place, count in enumerate(had))
                reach, time = best(at + 1, spent)
                options.append((reach, time + book.cost / book.chance(at)))
        return min(options)

    reach, time = best(score, tuple(had for _, had in shelf))
    return -reach, time


def test_no_order_of_reading_beats_the_plan():
    rng = random.Random(1)
    for _ in range(600):
        shelf = []
        for _ in range(rng.randint(0, 6)):
            die = rng.choice([None, None, None, 4, 6, 12, 20])
            ceiling, cost = rng.choice([None, rng.randint(1, 10)]), rng.choice([0, 10, 30, 45, 100])
            book = Book(die, None if die else rng.randint(1, 3), ceiling, rng.random() < 0.4, cost)
            shelf.append(Shelved(book, rng.randint(0, 1)))
        score, wanted = rng.randint(-2, 3), rng.randint(4, 12)
        plan = reading_plan(shelf, score=score, wanted=wanted)
        reach, time = best_by_trying_everything(shelf, score, wanted)
        assert (wanted if plan.stuck_at is None else plan.stuck_at) == reach
        assert plan.time == pytest.approx(time)
        had = [had for _, had in shelf]
        for stage in plan.stages:
            assert shelf[stage.text].book.refusal(stage.score, had[stage.text]) is None
            had[stage.text] += 1


def test_a_sure_teacher_gives_the_odds_of_a_tally():
    assert expected_lessons(Classroom(4, beginner=False, teacher=4, student=0)) == pytest.approx(3.21875)


@pytest.mark.parametrize(
    "room", [Classroom(12, False, 7, 2), Classroom(4, True, 3, 0, 1), Classroom(6, False, 2, 1, 9)]
)
def test_expected_lessons_agree_with_seeded_play(room):
    rng, games, lessons = random.Random(2), 3000, 0
    for _ in range(games):
        momentum, learned = room.momentum, False
        while not learned:
            now = Classroom(room.die, room.beginner, room.teacher, room.student, momentum)
            result = now.lesson(Dice(source=rng))
            learned, momentum, lessons = result.learned, result.momentum, lessons + 1
    assert lessons / games == pytest.approx(expected_lessons(room), rel=0.04)


@pytest.mark.parametrize("room", [Classroom(6, False, 3, 3), Classroom(6, False, 0, -2)])
def test_lessons_that_can_give_no_point_have_no_figure(room):
    assert expected_lessons(room) is None


@pytest.mark.parametrize(
    ("books", "found"),
    [
        ([PRIMER], [(4, False)]),
        ([PRIMER, TREATISE], [(12, False)]),
        ([TREATISE, Book(None, 1, ceiling=5)], [(0, True), (12, False)]),
        ([Book(6, ceiling=200, beginner=True)], []),
        ([], [(0, False)]),
    ],
)
def test_a_gap_is_a_score_that_no_text_can_raise(books, found):
    assert gaps(books) == found


def test_only_gaps_at_which_nobody_stands_are_folded_away(week):
    week.text(die=6)
    page = week.gm.browser().get(week.gm.page("library/")).text
    shown, _, folded = page.partition("Gaps that hold nobody up yet (1)")
    assert ("Nothing takes Lore from 6 to 7." in shown, "Nothing takes Lore from 0 to 1." in folded) == (True, True)
