"""Where the amounts that are now read differently are used, and what has changed about each."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple, cast

from django.http import Http404

from campaigns.models import Character, Lesson, Text
from campaigns.queries.viewer import Viewer, campaign_url
from campaigns.rules.amount_words import effect_in_words, sizes_in_words
from campaigns.rules.amounts import Amounts, read_points, read_tab, why_counted
from campaigns.rules.former_amounts import Spelling, Use, former_reading, present_reading, spellings_in
from research.models import Discovery, Project, Rereading, Reward


class Place(NamedTuple):
    """Where an amount is used, and the page on which it is edited."""

    words: str
    url: str


def spelling_of(rereading: Rereading) -> Spelling:
    return Spelling(cast(Use, rereading.use), rereading.written)


def reread(viewer: Viewer) -> set[Spelling]:
    return set(map(spelling_of, viewer.rows.all(Rereading)))


def find_rereading(viewer: Viewer, rereading_id: int) -> Rereading:
    viewer.require_gm()
    if not (rereading := viewer.rows.get(Rereading, rereading_id)):
        raise Http404("This has been dealt with already.")
    return rereading


def _in_project(viewer: Viewer, project: Project) -> Iterator[tuple[Any, Place]]:
    edit, title = f"{campaign_url(viewer, 'project-edit', project.pk)}?open=fee", f"“{project.title}”"
    yield {"fee": project.fee}, Place(f"the fee of {title}", edit)
    yield {"method": project.method, "roll": project.roll}, Place(f"the dice of {title}", edit)
    for reward in viewer.rows.under(project, Reward):
        place = Place(f"row {reward.row} of {title}", edit)
        if reward.discovery_id:
            found = next(each for each in viewer.rows.under(project, Discovery) if each.pk == reward.discovery_id)
            place = Place(f"“{found.title}” of {title}", campaign_url(viewer, "discovery-edit", project.pk, found.pk))
        yield {"tab": reward.tab, "amount": reward.amount}, place


def _everywhere(viewer: Viewer) -> Iterator[tuple[Any, Place]]:
    for text in viewer.rows.all(Text):
        edit = f"{campaign_url(viewer, 'text-edit', text.pk)}?open=fee"
        yield {"fee": text.fee}, Place(f"the fee of “{text.title}”", edit)
    for lesson in viewer.rows.all(Lesson):
        if not lesson.withdrawn:
            teacher, edit = (
                viewer.rows.one(Character, lesson.teacher_id),
                campaign_url(viewer, "lesson-edit", lesson.pk),
            )
            yield {"fee": lesson.fee}, Place(f"the fee for lessons with {teacher.name}", edit)
    for project in viewer.rows.all(Project):
        yield from _in_project(viewer, project)


def rereadings_in_use(viewer: Viewer) -> list[tuple[Rereading, list[Place]]]:
    viewer.require_gm()
    places, rereadings = defaultdict(list), viewer.rows.all(Rereading)
    for settings, place in _everywhere(viewer) if rereadings else ():
        for spelling in spellings_in(settings):
            places[spelling].append(place)
    return [(each, places[spelling_of(each)]) for each in rereadings if places[spelling_of(each)]]


def _in_words(use: Use, amounts: Amounts) -> str:
    if amounts[0].counted:
        return "counted, as words"
    if use in ("fee", "roll"):
        return f"“{sizes_in_words(amounts)}”"
    return f"“{effect_in_words(amounts) if use == 'tab' else effect_in_words(amounts, 'raises by', 'lowers by')}”"


def _why_unread(use: Use, written: str) -> str:
    try:
        (read_tab if use == "tab" else read_points)(written)
    except ValueError as error:
        return str(error)
    return ""


def change_in_words(rereading: Rereading) -> str:
    use, written = spelling_of(rereading)
    then, now = former_reading(use, written), present_reading(use, written)
    before = f"It was {_in_words(use, then)}. " if then else ""
    if now:
        return f"{before}Now it is {_in_words(use, now)}. {why_counted(written) if use == 'fee' else ''}".strip()
    meanwhile = "it goes on the tab as words" if use == "tab" else "it changes no skill"
    return f"{before}Until you rewrite it, {meanwhile}. {_why_unread(use, written)}"
