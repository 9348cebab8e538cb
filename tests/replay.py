"""The log, replayed, must give the figures that the rows hold."""

from campaigns.models import Entry
from campaigns.models.figures import Change, figures
from yaosc_web.transfer.layout import rows_of


def disagreements(campaign):
    """Each place where the log does not follow on from itself, or does not end at the stored figure."""
    start = {name: figure.field.get_default() for name, figure in figures().items()}
    running = {}
    log = Entry.objects.filter(campaign=campaign).order_by("pk").values_list("changes", flat=True)
    for number, changes in enumerate(log.iterator(), start=1):
        for change in map(Change._make, changes):
            held = running.get((change.figure, change.row), start[change.figure])
            if held != change.before:
                yield f"entry {number} starts {change.figure} from {change.before}, but the log had it at {held}"
            running[change.figure, change.row] = change.after
    for name, figure in figures().items():
        for pk, stored in rows_of(figure.model, campaign.pk).values_list("pk", figure.attribute):
            if stored != (replayed := running.pop((name, pk), start[name])):
                yield f"{name} is {stored}, but the log gives {replayed}"
    for name, _ in running:
        yield f"the log changes {name} of a row that is not in this campaign"
