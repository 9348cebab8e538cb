"""Setting a table's approaches, and keeping their checks in order when skills are merged."""

from django.core.exceptions import ValidationError

from campaigns.actions.input import assign, skill_for
from campaigns.actions.writer import AFTER_ENTRY, Writer
from campaigns.entries.tidying import SkillsMerged
from campaigns.models import Entry
from campaigns.models.fields import as_validation_error, values_of
from research.models import Approach, ApproachCheck, Project
from research.queries.approaches import stored_approaches
from research.queries.merging import dc_of
from research.rules.approaches import matched, read_approaches
from research.rules.terms import ApproachTerms

COLUMNS = ("name", "bonus", "fee", "most")


def _set_checks(writer: Writer, project: Project, row: Approach, wanted: ApproachTerms) -> None:
    old = [each for each in writer.rows.under(project, ApproachCheck) if each.approach_id == row.pk]
    new = [(skill_for(writer, skill).pk, dc) for skill, dc in wanted.checks]
    if new != [(each.skill_id, each.dc) for each in old]:
        for check in old:
            writer.delete(check)
        for skill_id, dc in new:
            writer.save(ApproachCheck(project=project, approach=row, skill_id=skill_id, dc=dc))


def set_approaches(writer: Writer, project: Project, given: object) -> None:
    """Replace a project's approaches. One that stays, or that comes back under its name, keeps its steps gained."""
    with as_validation_error("approaches"):
        wanted = read_approaches(given)
    if wanted and not project.rules.has_rows:
        raise ValidationError({"approaches": "Only a table of outcomes has approaches."})
    rows = {each.pk: each for each in writer.rows.under(project, Approach)}
    stored = stored_approaches(writer.viewer, project)
    for place, approach in enumerate(matched(wanted, stored), start=1):
        row = rows.pop(approach.id) if approach.id else Approach(project=project)
        try:
            writer.save(row, assign(row, {**values_of(approach, COLUMNS), "place": place}, (*COLUMNS, "place")))
            _set_checks(writer, project, row, approach)
        except ValidationError as error:
            raise ValidationError({"approaches": f"Approach {place}: {error.messages[0]}"}) from None
    for row in rows.values():
        writer.save(row, assign(row, {"place": None}, ["place"]))
        _set_checks(writer, project, row, ApproachTerms(row.name))


def merge_checks(writer: Writer, entry: Entry) -> None:
    """After a merge of skills, leave each approach one check of the skill that stays, with the DC that a roll took.

    That is the lowest. The first check stays whichever had it, since the order would otherwise tell of hidden DCs.
    """
    if entry.kind != SkillsMerged.name:
        return
    first: dict[int, ApproachCheck] = {}
    for check in ApproachCheck.objects.filter(skill_id=entry.skill_id or 0).order_by("pk"):
        kept = first.setdefault(check.approach_id, check)
        if kept is not check:
            kept.dc = min(kept, check, key=lambda each: dc_of(writer.viewer, each)).dc
            writer.save(kept, ["dc"])
            writer.delete(check)


AFTER_ENTRY.append(merge_checks)
