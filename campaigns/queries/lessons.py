"""Offers of lessons."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated, TypedDict

from django.http import Http404

from campaigns.models import Character, Lesson
from campaigns.models.work import Target
from campaigns.queries.characters import party, playable, roll_refusal, score_row, work_row
from campaigns.queries.options import Lead, Option, keep_url, roll_option
from campaigns.queries.skills import skill_name
from campaigns.queries.viewer import PageOnly, Viewer, campaign_url, pick
from campaigns.rules import study
from campaigns.rules.lessons import Classroom
from campaigns.rules.plans import expected_lessons
from campaigns.rules.refusals import Refused
from campaigns.rules.time import span
from campaigns.rules.words import count, percent, some_names


class Offer(TypedDict):
    id: int
    die: int
    count: int | None
    cost: int | None
    fee: str
    given: int


class LessonTerms(TypedDict):
    cost: int


class LessonInfo(Offer):
    teacher: int
    student: Annotated[int | None, "Null for an offer to anyone."]
    skill: str
    lessons_left: Annotated[int | None, "Null for an offer without end."]
    in_effect: Annotated[LessonTerms, "With the default filled in."]
    teacher_name: PageOnly[str]
    student_name: PageOnly[str | None]
    may_attend: PageOnly[bool]
    may_withdraw: PageOnly[bool]
    may_change: PageOnly[bool]


class AwaitedLesson(TypedDict):
    """An offer whose students wait for the teacher to have the time."""

    id: int
    skill: str
    students: int
    names: str
    teach_url: str


def current_offers(viewer: Viewer) -> list[Lesson]:
    """The offers that are not withdrawn, except those whose teacher is retired."""
    offers = (lesson for lesson in viewer.rows.all(Lesson) if not lesson.withdrawn)
    return [lesson for lesson in offers if teacher_of(viewer, lesson).state != "retired"]


def find_lesson(viewer: Viewer, lesson_id: int) -> Lesson:
    lesson = viewer.rows.get(Lesson, lesson_id)
    if lesson is None or lesson.withdrawn:
        raise Http404("No such offer of lessons. It may have been withdrawn.")
    return lesson


def teacher_of(viewer: Viewer, lesson: Lesson) -> Character:
    return viewer.rows.one(Character, lesson.teacher_id)


def lesson_cost(viewer: Viewer, lesson: Lesson) -> int:
    """The time that one lesson takes.

    If the cost of study has risen since a player character made the offer, it keeps the lower cost that they agreed to.
    """
    if lesson.cost is not None:
        return lesson.cost
    usual = viewer.campaign.study_cost
    return usual if lesson.offered_at is None or teacher_of(viewer, lesson).npc else min(usual, lesson.offered_at)


def lesson_terms(viewer: Viewer, lesson: Lesson) -> tuple[int, str, int, str, int]:
    return lesson_cost(viewer, lesson), lesson.fee, lesson.teacher_id, skill_name(viewer, lesson.skill_id), lesson.die


def classroom(viewer: Viewer, lesson: Lesson, student: Character) -> Classroom:
    line = score_row(viewer, student, lesson.skill_id)
    return Classroom(
        die=lesson.die,
        beginner=study.is_beginners_die(lesson.die, viewer.campaign.beginner_die),
        teacher=score_row(viewer, teacher_of(viewer, lesson), lesson.skill_id).score,
        student=line.score,
        momentum=line.momentum,
    )


def offer_refusal(viewer: Viewer, lesson: Lesson, student: Character) -> Refused | None:
    """Why this offer is of no use to this student, whatever their downtime."""
    if lesson.left == 0:
        return Refused("no_lessons_left", "All of these lessons have been given.", "Ask the teacher to offer more.")
    return classroom(viewer, lesson, student).refusal()


def cap_stops_teacher(viewer: Viewer, lesson: Lesson) -> str:
    """In words, if the clock would never give the teacher enough time for a lesson."""
    teacher, cap, cost = teacher_of(viewer, lesson), viewer.campaign.downtime_cap, lesson_cost(viewer, lesson)
    if cap is None or teacher.npc or lesson.left == 0 or cost <= max(cap, teacher.downtime):
        return ""
    if work_row(viewer, teacher).lesson_id == lesson.pk:
        return ""
    under = f"Under the cap of {span(cap, viewer.campaign.time_unit)}"
    return f"{under}, {teacher.name} can save up for a lesson only by keeping at teaching."


def lesson_refusal(viewer: Viewer, lesson: Lesson, student: Character, *, student_pays: bool = True) -> Refused | None:
    cost = lesson_cost(viewer, lesson)
    own = offer_refusal(viewer, lesson, student)
    costs = [(teacher_of(viewer, lesson), cost), (student, cost * student_pays)]
    refusal = roll_refusal(viewer, costs, own, Target(lesson_id=lesson.pk))
    if refusal and refusal.code == "no_downtime":
        saving = not student_pays and work_row(viewer, teacher_of(viewer, lesson)).covers(Target(lesson_id=lesson.pk))
        if why := "They are saving up for it." if saving else cap_stops_teacher(viewer, lesson):
            return Refused(refusal.code, f"{refusal.cause} {why}")
    return refusal


def is_of_no_use(viewer: Viewer, lesson: Lesson) -> bool:
    """Whether the viewer can see that no player character could learn from an offer."""
    teacher = teacher_of(viewer, lesson)
    if not viewer.sees_sheet(teacher):
        return False
    if score_row(viewer, teacher, lesson.skill_id).score <= 0:
        return True
    students = [each for each in viewer.shared(party) if is_offered_to(lesson, each)]
    return bool(students) and all(classroom(viewer, lesson, each).refusal() for each in students)


def teach_url(viewer: Viewer, lesson: Lesson) -> str:
    """The link to Keep at teaching, if there is a cap to save beyond and the teacher is not yet doing so."""
    teacher, capped = teacher_of(viewer, lesson), viewer.campaign.downtime_cap is not None
    may_save = capped and viewer.may_act_for(teacher) and not teacher.npc and lesson_cost(viewer, lesson)
    saves = work_row(viewer, teacher).lesson_id == lesson.pk
    return keep_url(viewer, teacher, Target(lesson_id=lesson.pk)) if may_save and not saves else ""


def students_keeping_at(viewer: Viewer, teacher: Character) -> dict[Lesson, list[Character]]:
    """For each of a teacher's offers, the students whose standing work it is."""
    return {
        lesson: [
            each
            for each in viewer.shared(party)
            if work_row(viewer, each).lesson_id == lesson.pk and is_offered_to(lesson, each)
        ]
        for lesson in viewer.rows.all(Lesson)
        if lesson.teacher_id == teacher.pk and not lesson.withdrawn
    }


