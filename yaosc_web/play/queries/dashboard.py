"""What needs the GM."""

from collections.abc import Iterator

from campaigns.models import Character
from campaigns.queries.characters import party
from campaigns.queries.kinds import and_list
from campaigns.queries.viewer import View, Viewer
from campaigns.rules.time import span
from research.models import Project
from research.queries.researchers import is_exhausted, out_of_attempts
from research.queries.state import state_of
from yaosc_web.notices.queries import chat_trouble

# A deadline is near within this many of the campaign's units.
NEAR = 7
ORDER = ("roadblock", "attempts", "approval", "deadline", "downtime", "discord")


def _project_needs(viewer: Viewer, project: Project) -> Iterator[View]:
    state, about = state_of(viewer, project), {"project": project.pk}
    if project.archived or state.status in ("draft", "complete"):
        return
    if state.status == "blocked" and state.in_the_way:
        text = f"“{project.title}” has reached a roadblock: {state.in_the_way.title}"
        yield {"kind": "roadblock", "text": text, "roadblock": state.in_the_way.pk, **about}
    if state.status in ("open", "blocked") and (spent := out_of_attempts(viewer, project)):
        who = f"{and_list([each.name for each in spent])} {'is' if len(spent) == 1 else 'are'}"
        who = "Every researcher is" if is_exhausted(viewer, project) else who
        yield {
            "kind": "attempts",
            "text": f"{who} out of attempts at “{project.title}”",
            "character": spent[0].pk,
            **about,
        }
    if project.deadline is not None and (left := project.deadline - viewer.campaign.today) <= NEAR:
        when = f"is due in {span(left, viewer.campaign.time_unit)}"
        when = "has expired" if left < 0 else "expires when time next passes" if left == 0 else when
        yield {"kind": "deadline", "text": f"“{project.title}” {when}", **about}


def needs(viewer: Viewer) -> list[View]:
    viewer.require_gm()
    found = [
        {"kind": "approval", "text": f"{character.name} is waiting for approval", "character": character.pk}
        for character in viewer.rows.all(Character)
        if character.state == "pending"
    ]
    for project in viewer.rows.all(Project):
        found += _project_needs(viewer, project)
    if (characters := party(viewer)) and not any(character.downtime for character in characters):
        found.append({"kind": "downtime", "text": "Nobody has any downtime to spend"})
    if trouble := chat_trouble(viewer):
        found.append({"kind": "discord", "text": trouble.removesuffix(".")})
    return sorted(found, key=lambda need: ORDER.index(str(need["kind"])))
