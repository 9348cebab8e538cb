"""Renaming a skill, and making two skills one."""

from django.core.exceptions import ValidationError

from campaigns.actions.input import assign, tidy_skill_name
from campaigns.actions.writer import Writer
from campaigns.entries.tidying import LinesMerged, SkillRenamed, SkillsMerged
from campaigns.models import Character, Entry, Skill
from campaigns.queries.characters import score_row
from campaigns.queries.log import BATCH
from campaigns.queries.merging import MergeInfo, Merger, keys_to_skills, uses_of
from campaigns.queries.skills import find_skill, knows_skill, skill_now_called
from campaigns.rules.sheets import skill_key


def rename_skill(writer: Writer, *, skill_id: int, name: str | None = None) -> Skill:
    """Rename a skill. If an unused skill already has the new name, that one is merged into this one.

    Everything refers to a skill by its id, so only one row changes.
    """
    skill = find_skill(writer.viewer, skill_id)
    if name is None:
        return skill
    name = tidy_skill_name(name, "name")
    was, is_secret = skill.key, not knows_skill(writer.viewer.as_everyone(), skill)
    if (other := skill_now_called(writer.viewer, name)) and other != skill:
        if uses_of(writer.viewer, other):
            detail = f"Another skill is called {other.name} already. To make the two one, merge them under Party."
            raise ValidationError({"name": detail})
        _carry_out(writer, Merger(writer.viewer, other, skill.pk))
        skill = find_skill(writer.viewer, skill_id)
    values = {"name": name, "key": skill_key(name), "players_name": ""}
    if changed := assign(skill, values, values):
        writer.save(skill, changed)
        writer.log(SkillRenamed(was), skill=skill, gm_only=is_secret)
    return skill


def merge_skills(writer: Writer, *, skill_id: int, into: int) -> MergeInfo:
    """Merge a skill into the one whose id is `into`: it is deleted, and all that referred to it refers to that one."""
    skill = find_skill(writer.viewer, skill_id)
    merger = Merger(writer.viewer, skill, into)
    info, is_secret = merger.info(), not knows_skill(writer.viewer.as_everyone(), skill)
    writer.warnings += info["effects"]
    _carry_out(writer, merger)
    for line in info["sheets"]:
        character, (gone, stayed) = writer.rows.one(Character, line["character"]), line["before"]
        writer.set(score_row(writer.viewer, character, into), "ranks", line["ranks"])
        writer.log(LinesMerged((gone, stayed), line["score"]), character=character, skill_id=into)
    writer.log(SkillsMerged(skill.key, skill.name), skill_id=into, gm_only=is_secret)
    return info


def _carry_out(writer: Writer, merger: Merger) -> None:
    """Write the merge to the database.

    It sets figures without logging them, since it also rewrites the log to give the same figures.
    """
    Entry.objects.bulk_update(merger.rewritten_entries(), ["changes", "gain"], batch_size=BATCH)
    for dropped, kept in merger.kept_for.items():
        rows = type(kept)._default_manager
        rows.filter(pk=kept.pk).update(**merger.counts_after(dropped))
        rows.filter(pk=dropped.pk).delete()
    for key in keys_to_skills():
        key.model._default_manager.filter(**{key.name: merger.skill}).update(**{key.name: merger.into})
    writer.delete(merger.skill)
    writer.rows.reload()
    writer.rows.keep(writer.campaign)
