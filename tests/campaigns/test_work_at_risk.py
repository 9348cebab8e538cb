"""Standing work whose book, score or teacher is changed or claimed by someone else."""

import pytest

from tests.forms import form_at
from tests.markup import words
from tests.sheets.conftest import Importer

LOSS = "This ends what Ilse keeps at, and the 4 days set aside for it will be lost."


@pytest.fixture
def book(week):
    """A 30-day book, under a cap of 10."""
    week.gm.patch("", downtime_cap=10)
    return week.text(title="Annals", die=8, cost=30)


@pytest.mark.parametrize("change", ["holders", "hidden", "ceiling"])
def test_a_plan_with_no_book_left_keeps_its_time_set_aside_until_there_is_one(week, book, change):
    mishap, mend = {"holders": ([week.odo], []), "hidden": (True, False), "ceiling": (2, None)}[change]
    week.keep_at(skill="Lore", wanted=4, auto=True), week.advance(14)
    week.gm.patch(book, **{change: mishap}), week.advance(1)
    assert (week.time(), week.work()["waiting"]["detail"]) == ((10, 4), "No text at hand takes the score on from 2.")
    assert "0 of 0" not in words(week.gm.browser().get(week.gm.page()).text)
    week.gm.patch(book, **{change: mend}), week.advance(16)
    assert len(week.auto_rolls()) == 1


def test_a_plan_with_no_book_left_ends_if_nothing_is_set_aside(week, book):
    week.keep_at(skill="Lore", wanted=4), week.gm.patch(book, hidden=True)
    assert week.work() is None


def test_a_plan_names_the_archived_book_that_it_saves_up_for(week, book):
    week.text(cost=3, archived=True)
    week.keep_at(skill="Lore", wanted=4), week.gm.patch(book, archived=True), week.advance(14)
    assert week.work()["waiting"]["detail"] == "“Annals” has been put away. Bring it back first."
    assert week.time() == (10, 4)


@pytest.mark.parametrize(
    ("what", "file", "warning"),
    [
        ("texts", "Title,Skills,Die\nAnnals,Lore,d2", LOSS),
        ("texts", "Title,Skills,Die,Fee\nAnnals,Lore,d8,5 gp", "turns off the automatic rolls of Ilse"),
        ("characters", "Name,Lore\nIlse,8", LOSS),
    ],
)
def test_an_import_that_would_spoil_someones_work_asks_first(week, book, what, file, warning):
    week.keep_at(book, auto=True), week.advance(14)
    gm, answer = Importer(week.gm), {"a0": "included"}
    asked = gm.confirm(what, gm.preview(what, file), **answer)
    assert warning in words(asked.text)
    assert (week.time(), week.work()["auto"]) == ((10, 4), True)
    assert gm.confirm(what, asked, warned=asked.context["warned"], **answer).status_code == 302
    assert not (week.work() or {}).get("auto")


def test_editing_a_score_up_to_the_ceiling_asks_first_if_time_is_set_aside(week, book):
    week.keep_at(book), week.advance(14)
    asked = form_at(week.anna, f"{week.ILSE}edit/").fail(409, skills_score=["8", "", "", ""])
    assert (LOSS in asked.complaints, week.time()) == (True, (10, 4))


def test_an_advance_promises_no_lesson_whose_teacher_has_rolls_of_their_own(week):
    week.keep_at(week.slog(cost=10), odo=True, auto=True), week.keep_at(week.offer(cost=14), auto=True)
    asked = form_at(week.gm, "advance/").fail(409, amount=14)
    assert "Ilse may roll at “Lessons in Lore from Odo” once." in asked.complaints
    asked.save()
    assert [each["kind"] for each in week.auto_rolls()] == ["attempt"]


def test_an_advance_does_not_promise_the_last_lesson_to_two_students(week):
    offer = week.offer(teacher=week.character(week.gm, "Sage", npc=True, Lore=20), count=1)
    week.keep_at(offer, auto=True), week.keep_at(offer, odo=True, auto=True)
    asked = form_at(week.gm, "advance/").fail(409, amount=7)
    assert "Ilse and Odo may each roll at “Lessons in Lore from Sage” once." in asked.complaints


def test_nobody_is_told_to_give_time_to_a_teacher_who_is_saving_up(week):
    week.keep_at(offer := week.offer()), week.keep_at(offer, odo=True)
    assert week.sheet(week.ilse)["work"]["waiting"]["detail"].endswith("Odo has 0 days. They are saving up for it.")


def test_time_that_an_undo_gives_back_to_dropped_work_is_not_blamed_on_the_cap(week, book):
    week.keep_at(book, auto=True), week.advance(29), week.keep_at(book), week.advance(1)
    week.anna.post(f"{book}study/", character=week.ilse)
    [roll] = week.gm.list("log/", kind="study")
    week.keep_at(week.slog()), week.void(roll)
    summary = week.anna.list("log/", kind="time_lost")[0]["summary"]
    assert summary == "Ilse had time set aside for work that has since stopped. 20 days went unused."
