"""Taking the turns of a project that runs by itself, when the clock comes to them."""

from campaigns.actions.days import run_routine, stop_routine
from campaigns.actions.writer import Writer
from campaigns.queries.characters import sheet_of
from campaigns.queries.routines import Routine
from research.actions.attempts import make_attempt
from research.entries.running import ProjectSaved
from research.models import Project, Reminder
from research.queries.self_running import ProjectRoutine, may_take_turn
from research.queries.state import state_of
from research.rules.approaches import best_approach


@run_routine.register(ProjectRoutine)
def take_turn(routine: Routine, writer: Writer) -> None:
    """Make one attempt for each character. One of them may finish the project or reach a roadblock for the rest."""
    project = writer.rows.one(Project, routine.project_id)
    for character in routine.characters:
        if may_take_turn(writer.viewer, project, character):
            best = best_approach(state_of(writer.viewer, project).terms, sheet_of(writer.viewer, character))
            make_attempt(writer, project, character, approach=best, by_itself=True)


@stop_routine.register(ProjectRoutine)
def pause(routine: Routine, writer: Writer, why: str) -> None:
    """Pause a project whose turn could not be taken, and tell the GMs under Needs you."""
    project = writer.rows.one(Project, routine.project_id)
    project.paused = True
    writer.save(project, ["paused"])
    writer.set(Reminder(project=project, kind="outcome", text=f"It has been paused. {why}"), "raised", True)
    writer.log(ProjectSaved([("paused", False, True)], [why]), project=project)
