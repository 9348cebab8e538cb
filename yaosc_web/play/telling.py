"""Marking a recap as told, and taking that back."""

from django.db.models import Q

from campaigns.actions.writer import Writer
from campaigns.models import Entry, Telling
from campaigns.queries.log import visible, with_ids
from campaigns.rules.refusals import Refused
from yaosc_web.play.queries import recap
from yaosc_web.play.queries.recap import Audience, audience_of
from yaosc_web.play.queries.untold import read_mark, tellings, to_take_back, untold_among

# How many marks can be taken back, one after another.
TELLINGS_KEPT = 10


def mark_told(writer: Writer, *, mark: str) -> Audience:
    """Record that the recap with this mark has been told, and return its audience. Doing it twice changes nothing."""
    read, member = read_mark(writer.viewer, mark), writer.viewer.member
    assert member is not None
    audience, viewer = audience_of(writer.viewer, read["audience"])
    earlier = tellings(writer.viewer).filter(audience=audience)
    last = earlier.first() or Telling()
    through = max(last.through, read["through"])
    log = Entry.objects.filter(Q(voided_by=None) | Q(voided_by__gt=through), campaign=writer.campaign.pk)
    untold = {pk for part in untold_among(log, last, through) for pk in part.values_list("pk", flat=True)}
    if (told := read["entries"]) is None:
        seen = untold_among(visible(viewer).filter(pk__lte=read["through"]), last, through)
        told = [pk for part in seen for pk in part.values_list("pk", flat=True)]
    discoveries = sorted({*last.discoveries, *read["discoveries"]})
    # A line may have been added between reading the recap and marking it.
    described = log.filter(with_ids(sorted(untold.intersection(read["entries"] or ())))).exclude(note="")
    late_lines = sorted({*last.late_lines, *described.values_list("pk", flat=True)}.difference(read["lines"]))
    owed = set(to_take_back(viewer, last, through)).difference(read["undone"])
    if read["entries"] is None or len(read["undone"]) >= recap.MOST_ENTRIES:
        # The mark stands for more than it lists, so only what is secret is kept for later.
        owed.difference_update(visible(viewer).filter(with_ids(sorted(owed))).values_list("pk", flat=True))
    withheld = sorted(untold.difference(told) | owed)
    if (through, withheld, discoveries, late_lines) != (last.through, last.withheld, last.discoveries, last.late_lines):
        Telling.objects.create(
            member=member,
            audience=audience,
            is_first=last.pk is None,
            through=through,
            withheld=withheld,
            discoveries=discoveries,
            late_lines=late_lines,
        )
        Telling.objects.filter(pk__in=list(earlier.values_list("pk", flat=True)[TELLINGS_KEPT + 1 :])).delete()
    return audience


def take_back(writer: Writer, *, telling: int) -> Audience | None:
    """Undo the writer's last mark, and return its audience. If it has gone already, nothing changes."""
    found = tellings(writer.viewer).filter(pk=telling).first()
    if found is None:
        return None
    series = list(tellings(writer.viewer).filter(audience=found.audience).values_list("pk", flat=True))
    if series[0] != found.pk:
        raise Refused("not_latest", "You have marked another recap as told since. Take that one back first.")
    if len(series) == 1 and not found.is_first:
        raise Refused("too_much", f"Only the last {TELLINGS_KEPT} marks can be taken back. Ask for a stretch of time.")
    found.delete()
    return "me" if found.audience == "me" else "everyone"
