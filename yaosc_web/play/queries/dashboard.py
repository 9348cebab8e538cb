"""What needs the GM."""

from collections.abc import Callable, Iterator
from typing import Annotated, NotRequired, TypedDict

from campaigns.models import Character
from campaigns.queries.characters import approval_terms, party, sheet_in_words, work_row
from campaigns.queries.dates import date_at
from campaigns.queries.options import Button, fingerprint, link
from campaigns.queries.viewer import PageOnly, Viewer, campaign_url
from campaigns.rules.former_amounts import present_reading
from campaigns.rules.time import span
from campaigns.rules.words import and_list, count
from research.models import Project, Reminder, Rereading
from research.queries.reminders import is_about_a_roll, open_reminders, reminder_text
from research.queries.rereadings import Place, change_in_words, rereadings_in_use, spelling_of
from research.queries.researchers import is_exhausted, out_of_attempts
from research.queries.state import state_of, status_of, terms_of
from yaosc_web.play.queries.requests import RequestInfo, open_requests

# A deadline is near within this many of the campaign's units.
NEAR = 7
# With more mild needs than this from characters' own projects, the page folds them away.
MOST_PERSONAL = 3
# A player is waiting on each of these, or time is running out. They come first, and are never folded away.
URGENT = ("roadblock", "approval", "claim", "request", "deadline", "attempts", "approaches")
MILD = ("amount", "outcome", "complication", "size", "complete", "expired", "downtime", "discord")
ORDER = (*URGENT, *MILD)


class NeedInfo(TypedDict):
    kind: str
    text: str
    project: NotRequired[int]
    roadblock: NotRequired[int]
    character: NotRequired[int]
    request: NotRequired[int]
    reminder: NotRequired[Annotated[int, "DELETE this reminder to mark it as dealt with."]]
    rereading: NotRequired[Annotated[int, "DELETE this rereading to agree to how an amount is now read."]]
    detail: NotRequired[PageOnly[str]]
    personal: NotRequired[PageOnly[bool]]
    action: PageOnly[Button]
    more: NotRequired[PageOnly[list[Button]]]


# Hooks by which higher packages add needs.
MORE_NEEDS: list[Callable[[Viewer], Iterator[NeedInfo]]] = []


def _approaches_run_short(viewer: Viewer, project: Project) -> str:
    """Words for approaches that are all used up, or that have too little left for the goal. Otherwise empty."""
    terms, needed = terms_of(viewer, project), project.end - project.successes
    if terms.room is None or needed <= 0:
        return ""
    if terms.room == 0:
        return f"Every approach to “{project.title}” is used up"
    if terms.room < needed and not project.endless:
        more = count(needed, f"more {project.step_name}")
        return f"“{project.title}” needs {more}, and its approaches can give only {terms.room:,}"
    return ""


def _project_needs(viewer: Viewer, project: Project) -> Iterator[NeedInfo]:
    status, pk = status_of(viewer, project), project.pk
    if project.archived or status in ("draft", "template", "complete"):
        return
    if status == "blocked" and (roadblock := state_of(viewer, project).in_the_way):
        text = f"“{project.title}” has reached a roadblock: {roadblock.title}"
        clear = link("Clear it", campaign_url(viewer, "roadblock-clear", pk, roadblock.pk))
        yield {"kind": "roadblock", "text": text, "project": pk, "roadblock": roadblock.pk, "action": clear}
    if status in ("open", "blocked") and (text := _approaches_run_short(viewer, project)):
        edit: Button = {
            "label": "Edit them",
            "url": f"{campaign_url(viewer, 'project-edit', pk)}#approach-editor",
            "leaves": True,
        }
        yield {"kind": "approaches", "text": text, "project": pk, "action": edit}
    if project.every:
        # A limit or a deadline only says when it is to stop.
        return
    if status in ("open", "blocked") and (spent := out_of_attempts(viewer, project)):
        who = f"{and_list([each.name for each in spent])} {'is' if len(spent) == 1 else 'are'}"
        text = f"{'Every researcher is' if is_exhausted(viewer, project) else who} out of attempts at “{project.title}”"
        give = link("Give more", campaign_url(viewer, "extra-attempts", pk), character=spent[0].pk)
        yield {"kind": "attempts", "text": text, "project": pk, "character": spent[0].pk, "action": give}
    if project.deadline is not None and (left := project.deadline - viewer.campaign.today) <= NEAR:
        when = f"is due in {span(left, viewer.campaign.time_unit)}"
        if date := date_at(viewer.campaign, project.deadline):
            when += f", on {date}"
        when = "has expired" if left < 0 else "expires when time next passes" if left == 0 else when
        move = link("Move it", campaign_url(viewer, "project-tune", pk), open="deadline")
        yield {"kind": "deadline", "text": f"“{project.title}” {when}", "project": pk, "action": move}