def awaited_lessons(viewer: Viewer, teacher: Character) -> list[AwaitedLesson]:
    def waits(lesson: Lesson, student: Character) -> bool:
        refusal = lesson_refusal(viewer, lesson, student, student_pays=False)
        return refusal is not None and refusal.code == "no_downtime"

    return [
        AwaitedLesson(
            id=lesson.pk,
            skill=skill_name(viewer, lesson.skill_id),
            students=len(names),
            names=some_names(names),
            teach_url=teach_url(viewer, lesson),
        )
        for lesson, students in students_keeping_at(viewer, teacher).items()
        if (names := [each.name for each in students if waits(lesson, each)])
    ]


def may_withdraw(viewer: Viewer, lesson: Lesson) -> bool:
    sides = viewer.rows.some(Character, filter(None, (lesson.teacher_id, lesson.student_id)))
    return any(viewer.may_act_for(character) for character in sides)


def may_change(viewer: Viewer, lesson: Lesson) -> bool:
    """Whether the viewer may edit an offer.

    Once a GM has set its cost, only a GM may, as the cost was for these terms.
    """
    return viewer.is_gm or (viewer.owns(teacher_of(viewer, lesson)) and lesson.cost is None)


def lesson_info(viewer: Viewer, lesson: Lesson) -> LessonInfo:
    student = viewer.rows.one(Character, lesson.student_id) if lesson.student_id else None
    return {
        **pick(lesson, Offer),
        "skill": skill_name(viewer, lesson.skill_id),
        "teacher": lesson.teacher_id,
        "teacher_name": teacher_of(viewer, lesson).name,
        "student": lesson.student_id,
        "student_name": student.name if student else None,
        "lessons_left": lesson.left,
        "in_effect": {"cost": lesson_cost(viewer, lesson)},
        "may_attend": any(is_offered_to(lesson, character) for character in viewer.cached(playable)),
        "may_withdraw": may_withdraw(viewer, lesson),
        "may_change": may_change(viewer, lesson),
    }


