"""Offers of lessons."""

from django.http import Http404

from campaigns.models import Character, Lesson
from campaigns.queries.characters import playable, roll_refusal, score_row, terms_in_words
from campaigns.queries.viewer import View, Viewer, pick, refusal_view
from campaigns.rules import study
from campaigns.rules.lessons import Classroom
from campaigns.rules.plans import expected_lessons
from campaigns.rules.refusals import Refused


def current_offers(viewer: Viewer) -> list[Lesson]:
    return [lesson for lesson in viewer.rows.all(Lesson) if not lesson.withdrawn]


def find_lesson(viewer: Viewer, lesson_id: int) -> Lesson:
    lesson = viewer.rows.get(Lesson, lesson_id)
    if lesson is None or lesson.withdrawn:
        raise Http404("No such offer of lessons. It may have been withdrawn.")
    return lesson


def teacher_of(viewer: Viewer, lesson: Lesson) -> Character:
    return viewer.rows.one(Character, lesson.teacher_id)


def lesson_cost(viewer: Viewer, lesson: Lesson) -> int:
    return viewer.campaign.study_cost if lesson.cost is None else lesson.cost


def classroom(viewer: Viewer, lesson: Lesson, student: Character) -> Classroom:
    line = score_row(viewer, student, lesson.skill)
    return Classroom(
        die=lesson.die,
        beginner=study.is_beginners_die(lesson.die, viewer.campaign.beginner_die),
        teacher=score_row(viewer, teacher_of(viewer, lesson), lesson.skill).score,
        student=line.score,
        momentum=line.momentum,
    )


def _own_refusal(lesson: Lesson, room: Classroom) -> Refused | None:
    if lesson.left == 0:
        return Refused("no_lessons_left", "All of these lessons have been given. Ask the teacher to offer more.")
    return room.refusal()


def lesson_refusal(viewer: Viewer, lesson: Lesson, student: Character) -> Refused | None:
    cost = lesson_cost(viewer, lesson)
    own = _own_refusal(lesson, classroom(viewer, lesson, student))
    return roll_refusal(viewer, [(teacher_of(viewer, lesson), cost), (student, cost)], own)


def may_withdraw(viewer: Viewer, lesson: Lesson) -> bool:
    sides = viewer.rows.some(Character, filter(None, (lesson.teacher_id, lesson.student_id)))
    return any(viewer.may_act_for(character) for character in sides)


def may_change(viewer: Viewer, lesson: Lesson) -> bool:
    """A cost that a GM set was set for these terms, so the teacher cannot stretch it over others."""
    return viewer.is_gm or (viewer.owns(teacher_of(viewer, lesson)) and lesson.cost is None)


def lesson_view(viewer: Viewer, lesson: Lesson) -> View:
    student = viewer.rows.one(Character, lesson.student_id) if lesson.student_id else None
    return {
        **pick(lesson, ("id", "skill", "die", "count", "given", "cost", "fee")),
        "teacher": lesson.teacher_id,
        "teacher_name": teacher_of(viewer, lesson).name,
        "student": lesson.student_id,
        "student_name": student and student.name,
        "lessons_left": lesson.left,
        "in_effect": {"cost": lesson_cost(viewer, lesson)},
        "may_attend": any(is_offered_to(lesson, character) for character in viewer.cached(playable)),
        "may_withdraw": may_withdraw(viewer, lesson),
        "may_change": may_change(viewer, lesson),
    }


def lesson_views(viewer: Viewer) -> list[View]:
    viewer.rows.all(Character)
    return [lesson_view(viewer, lesson) for lesson in current_offers(viewer)]


def is_offered_to(lesson: Lesson, character: Character) -> bool:
    return lesson.student_id in (None, character.pk) and lesson.teacher_id != character.pk


def lesson_option(viewer: Viewer, lesson: Lesson, student: Character) -> View:
    """A lesson, as the student's player sees it before rolling."""
    teacher, room = teacher_of(viewer, lesson), classroom(viewer, lesson, student)
    refusal = lesson_refusal(viewer, lesson, student)
    cost = 0 if student.npc else lesson_cost(viewer, lesson)
    left = None if lesson.left is None else f"{lesson.left} lesson{'' if lesson.left == 1 else 's'} left"
    momentum = f"momentum {room.momentum}" if room.momentum and viewer.sees_sheet(student) else None
    option = {
        "kind": "lesson",
        "key": f"lesson-{lesson.pk}-{student.pk}",
        "lesson": lesson.pk,
        "title": f"Lessons from {teacher.name}",
        "character": student.pk,
        "character_name": student.name,
        "skill": lesson.skill,
        "die": lesson.die,
        "cost": cost,
        "terms": terms_in_words(viewer, cost, lesson.fee, left, momentum),
        "fee": lesson.fee,
        "lessons_left": lesson.left,
        "useful": _own_refusal(lesson, room) is None,
        "refusal": refusal_view(refusal),
    }
    if viewer.sees_sheet(student):
        option |= {"score": room.student, "momentum": room.momentum}
        # The chances would give away an NPC teacher's score.
        if viewer.sees_sheet(teacher) and option["useful"]:
            option["chance"], option["momentum_chance"] = room.chances()
            option["expected_lessons"] = expected_lessons(room)
    return option


def lesson_options(viewer: Viewer, student: Character) -> list[View]:
    offers = [lesson for lesson in current_offers(viewer) if is_offered_to(lesson, student)]
    return [option for lesson in offers if (option := lesson_option(viewer, lesson, student))["useful"]]
