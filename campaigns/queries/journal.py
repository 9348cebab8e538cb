"""What a character has learned, and from whom. The database does the summing, so a long log costs little."""

from typing import TypedDict

from django.db.models import Count, Sum

from campaigns.models import Character, Score, Text
from campaigns.queries import log
from campaigns.queries.skills import skill_name
from campaigns.queries.viewer import Viewer


class ScoreStep(TypedDict):
    today: int
    score: int


class SkillHistory(TypedDict):
    skill: str
    start: int
    score: int
    steps: list[ScoreStep]


class TextRead(TypedDict):
    text: int
    title: str
    skill: str
    periods: int
    points: int


class TeacherHad(TypedDict):
    teacher: int
    name: str
    skill: str
    lessons: int
    points: int


class StudentTaught(TypedDict):
    student: int
    name: str
    skill: str
    lessons: int
    points: int


def skill_history(viewer: Viewer, character: Character) -> list[SkillHistory]:
    """For each skill that has moved: the score that it started at, and each step since, by the campaign's clock."""
    # Not `visible`: players see every change of a score, even one that came from a hidden text.
    kinds = ("study", "lesson", "edit", "reward_skill")
    moves = log.not_voided(viewer).filter(character=character, kind__in=kinds).exclude(gain=0)
    rows = {row.skill_id: row for row in viewer.rows.under(character, Score) if row.on_sheet}
    history: dict[int, SkillHistory] = {}
    undone = log.undone_advances(viewer).values_list("pk", "voided_by", "data__amount")
    for pk, skill_id, today, gain in sorted(moves.values_list("pk", "skill", "today", "gain"), reverse=True):
        # An entry's `today` includes any advances that came before it and have since been undone. Take those off.
        clock = today - sum(amount for advance, void, amount in undone if advance < pk < (void or 0))
        if row := rows.get(skill_id):
            fresh = SkillHistory(skill=skill_name(viewer, skill_id), start=row.score, score=row.score, steps=[])
            skill = history.setdefault(skill_id, fresh)
            skill["steps"].insert(0, {"today": clock, "score": skill["start"]})
            skill["start"] -= gain
    return sorted(history.values(), key=lambda each: each["skill"].casefold())


def texts_read(viewer: Viewer, character: Character) -> list[TextRead]:
    periods = log.visible(viewer).filter(character=character, kind="study", voided_by=None)
    totals = periods.values_list("text_id", "skill").annotate(Count("pk"), Sum("gain")).order_by("text_id", "skill")
    return [
        TextRead(
            text=pk, title=viewer.rows.one(Text, pk).title, skill=skill_name(viewer, skill), periods=n, points=gain
        )
        for pk, skill, n, gain in totals
    ]


def teachers(viewer: Viewer, character: Character) -> list[TeacherHad]:
    lessons = log.visible(viewer).filter(character=character, kind="lesson", voided_by=None, parts__role="teacher")
    totals = lessons.values_list("parts__character", "skill").annotate(Count("pk"), Sum("gain")).order_by("skill")
    return [
        {"teacher": pk, "name": name, "skill": skill_name(viewer, skill), "lessons": times, "points": gain}
        for pk, skill, times, gain in totals
        for name in [viewer.rows.one(Character, pk).name]
    ]


def students(viewer: Viewer, teacher: Character) -> list[StudentTaught]:
    lessons = log.visible(viewer).filter(kind="lesson", voided_by=None, parts__character=teacher, parts__role="teacher")
    totals = lessons.values_list("character", "skill").annotate(Count("pk"), Sum("gain")).order_by("character", "skill")
    return [
        {"student": pk, "name": name, "skill": skill_name(viewer, skill), "lessons": times, "points": gain}
        for pk, skill, times, gain in totals
        for name in [viewer.rows.one(Character, pk).name]
    ]
