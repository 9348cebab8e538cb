"""Whose standing work could be rolled now."""

from campaigns.queries.characters import party, work_row
from campaigns.queries.viewer import Viewer
from campaigns.queries.work import ready_task, task_of


def ready_by_itself(viewer: Viewer) -> list[str]:
    """The names of those whose automatic rolls wait for nothing."""
    viewer.require_gm()
    return [each.name for each in party(viewer) if ready_task(viewer, each) and not work_row(viewer, each).resting]


def ready_by_hand(viewer: Viewer) -> list[str]:
    """The names of those whose saved roll waits only for their player."""
    viewer.require_gm()
    tasks = [task for each in party(viewer) if not work_row(viewer, each).auto and (task := task_of(viewer, each))]
    return [task.character.name for task in tasks if task.makes_rolls and task.has_its_time() and not task.waiting()]