def lesson_infos(viewer: Viewer) -> list[LessonInfo]:
    return [lesson_info(viewer, lesson) for lesson in current_offers(viewer)]


def is_offered_to(lesson: Lesson, character: Character) -> bool:
    return lesson.student_id in (None, character.pk) and lesson.teacher_id != character.pk


def lessons_to_a_point(viewer: Viewer, lesson: Lesson, student: Character) -> float | None:
    """The expected number of lessons to the next point.

    None if there can be no point, or if it would reveal an NPC's score.
    """
    seen = viewer.sees_sheet(student) and viewer.sees_sheet(teacher_of(viewer, lesson))
    return expected_lessons(classroom(viewer, lesson, student)) if seen and lesson.left != 0 else None


def lesson_option(viewer: Viewer, lesson: Lesson, student: Character) -> Option:
    teacher, room = teacher_of(viewer, lesson), classroom(viewer, lesson, student)
    option = roll_option(
        viewer,
        student,
        "lesson",
        key=f"lesson-{lesson.pk}",
        title=f"Lessons from {teacher.name}",
        page=campaign_url(viewer, "library"),
        cost=lesson_cost(viewer, lesson),
        fee=lesson.fee,
        refusal=lesson_refusal(viewer, lesson, student),
        action={"label": "Attend", "url": campaign_url(viewer, "attend", lesson.pk)},
        agreed=lesson_terms(viewer, lesson),
        target=Target(lesson_id=lesson.pk),
        several=False,
    )
    skill = skill_name(viewer, lesson.skill_id)
    option.update({"lesson": lesson.pk, "skill": skill, "status": skill, "die": lesson.die})
    if lesson.left is not None:
        option["terms"].append(f"{count(lesson.left, 'lesson')} left")
    if viewer.sees_sheet(student):
        option["status"] += f" {room.student}"
        option["terms"] += [f"momentum {room.momentum}"] if room.momentum else []
        # The chances would give away an NPC teacher's score.
        if viewer.sees_sheet(teacher) and not offer_refusal(viewer, lesson, student):
            point, momentum = option["chance"], option["momentum_chance"] = room.chances()
            option["odds"] = [(percent(point), "chance to learn"), (percent(momentum), "chance of momentum")]
            if lessons := expected_lessons(room):
                option["odds"].append((f"{round(lessons, 1):g}", "lessons to a point, on average"))
    return option


def lesson_leads(viewer: Viewer, student: Character) -> Iterator[Lead]:
    at_work = work_row(viewer, student).lesson_id
    for lesson in viewer.shared(current_offers):
        if is_offered_to(lesson, student) and not offer_refusal(viewer, lesson, student):
            title = f"Lessons from {teacher_of(viewer, lesson).name} in {skill_name(viewer, lesson.skill_id)}"
            rank = (lesson_cost(viewer, lesson) > student.downtime, lesson.student_id is None)
            yield Lead(title, rank, lesson.pk == at_work, partial(lesson_option, viewer, lesson, student))