def _approval(viewer: Viewer, character: Character) -> NeedInfo:
    fields: dict[str, int | str] = {"state": "active", "agreed": fingerprint(approval_terms(viewer, character))}
    return {
        "kind": "approval",
        "text": f"{character.name} is waiting for approval",
        "detail": sheet_in_words(viewer, character),
        "character": character.pk,
        "action": {"label": "Approve", "url": campaign_url(viewer, "character-state", character.pk), "fields": fields},
        "more": [
            link("Edit the sheet", campaign_url(viewer, "character-edit", character.pk)),
            link("Decline", campaign_url(viewer, "character-decline", character.pk)),
        ],
    }


def _request(viewer: Viewer, request: RequestInfo) -> NeedInfo:
    return {
        "kind": "request",
        "text": f"{request['character_name']} asks: “{request['text']}”",
        "detail": request["readers"],
        "request": request["id"],
        "character": request["character"],
        "action": link("Answer", campaign_url(viewer, "answer", request["id"])),
        "more": [link("Make it a project", campaign_url(viewer, "request-project", request["id"]))],
    }


def _reminder(viewer: Viewer, reminder: Reminder, times: int) -> NeedInfo:
    rolls = {"reminder": reminder.pk} if is_about_a_roll(reminder) else {}
    see = link("See it", campaign_url(viewer, "project", reminder.project_id), **rolls)
    return {
        "kind": reminder.kind,
        "text": reminder_text(viewer, reminder, times),
        "project": reminder.project_id,
        "reminder": reminder.pk,
        "action": {"label": "Done", "url": campaign_url(viewer, "dealt-with", reminder.pk), "fields": {}},
        "more": [{**see, "leaves": True}],
    }


def _rereading(viewer: Viewer, rereading: Rereading, places: list[Place]) -> NeedInfo:
    where = places[0].words + (f", and {count(len(places) - 1, 'other place')}" if places[1:] else "")
    agree: Button = {"label": "That is right", "url": campaign_url(viewer, "rereading", rereading.pk), "fields": {}}
    return {
        "kind": "amount",
        "text": f"“{rereading.written}” is now read differently, in {where}",
        "detail": change_in_words(rereading),
        "rereading": rereading.pk,
        "action": {"label": "Edit it", "url": places[0].url, "leaves": True},
        "more": [agree] if present_reading(*spelling_of(rereading)) else [],
    }


def _urgency(viewer: Viewer, need: NeedInfo) -> tuple[int, int]:
    """A sort key. The nearest deadline is the most urgent, and one that has passed is no longer urgent at all."""
    if need["kind"] != "deadline":
        return ORDER.index(need["kind"]), 0
    deadline = viewer.rows.one(Project, need["project"]).deadline or 0
    return ORDER.index("expired" if deadline < viewer.campaign.today else "deadline"), deadline


def needs(viewer: Viewer) -> list[NeedInfo]:
    viewer.require_gm()
    found = [_approval(viewer, character) for character in viewer.rows.all(Character) if character.state == "pending"]
    found += [_request(viewer, each) for each in open_requests(viewer)]
    found += [_reminder(viewer, *each) for each in open_reminders(viewer)]
    found += [_rereading(viewer, *each) for each in rereadings_in_use(viewer)]
    for project in viewer.rows.all(Project):
        found += _project_needs(viewer, project)
    present = [each for each in party(viewer) if not each.away]
    if present and not any(each.downtime or work_row(viewer, each).is_set for each in present):
        advance = link("Let time pass", campaign_url(viewer, "advance"))
        found.append({"kind": "downtime", "text": "Nobody has any downtime to spend", "action": advance})
    found += [need for more in MORE_NEEDS for need in more(viewer)]
    personal = {project.pk for project in viewer.rows.all(Project) if project.started_by_id}
    own = [need for need in found if need.get("project") in personal and _urgency(viewer, need)[0] >= len(URGENT)]
    if len(own) > MOST_PERSONAL:
        for need in own:
            need["personal"] = True
    return sorted(found, key=lambda need: _urgency(viewer, need))
