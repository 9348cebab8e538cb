"""What else an adjustment, or a change of the goal or of the story, does, in words for the GM."""

from collections.abc import Sequence
from dataclasses import replace

from campaigns.models import Character, Entry
from campaigns.queries.characters import work_row
from campaigns.queries.viewer import Viewer
from campaigns.queries.work import automatic_task
from campaigns.rules.words import first_capital, some_names
from research.models import Discovery, Project, Roadblock
from research.queries.state import ProjectState, found_up_to, is_complete, state_of
from research.rules.progress import progress


def _at_once(project: Project) -> str:
    """What becomes of a discovery that the work has reached."""
    return "found at once, and as secret as the project" if project.is_secret else "shown to the players at once"


def side_effects(viewer: Viewer, project: Project, before: ProjectState, after: ProjectState) -> list[str]:
    old_goal = project.rules.most_goal if before.terms.endless else before.terms.goal
    discoveries = viewer.rows.under(project, Discovery)
    found = max(before.progress, project.furthest)
    titles: dict[str, Sequence[Discovery | Roadblock]] = {
        "Never reached now": [
            each for each in after.roadblocks if not each.cleared and project.end <= each.at < old_goal
        ],
        "Past the goal, so never found": [each for each in discoveries if project.end < each.at <= old_goal],
        first_capital(_at_once(project)): [each for each in discoveries if found < each.at <= after.progress],
    }
    effects = [f"{what}: {some_names([f'“{each.title}”' for each in rows])}." for what, rows in titles.items() if rows]
    if after.progress > before.progress:
        effects.insert(0, f"Waiting successes take progress from {before.progress} to {after.progress}.")
    if after.complete != before.complete:
        effects.insert(0, "This completes the project." if after.complete else "The project is no longer complete.")
    return effects


def hidden_again(viewer: Viewer, project: Project, before: ProjectState) -> list[str]:
    """A warning that names the discoveries which an adjustment has left unfound."""
    found = found_up_to(viewer, project)
    lost = [f"“{each.title}”" for each in viewer.rows.under(project, Discovery) if found < each.at <= before.progress]
    hidden = "" if project.is_secret else " and hidden"
    return [f"No longer found,{hidden} until the work gets there again: {some_names(lost)}."] if lost else []


def finish_taken_back(viewer: Viewer, project: Project, before: ProjectState) -> list[str]:
    """A warning that an adjustment has reopened the project."""
    if not before.complete or is_complete(viewer, project):
        return []
    return [f"“{project.title}” will no longer be {'full' if project.mark_name == 'faction' else 'finished'}."]


def shown_at_once(viewer: Viewer, project: Project, discovery: Discovery) -> list[str]:
    """A warning for a discovery that is put where the work has already been."""
    found = found_up_to(viewer, project)
    if discovery.at > found:
        return []
    reached = f"the work reached {project.step_name} {found}"
    when = "before it was set back" if state_of(viewer, project).progress < found else "already"
    return [f"“{discovery.title}” is {_at_once(project)}: {reached} {when}."]


def side_effects_of_deleting(viewer: Viewer, project: Project, roadblock: Roadblock) -> list[str]:
    before = state_of(viewer, project)
    others = [each for each in before.roadblocks if each != roadblock]
    reached = progress(successes=project.successes, goal=project.end, roadblocks=others)
    after = replace(before, roadblocks=others, progress=reached, complete=reached == project.end)
    return side_effects(viewer, project, before, after)


def why_it_stays(roadblock: Roadblock) -> str:
    if not Entry.objects.filter(roadblock=roadblock).exists():
        return ""
    return "The log tells of this roadblock, so it stays." + ("" if roadblock.cleared else " Clear it instead.")


def rolls_waiting_on(viewer: Viewer, project: Project, roadblock: Roadblock) -> str:
    """Says whose automatic rolls this roadblock is holding up, if they have the time for one."""
    if state_of(viewer, project).in_the_way != roadblock:
        return ""
    keeping = [each for each in viewer.rows.all(Character) if work_row(viewer, each).target.project_id == project.pk]
    names = [each.name for each in keeping if (task := automatic_task(viewer, each)) and task.has_its_time()]
    if not names:
        return ""
    return (
        f"The automatic rolls of {some_names(names)} are waiting on this. "
        "Unless something else holds them up, they are made as soon as you clear it."
    )
