"""Saving a project from a page, which asks first if that ends a wait."""

from campaigns.actions.auto_rolls import COSTS
from campaigns.actions.input import Values
from campaigns.actions.writer import Writer
from campaigns.queries.ready import ready_by_itself
from campaigns.rules.words import some_names
from research.actions.projects import update_project


def update_and_warn(writer: Writer, *, project_id: int, values: Values) -> None:
    """Save the settings, and warn of the automatic rolls that this sets off."""
    before = ready_by_itself(writer.viewer)
    update_project(writer, project_id=project_id, values=values)
    # Rolls that a lower cost brings within reach are not set off.
    if writer.settings_changed & COSTS:
        return
    if names := [name for name in ready_by_itself(writer.viewer) if name not in before]:
        writer.warnings.append(f"This sets off the automatic rolls of {some_names(names)}.")
