"""What teachers, students and readers are told about the work that they keep at."""

import pytest

from tests.cast import id_of
from tests.forms import form_at
from tests.work_pages import follow, read

WAITING = "Ilse is waiting for Odo to have time to teach Lore."


@pytest.fixture
def offer(week):
    week.gm.patch("", downtime_cap=10)
    return week.offer(cost=12)


def test_a_teacher_is_told_while_a_student_waits_for_their_time(week, offer):
    week.keep_at(week.slog(), odo=True)
    assert "waiting for Odo" not in read(week.bert)
    week.keep_at(offer)
    assert f"{WAITING} Keep at teaching" in read(week.bert)
    follow(week.bert, "", "Keep at teaching").save()
    assert WAITING in read(week.bert)
    assert "Keep at teaching" not in read(week.bert)
    week.advance(12)
    assert "waiting for Odo" not in read(week.bert)


@pytest.mark.parametrize("score", [0, 2])
def test_nobody_is_urged_to_teach_what_nobody_can_learn(week, offer, score):
    week.gm.patch(week.ODO, skills=[{"name": "Lore", "score": score}])
    assert "cannot raise this student's score" in read(week.anna, "library/")
    for person in (week.bert, week.gm):
        library = read(person, "library/")
        assert "no player character can learn" in library
        assert "at teaching" not in library


def test_retiring_a_teacher_says_whose_time_is_lost_and_who_is_left_without_lessons(week, offer):
    week.keep_at(offer), week.keep_at(offer, odo=True), week.advance(11)
    said = form_at(week.bert, f"{week.ODO}state/").fail(409).complaints
    assert "set aside for Odo's present work" in said
    assert "Ilse keeps at Odo's lessons, and will be left without them." in said


def test_the_planner_starts_from_the_plan_that_is_followed(week):
    week.text(die=10), week.text(die=10, skills=["Art"])
    week.keep_at(skill="Lore", wanted=6)
    for query in ("", "?skill=Lore&wanted="):
        page = read(week.anna, f"{week.ILSE}plan/{query}")
        assert "Ilse follows the reading plan “Lore to 6”. Lore 2 to 6" in page
        assert "Follow this plan" not in page
    other = read(week.anna, f"{week.ILSE}plan/?skill=Lore&wanted=7")
    assert ("Follow this plan" in other, "Ilse follows" in other) == (True, False)


def test_the_log_names_the_teacher_of_the_lessons_that_were_taken_up(week, offer):
    sage = week.gm.post("characters/", name="Sage", npc=True, skills=[{"name": "Lore", "score": 9}])["id"]
    week.keep_at(offer), week.keep_at(week.offer(teacher=sage))
    assert [each["summary"].rstrip(".") for each in week.anna.list("log/", kind="work")] == [
        "Ilse keeps at lessons in Lore from Sage",
        "Ilse keeps at lessons in Lore from Odo",
    ]


def test_momentum_is_worded_as_a_chance_and_teaching_as_teaching(week, offer):
    week.keep_at(lesson=id_of(offer)), week.keep_at(offer, odo=True)
    assert "chance of momentum" in read(week.anna)
    assert "keeping at Teaching" not in read(week.anna, "characters/")


def test_an_offer_that_is_used_up_gives_no_advice_on_saving_up(week):
    week.gm.patch("", downtime_cap=10)
    offer, advice = week.offer(cost=12, count=1), "can save up for a lesson only"
    assert advice in read(week.bert, week.ODO)
    week.gm.post("downtime/", characters=[week.ilse, week.odo], amount=12)
    week.anna.post(f"{offer}attend/", character=week.ilse)
    assert advice not in read(week.bert, week.ODO)


def test_a_students_card_promises_no_day_for_the_roll(week):
    week.gm.patch("", calendar={"date": "1925-01-15"})
    week.gm.post("downtime/", characters=[week.odo], amount=7)
    week.keep_at(week.offer(), auto=True)
    assert "0 of 7 days for the next roll Has the time on 22 January 1925" in read(week.anna)
