"""What a character has learned, and from whom. The database does the summing, so a long log costs little."""

from django.db.models import Count, Sum

from campaigns.models import Character, Score, Text
from campaigns.queries import log
from campaigns.queries.characters import sheet_of
from campaigns.queries.viewer import View, Viewer
from campaigns.queries.wording import SKILL_KINDS


def skill_history(viewer: Viewer, character: Character) -> list[View]:
    """For each skill that has moved: the score that it started at, and each step since, by the campaign's clock."""
    if not viewer.sees_sheet(character):
        return []
    # The table sees every change of a score, even one from a text that it does not know of.
    moves = log.not_voided(viewer).filter(character=character, kind__in=SKILL_KINDS).exclude(gain=0)
    by_skill: dict[str, list[tuple[int, int]]] = {}
    for _, skill, today, gain in sorted(moves.values_list("pk", "skill", "today", "gain")):
        by_skill.setdefault(skill, []).append((today, gain))
    history = []
    for row in sorted(viewer.rows.under(character, Score), key=lambda row: row.skill.casefold()):
        if row.skill in by_skill and row.on_sheet:
            start = score = sheet_of(viewer, character).score(row.skill) - sum(gain for _, gain in by_skill[row.skill])
            steps = [{"today": today, "score": (score := score + gain)} for today, gain in by_skill[row.skill]]
            history.append({"skill": row.skill, "start": start, "score": row.score, "steps": steps})
    return history


def texts_read(viewer: Viewer, character: Character) -> list[View]:
    periods = log.visible(viewer).filter(character=character, kind="study", voided_by=None)
    totals = periods.values_list("text_id", "skill").annotate(Count("pk"), Sum("gain")).order_by("text_id", "skill")
    viewer.rows.all(Text)
    return [
        {"text": pk, "title": viewer.rows.one(Text, pk).title, "skill": skill, "periods": count, "points": points}
        for pk, skill, count, points in totals
    ]


def teachers(viewer: Viewer, character: Character) -> list[View]:
    lessons = log.visible(viewer).filter(character=character, kind="lesson", voided_by=None)
    totals = lessons.values_list("cast", "skill").annotate(Count("pk"), Sum("gain")).order_by("skill")
    viewer.rows.all(Character)
    return [
        {"teacher": pk, "name": viewer.rows.one(Character, pk).name, "skill": skill, "lessons": count, "points": points}
        for (pk, _), skill, count, points in totals
    ]
