"""The log, replayed, must give the figures that the rows hold."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Model

from campaigns.models import Campaign, Entry
from campaigns.models.figures import Change, figures


def path_to_campaign(model: type[Model]) -> str:
    """The lookup that leads from a model's rows to their campaign's id."""
    if model is Campaign:
        return "pk"
    links = {field.name for field in model._meta.concrete_fields}
    return "campaign_id" if "campaign" in links else f"{'project' if 'project' in links else 'character'}__campaign_id"


def disagreements(campaign: Campaign) -> Iterator[str]:
    """Each place where the log does not follow on from itself, or does not end at the stored figure."""
    start = {name: model._meta.get_field(field).get_default() for name, (model, field) in figures().items()}  # type: ignore[union-attr]
    running: dict[tuple[str, int], Any] = {}
    log = Entry.objects.filter(campaign=campaign).order_by("pk").values_list("changes", flat=True)
    for number, changes in enumerate(log.iterator(), start=1):
        for change in map(Change._make, changes):
            held = running.get((change.figure, change.row), start[change.figure])
            if held != change.before:
                yield f"entry {number} starts {change.figure} from {change.before}, but the log had it at {held}"
            running[change.figure, change.row] = change.after
    for name, (model, field) in figures().items():
        rows = model._default_manager.filter(**{path_to_campaign(model): campaign.pk})
        for pk, stored in rows.values_list("pk", field):
            if stored != (replayed := running.pop((name, pk), start[name])):
                yield f"{name} is {stored}, but the log gives {replayed}"
    for name, _ in running:
        yield f"the log changes {name} of a row that is not in this campaign"
