"""A player's card for each of their characters, and a character's journal."""

from collections.abc import Sequence
from typing import Annotated, Any, TypedDict

from django.db.models import Exists, OuterRef, Q

from campaigns.entries.learning import Taught
from campaigns.entries.work import AutoStopped, WorkEnded
from campaigns.models import Character, Entry, Score, Work
from campaigns.queries import journal
from campaigns.queries.character_info import BusyCharacter, busy_character
from campaigns.queries.characters import mine, work_row
from campaigns.queries.kinds import ran_by_itself, subject
from campaigns.queries.lessons import AwaitedLesson, awaited_lessons
from campaigns.queries.news import reported_entries, reported_teaching
from campaigns.queries.runs import UNDER_A_FOLD, RunSummary, summed_up
from campaigns.queries.texts import known_texts
from campaigns.queries.viewer import Viewer
from campaigns.queries.work import awaits_a_roll
from research.queries.own import Startable, startable
from research.queries.researchers import saved_researcher
from research.queries.self_running import Running, running_for
from research.queries.state import is_complete, known_discoveries, known_projects, state_of
from yaosc_web.play.queries.options import Shortlist, shortlist
from yaosc_web.play.queries.requests import RequestInfo, requests_in_the_news


class PlayerCard(BusyCharacter, Shortlist):
    can_roll: bool
    # They have no options because all is finished, and not because nothing has begun.
    all_done: bool
    # Since the player last looked.
    runs: list[RunSummary]
    # The newest entry in those runs.
    unread: int | None
    answers: list[RequestInfo]
    unanswered: list[RequestInfo]
    startable: list[Startable]
    running: list[Running]
    awaited: list[AwaitedLesson]


class Finding(TypedDict):
    project: int
    title: str
    status: str
    attempts: int
    discoveries: Annotated[list[str], "Their titles."]


class JournalInfo(TypedDict):
    skills: list[journal.SkillHistory]
    read: list[journal.TextRead]
    teachers: list[journal.TeacherHad]
    students: list[journal.StudentTaught]
    found: list[Finding]


def has_time(viewer: Viewer, character: Character) -> bool:
    in_hand = character.downtime + work_row(viewer, character).set_aside
    return character.state == "active" and not character.away and in_hand > 0


def campaigns_with_time(user: Any) -> set[int]:
    time = Q(downtime__gt=0) | Exists(Work.objects.filter(character=OuterRef("pk"), set_aside__gt=0))
    able = Character.objects.filter(time, owner=user, state="active", away=False, campaign__rolls_open=True)
    return set(able.values_list("campaign", flat=True))


def foremost(viewer: Viewer, most: int) -> list[Character]:
    """Up to `most` of the viewer's characters, preferring those who have time to spend."""
    chosen = sorted(mine(viewer), key=lambda each: not has_time(viewer, each))[:most]
    return sorted(chosen, key=lambda each: each.pk)


def _has_finished_something(viewer: Viewer, character: Character) -> bool:
    studied = any(row.ranks for row in viewer.rows.under(character, Score)) and known_texts(viewer)
    return bool(studied) or any(is_complete(viewer, each) for each in known_projects(viewer))


def _without_repeats(entries: Sequence[Entry]) -> list[Entry]:
    """Leave out that work has ended, where a roll among these says that its project is complete and no time is lost."""
    finishes = {each.pk for each in entries if each.data.get("completed")}
    return [
        each
        for each in entries
        if not (each.kind == WorkEnded.name and each.cause_id in finishes and not WorkEnded.of(each).lost)
    ]


def _still_true(viewer: Viewer, entries: Sequence[Entry]) -> list[Entry]:
    """Leave out that a character's automatic rolls stopped, where they have been turned on again since."""
    stops_and_rolls = (e for e in entries if e.kind == AutoStopped.name or (e.auto and not ran_by_itself(e)))
    latest = {each.character_id: each for each in stops_and_rolls}
    current = [each for each in latest.values() if not work_row(viewer, subject(viewer, each)).auto]
    return [each for each in entries if each.kind != AutoStopped.name or each in current]


def my_characters(viewer: Viewer, *, most: int, only: Sequence[Character] | None = None) -> list[PlayerCard]:
    """The viewer's own characters, each with up to `most` of their options, and a count of the rest."""
    infos: list[PlayerCard] = []
    characters = mine(viewer) if only is None else only
    ids = {each.pk for each in characters}
    reported = [each for each in viewer.cached(reported_entries) if each.character_id in ids and not each.request_id]
    runs = summed_up(viewer, _still_true(viewer, _without_repeats(reported)), shown=UNDER_A_FOLD)
    newest = {each.character_id: each.pk for each in reported}
    for teacher, lessons in viewer.cached(reported_teaching).items():
        line = Taught.sum_up_for_teacher(viewer, lessons)
        runs.append({"characters": [teacher], "line": line, "count": len(lessons), "entries": []})
        newest[teacher] = max(newest.get(teacher, 0), lessons[-1].pk)
    requests = viewer.cached(requests_in_the_news)
    for character in characters:
        card = busy_character(viewer, character)
        work = card.get("work")
        planned = work["option"].get("text") if work and "option" in work else None
        listed = shortlist(viewer, character, most, planned=planned)
        asked = [each for each in requests if each["character"] == character.pk]
        able = any(not each["refusal"] for each in listed["options"])
        infos.append(
            {
                **card,
                **listed,
                "can_roll": awaits_a_roll(work) or able,
                "all_done": not (listed["options"] or listed["more"]) and _has_finished_something(viewer, character),
                "startable": startable(viewer, character),
                "running": running_for(viewer, character),
                "awaited": awaited_lessons(viewer, character),
                "runs": [run for run in runs if character.pk in run["characters"]],
                "unread": newest.get(character.pk),
                "answers": [each for each in asked if each["answer"]],
                "unanswered": [each for each in asked if not each["answer"]],
            }
        )
    return infos


def findings(viewer: Viewer, character: Character) -> list[Finding]:
    """The projects that a character has worked on, with what has been discovered in each."""
    found = []
    for project in known_projects(viewer):
        row, state = saved_researcher(viewer, project, character), state_of(viewer, project)
        if row and row.attempts_used and not project.is_upkeep:
            titles = [each.title for each in known_discoveries(viewer, project) if each.at <= state.progress]
            found.append(
                Finding(
                    project=project.pk,
                    title=project.title,
                    status=state.status,
                    attempts=row.attempts_used,
                    discoveries=titles,
                )
            )
    return found


def journal_info(viewer: Viewer, character: Character) -> JournalInfo:
    if not viewer.sees_sheet(character):
        return {"skills": [], "read": [], "teachers": [], "students": [], "found": []}
    return {
        "skills": journal.skill_history(viewer, character),
        "read": journal.texts_read(viewer, character),
        "teachers": journal.teachers(viewer, character),
        "students": journal.students(viewer, character),
        "found": findings(viewer, character),
    }
