"""Offering, attending and withdrawing lessons."""

from collections.abc import Sequence

from django.core.exceptions import PermissionDenied, ValidationError

from campaigns.actions.input import Values, assign, require_room, skill_for
from campaigns.actions.paying import pay_fee, spend_time
from campaigns.actions.study import learn
from campaigns.actions.work import stop_auto
from campaigns.actions.writer import Writer
from campaigns.entries.learning import Taught
from campaigns.models import Character, Entry, Lesson
from campaigns.models.work import Target
from campaigns.queries import lessons
from campaigns.queries.characters import named_characters, names_of, own_character, score_row, work_row
from campaigns.queries.viewer import Viewer
from campaigns.rules import rolling
from campaigns.rules.time import span
from campaigns.rules.words import some_names

MOST_OFFERS = 500
SETTINGS = ("teacher_id", "student_id", "skill_id", "die", "count", "cost", "offered_at", "fee")


def _save(writer: Writer, lesson: Lesson, values: Values) -> Lesson:
    viewer, values = writer.viewer, {**values, "offered_at": None}
    # Saving an offer is the teacher's consent to it, so only someone who may act for the teacher can save one.
    teacher = own_character(viewer, values.pop("teacher", lesson.teacher_id), "teacher")
    values["teacher_id"] = teacher.pk
    if values.get("cost", lesson.cost) != lesson.cost and not viewer.is_gm:
        raise PermissionDenied("Only a GM can set what a lesson costs.")
    student_id = values["student_id"] = values.pop("student", lesson.student_id)
    if student_id is not None:
        named_characters(viewer, [student_id], "student")
    if student_id == teacher.pk:
        raise ValidationError({"student": "Nobody teaches themselves."})
    if "skill" in values:
        values["skill_id"] = skill_for(writer, values.pop("skill")).pk
    changed = assign(lesson, values, SETTINGS)
    if refusal := viewer.worded(rolling.not_active(teacher)):
        raise refusal
    if lesson.pk and {"teacher_id", "skill_id", "die"} & set(changed):
        students = [each for each in writer.rows.all(Character) if work_row(viewer, each).lesson_id == lesson.pk]
        stop_auto(writer, students, "The offer has changed, so it needs a new yes.")
    writer.save(lesson, changed)
    return lesson


def offer_lessons(writer: Writer, *, values: Values) -> Lesson:
    """Offer lessons. `values` holds `teacher`, `skill` and `die`, and maybe `student`, `count`, `cost` and `fee`."""
    open_offers = sum(lesson.left != 0 for lesson in lessons.current_offers(writer.viewer))
    require_room("teacher", open_offers, MOST_OFFERS, "open offers of lessons")
    return _save(writer, Lesson(campaign=writer.campaign), values)


def update_offer(writer: Writer, *, lesson_id: int, values: Values) -> Lesson:
    lesson = lessons.find_lesson(writer.viewer, lesson_id)
    if not lessons.may_change(writer.viewer, lesson):
        raise PermissionDenied("Only the teacher can change an offer, and only a GM once a GM has set its cost.")
    offered = lessons.lesson_cost(writer.viewer, lesson)
    teacher = lessons.teacher_of(writer.viewer, _save(writer, lesson, values))
    if lessons.lesson_cost(writer.viewer, lesson) > offered and not (teacher.npc or writer.viewer.owns(teacher)):
        time = span(offered, writer.campaign.time_unit)
        writer.warnings.append(f"{teacher.name} offered to teach for {time} a lesson, and will pay more unasked.")
    return lesson


def keep_offers_at(writer: Writer, old_cost: int) -> None:
    """Record the old cost of study on each open offer, so that raising it does not make a teacher pay more unasked."""
    viewer, offers = writer.viewer, [lesson for lesson in writer.rows.all(Lesson) if not lesson.withdrawn]
    for lesson in offers:
        if lesson.offered_at is None:
            writer.save(lesson, assign(lesson, {"offered_at": old_cost}, SETTINGS))
    usual = [each for each in offers if each.cost is None and each.left != 0]
    cheaper = [each.teacher_id for each in usual if lessons.lesson_cost(viewer, each) < writer.campaign.study_cost]
    if teachers := some_names(names_of(viewer, dict.fromkeys(cheaper))):
        writer.warnings.append(
            f"Lessons already offered by {teachers} keep their lower cost until the offer is edited."
        )


def offer_to_withdraw(viewer: Viewer, lesson_id: int) -> Lesson:
    lesson = lessons.find_lesson(viewer, lesson_id)
    if not lessons.may_withdraw(viewer, lesson):
        raise PermissionDenied("Only the teacher or the student can withdraw an offer.")
    return lesson


def withdraw_offer(writer: Writer, *, lesson_id: int) -> None:
    lesson = offer_to_withdraw(writer.viewer, lesson_id)
    lesson.withdrawn = True
    writer.save(lesson, ["withdrawn"])


def attend(
    writer: Writer, *, lesson_id: int, character_id: int | None = None, faces: Sequence[int] | None = None
) -> Entry:
    viewer = writer.viewer
    lesson = lessons.find_lesson(viewer, lesson_id)
    student_id = lesson.student_id if character_id is None else character_id
    if student_id is None:
        raise ValidationError({"character": "These lessons are for anyone, so say who attends."})
    teacher, student = lessons.teacher_of(viewer, lesson), own_character(viewer, student_id)
    writer.allow_faces(faces)
    if not lessons.is_offered_to(lesson, student):
        reason = "Nobody teaches themselves." if student == teacher else "These lessons are for someone else."
        raise ValidationError({"character": reason})
    if refusal := lessons.lesson_refusal(viewer, lesson, student):
        raise refusal

    room = lessons.classroom(viewer, lesson, student)
    with writer.rolling(faces) as dice:
        result = room.lesson(dice)
    for character in (teacher, student):
        spend_time(writer, character, lessons.lesson_cost(viewer, lesson), Target(lesson_id=lesson.pk))
    pay_fee(writer, student, lesson.fee, earner=teacher)
    writer.add(lesson, "given", 1)
    writer.concerns_everyone |= lesson.left == 0
    line = score_row(viewer, student, lesson.skill_id)
    if result.learned:
        learn(writer, line)
    writer.set(line, "momentum", result.momentum)
    passed = (result.teacher_passed, result.student_passed)
    data = Taught(room.student, room.student_target, lesson.fee, room.teacher, room.momentum, passed)
    cast = {"teacher": [teacher], "student": [student]}
    return writer.log(data, character=student, cast=cast, skill_id=lesson.skill_id, dice=dice)
