"""What a character can do now, and their journal."""

from collections import Counter
from typing import Annotated, TypedDict

from campaigns.models import Character
from campaigns.queries import journal
from campaigns.queries.character_views import BusyCharacter, busy_character
from campaigns.queries.characters import mine
from campaigns.queries.lessons import lesson_options
from campaigns.queries.news import reported_entries
from campaigns.queries.options import Option
from campaigns.queries.runs import RunSummary, summed_up
from campaigns.queries.texts import study_options
from campaigns.queries.viewer import Viewer
from research.queries.options import research_options
from research.queries.own import Startable, startable
from research.queries.researchers import saved_researcher
from research.queries.state import known_discoveries, known_projects, state_of
from yaosc_web.play.queries.requests import RequestView, requests_in_the_news


class PlayerCard(BusyCharacter):
    options: list[Option]
    # How many more options they have.
    more: int
    # Since the player last looked.
    runs: list[RunSummary]
    answers: list[RequestView]
    unanswered: list[RequestView]
    startable: list[Startable]


class Finding(TypedDict):
    project: int
    title: str
    status: str
    attempts: int
    discoveries: Annotated[list[str], "Their titles."]


class JournalView(TypedDict):
    skills: list[journal.SkillHistory]
    read: list[journal.TextRead]
    teachers: list[journal.TeacherHad]
    students: list[journal.StudentTaught]
    found: list[Finding]


def options(viewer: Viewer, character: Character) -> list[Option]:
    """Research, then lessons, then study. An option that would be refused says why."""
    if not viewer.may_act_for(character):
        return []
    return [
        *research_options(viewer, character),
        *lesson_options(viewer, character),
        *study_options(viewer, character),
    ]


def _shortlist(every: list[Option], most: int) -> list[Option]:
    """Some of each kind, with what can be done now kept first. They stay in order, so buttons do not jump about."""
    seen: Counter[tuple[bool, str]] = Counter()
    priority = []
    for index, option in enumerate(every):
        group = (bool(option["refusal"]), option["kind"])
        seen[group] += 1
        priority.append((group[0], seen[group], index))
    return [every[index] for index in sorted(index for *_, index in sorted(priority)[:most])]


def my_characters(viewer: Viewer, *, most: int) -> list[PlayerCard]:
    """The viewer's own characters, each with the first of their options, and a count of the rest."""
    views: list[PlayerCard] = []
    reported = viewer.cached(reported_entries)
    runs = summed_up(viewer, [entry for entry in reported if entry.kind != "answer"])
    requests = requests_in_the_news(viewer, [entry for entry in reported if entry.kind == "answer"])
    for character in mine(viewer):
        card = busy_character(viewer, character)
        # Their work heads the card, and is not listed again.
        heading = work["option"]["key"] if (work := card.get("work")) and "option" in work else None
        every = [option for option in options(viewer, character) if option["key"] != heading]
        shown, asked = _shortlist(every, most), [each for each in requests if each["character"] == character.pk]
        views.append(
            {
                **card,
                "options": shown,
                "more": len(every) - len(shown),
                "startable": startable(viewer, character),
                "runs": [run for run in runs if run["character"] == character.pk],
                "answers": [each for each in asked if each["answer"]],
                "unanswered": [each for each in asked if not each["answer"]],
            }
        )
    return views


def findings(viewer: Viewer, character: Character) -> list[Finding]:
    """The projects that a character has worked on, with what has been discovered in each."""
    found = []
    for project in known_projects(viewer):
        row, state = saved_researcher(viewer, project, character), state_of(viewer, project)
        if row and row.attempts_used:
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


def journal_view(viewer: Viewer, character: Character) -> JournalView:
    if not viewer.sees_sheet(character):
        return {"skills": [], "read": [], "teachers": [], "students": [], "found": []}
    return {
        "skills": journal.skill_history(viewer, character),
        "read": journal.texts_read(viewer, character),
        "teachers": journal.teachers(viewer, character),
        "students": journal.students(viewer, character),
        "found": findings(viewer, character),
    }
