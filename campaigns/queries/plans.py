"""Reading plans, and the gaps in the library."""

from collections import defaultdict
from itertools import islice

from django.core.exceptions import PermissionDenied

from campaigns.models import Character, Text
from campaigns.queries.characters import mine, party, sheet_of
from campaigns.queries.lessons import find_lesson, is_offered_to, lesson_option
from campaigns.queries.texts import book_of, known_texts, reading_row, text_refusal
from campaigns.queries.viewer import View, Viewer
from campaigns.rules import plans
from campaigns.rules.sheets import HIGHEST_SCORE, skill_key, tidy_name

# How far a plan looks when no score is asked for.
USUAL_RISE = 3


def _usable_texts(viewer: Viewer, character: Character) -> dict[str, list[Text]]:
    """By skill, the texts that the viewer knows of and the character may open."""
    by_skill = defaultdict(list)
    for text in known_texts(viewer):
        if not text.archived and (not text.holders or character.pk in text.holders):
            for skill in text.skills:
                by_skill[skill].append(text)
    return by_skill


def plannable_skills(viewer: Viewer, character: Character) -> list[str]:
    """The skills that the character has texts for: first those in which one is of use today."""
    if not viewer.sees_sheet(character):
        return []
    by_skill = viewer.cached(_usable_texts, character)

    def stuck(skill: str) -> bool:
        return all(text_refusal(viewer, character, text, skill) for text in by_skill[skill])

    return sorted(by_skill, key=lambda skill: (stuck(skill), skill.casefold()))


def reading_plan_view(viewer: Viewer, character: Character, skill: str, wanted: int | None = None) -> View:
    if not viewer.sees_sheet(character):
        raise PermissionDenied("Only a GM can see an NPC's numbers.")
    by_skill, sheet = viewer.cached(_usable_texts, character), sheet_of(viewer, character)
    spellings = (name for name in (*by_skill, *sheet.scores) if skill_key(name) == skill_key(skill))
    skill = next(spellings, tidy_name(skill))
    if wanted is None:
        wanted = min(sheet.score(skill) + USUAL_RISE, HIGHEST_SCORE)
    texts = by_skill.get(skill, [])
    shelf = [
        plans.Shelved(book_of(viewer, text), reading_row(viewer, character, text, skill).points if text.points else 0)
        for text in texts
    ]
    plan = plans.reading_plan(shelf, score=sheet.score(skill), wanted=wanted)
    return {
        "character": character.pk,
        "skill": skill,
        "score": sheet.score(skill),
        "wanted": wanted,
        "stuck_at": plan.stuck_at,
        "time": plan.time,
        "periods": plan.periods,
        "stages": [
            {
                "score": stage.score,
                "text": texts[stage.text].pk,
                "title": texts[stage.text].title,
                "chance": stage.chance,
                "time": stage.time,
            }
            for stage in plan.stages
        ],
    }


def lesson_outlooks(viewer: Viewer, lesson_id: int, most: int | None = None) -> list[View]:
    """The expected lessons to the next point: for the named student, the viewer's characters or a GM's party."""
    lesson = find_lesson(viewer, lesson_id)
    students = party(viewer) if viewer.is_gm else mine(viewer)
    if lesson.student_id:
        students = [viewer.rows.one(Character, lesson.student_id)]
    options = (lesson_option(viewer, lesson, student) for student in students if is_offered_to(lesson, student))
    return [
        {"character": option["character"], "name": option["character_name"], "lessons": option["expected_lessons"]}
        for option in islice((option for option in options if option.get("expected_lessons")), most)
    ]


def gap_views(viewer: Viewer) -> list[View]:
    """Where each of the library's skills runs out, with the player characters who stand there. These come first."""
    viewer.require_gm()
    books = defaultdict(list)
    for text in known_texts(viewer):
        for skill in [] if text.archived else text.skills:
            books[skill].append(book_of(viewer, text))
    views: list[View] = [
        {
            "skill": skill,
            "score": gap.score,
            "points": gap.points,
            "summary": f"{'Only texts with points take' if gap.points else 'Nothing takes'} {skill} "
            f"from {gap.score} to {gap.score + 1}.",
            "waiting": [each.name for each in party(viewer) if sheet_of(viewer, each).score(skill) == gap.score],
        }
        for skill in sorted(books, key=str.casefold)
        for gap in plans.gaps(books[skill])
    ]
    return sorted((view | {"stuck": bool(view["waiting"])} for view in views), key=lambda view: not view["stuck"])
