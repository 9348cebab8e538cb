"""Bringing an archived copy of a template back."""

from campaigns.actions.paying import put_on_tab
from campaigns.actions.writer import Writer
from campaigns.models import Character, Entry
from campaigns.models.tabs import Charge
from campaigns.queries.tabs import fees_paid
from campaigns.rules.amounts import Amount
from research.entries.running import Started
from research.models import Project
from research.queries.state import is_complete


def _warn_of_another_copy(writer: Writer, project: Project, character: Character) -> None:
    template = writer.rows.get(Project, project.started_from_id or 0)
    if template and template.once:
        for each in writer.rows.all(Project):
            same = (each.started_from_id, each.started_by_id) == (template.pk, character.pk)
            if same and each.pk != project.pk and (not each.archived or is_complete(writer.viewer, each)):
                writer.warnings.append(f"“{template.title}” is done only once, and {character.name} has another copy.")
                return


def _start_again(writer: Writer, project: Project, character: Character) -> None:
    """If its start was undone, log another, and charge the price that the undo gave back."""
    start = Entry.objects.filter(campaign=writer.campaign, project=project, kind=Started.name).order_by("pk").last()
    if not start or not start.voided_by_id:
        return
    if not character.npc and (price := fees_paid([start])):
        for charge in map(Charge._make, start.charges):
            put_on_tab(writer, character, Amount(charge.unit), -charge.hundredths)
            writer.charges.append(charge)
        writer.warnings.append(f"Its start was undone, so this puts {price} on {character.name}'s tab again.")
    writer.log(Started.of(start), project=project, character=character)


def revive_copy(writer: Writer, project: Project) -> None:
    """Call when a project has come out of the archive."""
    if character := writer.rows.get(Character, project.started_by_id or 0):
        _warn_of_another_copy(writer, project, character)
        _start_again(writer, project, character)
