"""What a character can do now, and their journal."""

from collections import Counter

from campaigns.models import Character
from campaigns.queries import journal
from campaigns.queries.characters import character_card, mine
from campaigns.queries.lessons import lesson_options
from campaigns.queries.texts import study_options
from campaigns.queries.viewer import View, Viewer
from research.queries.researchers import research_options, saved_researcher
from research.queries.state import known_discoveries, known_projects, state_of


def options(viewer: Viewer, character: Character) -> list[View]:
    """Research, then lessons, then study. An option that would be refused says why."""
    if not viewer.may_act_for(character):
        return []
    return [
        *research_options(viewer, character),
        *lesson_options(viewer, character),
        *study_options(viewer, character),
    ]


def _shortlist(every: list[View], most: int) -> list[View]:
    """Some of each kind, with what can be done now kept first. They stay in order, so buttons do not jump about."""
    seen: Counter[tuple[bool, str]] = Counter()
    priority = []
    for index, option in enumerate(every):
        group = (bool(option["refusal"]), option["kind"])
        seen[group] += 1
        priority.append((group[0], seen[group], index))
    return [every[index] for index in sorted(index for *_, index in sorted(priority)[:most])]


def my_characters(viewer: Viewer, *, most: int) -> list[View]:
    """The viewer's own characters, each with the first of their options, and a count of the rest."""
    views = []
    for character in mine(viewer):
        every = options(viewer, character)
        shown = _shortlist(every, most)
        views.append({**character_card(viewer, character), "options": shown, "more": len(every) - len(shown)})
    return views


def findings(viewer: Viewer, character: Character) -> list[View]:
    """The projects that a character has worked on, with what has been discovered in each."""
    found = []
    for project in known_projects(viewer):
        row, state = saved_researcher(viewer, project, character), state_of(viewer, project)
        if row and row.attempts_used:
            titles = [each.title for each in known_discoveries(viewer, project) if each.at <= state.progress]
            about = {"project": project.pk, "title": project.title, "status": state.status}
            found.append({**about, "attempts": row.attempts_used, "discoveries": titles})
    return found


def journal_view(viewer: Viewer, character: Character) -> View:
    if not viewer.sees_sheet(character):
        return {"skills": [], "read": [], "teachers": [], "found": []}
    return {
        "skills": journal.skill_history(viewer, character),
        "read": journal.texts_read(viewer, character),
        "teachers": journal.teachers(viewer, character),
        "found": findings(viewer, character),
    }
