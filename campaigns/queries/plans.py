"""Reading plans, and the gaps in the library."""

from collections import defaultdict
from itertools import islice
from typing import Annotated, TypedDict

from django.core.exceptions import PermissionDenied

from campaigns.models import Character, Text, TextSkill
from campaigns.queries.characters import mine, party, score_row, sheet_of, work_row
from campaigns.queries.lessons import find_lesson, is_offered_to, lessons_to_a_point
from campaigns.queries.skills import knows_skill, skill_called, skill_name, spelling
from campaigns.queries.tabs import fees_expected
from campaigns.queries.texts import book_of, holds, known_texts, points_had, text_refusal
from campaigns.queries.viewer import PageOnly, Viewer
from campaigns.rules import plans
from campaigns.rules.sheets import HIGHEST_SCORE, tidy_name

# How far a plan looks when no score is asked for.
USUAL_RISE = 3


class StageInfo(TypedDict):
    score: Annotated[int, "The score that this stage raises by 1."]
    text: int
    title: str
    chance: Annotated[float, "The chance in each period of study."]
    time: float


class ReadingPlanInfo(TypedDict):
    skill: str
    score: int
    wanted: int
    stuck_at: Annotated[int | None, "Where the texts run out, if short of `wanted`."]
    time: Annotated[float, "The expected time for all the stages."]
    periods: Annotated[float, "The expected periods of study."]
    fees: Annotated[str, "What their fees are expected to come to, in words."]
    stages: list[StageInfo]


class LessonOddsInfo(TypedDict):
    character: int
    lessons: Annotated[float, "The expected number of lessons to the next point, momentum included."]
    name: PageOnly[str]


class GapInfo(TypedDict):
    skill: str
    score: Annotated[int, "No text with a die raises this score."]
    points: Annotated[bool, "A text with points does, while they last."]
    summary: str
    waiting: Annotated[list[str], "Player characters at this score."]


def _shelves(viewer: Viewer, reader: Character | None) -> dict[int, list[Text]]:
    """By skill, the texts that the viewer knows of, and that the reader, if there is one, may open."""
    by_skill = defaultdict(list)
    for text in known_texts(viewer):
        if not text.archived and (reader is None or holds(viewer, reader, text)):
            for skill_id in viewer.rows.listed(text, TextSkill):
                by_skill[skill_id].append(text)
    return by_skill


def followed_plan(viewer: Viewer, character: Character) -> tuple[str, int] | None:
    """The skill and the score wanted, if the character's standing work is a reading plan."""
    work = work_row(viewer, character)
    return None if work.wanted is None else (skill_name(viewer, work.skill_id), work.wanted)


def plannable_skills(viewer: Viewer, character: Character) -> list[str]:
    """The skills that the character has texts for, starting with their plan's, then those they could study today."""
    if not viewer.sees_sheet(character):
        return []
    stuck = {
        skill_name(viewer, skill_id): all(text_refusal(viewer, character, text, skill_id) for text in texts)
        for skill_id, texts in viewer.cached(_shelves, character).items()
    }
    followed, _ = followed_plan(viewer, character) or ("", 0)
    return sorted(stuck, key=lambda skill: (skill != followed, stuck[skill], skill.casefold()))


def plan_for(viewer: Viewer, character: Character, skill_id: int, wanted: int) -> tuple[plans.Plan, list[Text]]:
    """A reading plan, and the list of texts that its stages refer to by index."""
    texts = viewer.cached(_shelves, character).get(skill_id, [])
    shelf = [plans.Shelved(book_of(viewer, text), points_had(viewer, character, text, skill_id)) for text in texts]
    return plans.reading_plan(shelf, score=score_row(viewer, character, skill_id).score, wanted=wanted), texts


def reading_plan_info(viewer: Viewer, character: Character, skill: str, wanted: int | None = None) -> ReadingPlanInfo:
    if not viewer.sees_sheet(character):
        raise PermissionDenied("Only a GM can see an NPC's numbers.")
    found = skill_called(viewer, skill)
    skill_id, skill = (
        (found.pk, spelling(viewer, found)) if found and knows_skill(viewer, found) else (0, tidy_name(skill))
    )
    score = score_row(viewer, character, skill_id).score
    if wanted is None:
        wanted = min(score + USUAL_RISE, HIGHEST_SCORE)
    plan, texts = plan_for(viewer, character, skill_id, wanted)
    return {
        "skill": skill,
        "score": score,
        "wanted": wanted,
        "stuck_at": plan.stuck_at,
        "time": plan.time,
        "periods": plan.periods,
        "fees": fees_expected([(texts[stage.text].fee, 1 / stage.chance) for stage in plan.stages], rounded=True),
        "stages": [
            {"score": stage.score, "text": text.pk, "title": text.title, "chance": stage.chance, "time": stage.time}
            for stage in plan.stages
            for text in [texts[stage.text]]
        ],
    }


def lesson_outlooks(viewer: Viewer, lesson_id: int, most: int | None = None) -> list[LessonOddsInfo]:
    """The expected lessons to the next point: for the named student, the viewer's characters or a GM's party."""
    lesson = find_lesson(viewer, lesson_id)
    students = viewer.cached(party if viewer.is_gm else mine)
    if lesson.student_id:
        students = [viewer.rows.one(Character, lesson.student_id)]
    outlooks = (
        LessonOddsInfo(character=student.pk, name=student.name, lessons=lessons)
        for student in students
        if is_offered_to(lesson, student) and (lessons := lessons_to_a_point(viewer, lesson, student))
    )
    return list(islice(outlooks, most))


def gap_infos(viewer: Viewer) -> list[GapInfo]:
    """The scores at which the library's texts run out, for each skill.

    Those where a player character stands come first.
    """
    viewer.require_gm()
    shelves = {skill_name(viewer, skill_id): texts for skill_id, texts in _shelves(viewer, None).items()}
    sheets = [(each.name, sheet_of(viewer, each)) for each in party(viewer)]
    infos: list[GapInfo] = [
        {
            "skill": skill,
            "score": gap.score,
            "points": gap.points,
            "summary": f"{'Only texts with points take' if gap.points else 'Nothing takes'} {skill} "
            f"from {gap.score} to {gap.score + 1}.",
            "waiting": [name for name, sheet in sheets if sheet.score(skill) == gap.score],
        }
        for skill in sorted(shelves, key=str.casefold)
        for gap in plans.gaps([book_of(viewer, text) for text in shelves[skill]])
    ]
    return sorted(infos, key=lambda info: not info["waiting"])
