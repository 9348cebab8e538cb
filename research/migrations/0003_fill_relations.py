"""Move 1.0.0's names and lists of ids into relations, and mend what it stored wrongly.

It only writes rows, since PostgreSQL cannot also alter their tables in the same transaction.
"""

from typing import Any

from django.db import migrations
from django.db.models import Exists, F, OuterRef, Subquery

BATCH = 1000


class Tables:
    def __init__(self, apps: Any, editor: Any) -> None:
        self.apps, self.alias = apps, editor.connection.alias

    def __call__(self, name: str) -> Any:
        return self.apps.get_model(name).objects.using(self.alias)


def link_skills(rows: Tables) -> None:
    skills = rows("campaigns.Skill").filter(name=OuterRef("skill_name"))
    here = skills.filter(campaign=OuterRef("campaign"))
    rows("campaigns.Lesson").update(skill=Subquery(here.values("pk")))
    rows("campaigns.Entry").exclude(skill_name="").update(skill=Subquery(here.values("pk")))
    for model in ("campaigns.Score", "campaigns.Reading"):
        rows(model).update(skill=Subquery(skills.filter(campaign__characters=OuterRef("character")).values("pk")))


def link_lists(rows: Tables) -> None:
    skills = {
        (campaign, name): pk for pk, campaign, name in rows("campaigns.Skill").values_list("pk", "campaign", "name")
    }
    for parent, column, model, target in (
        ("campaigns.Text", "skills", "campaigns.TextSkill", "skill_id"),
        ("campaigns.Text", "holders", "campaigns.Holder", "character_id"),
        ("research.Project", "skills", "research.ProjectSkill", "skill_id"),
        ("research.Project", "secondary_skills", "research.SecondarySkill", "skill_id"),
        ("research.Project", "participants", "research.Participant", "character_id"),
        ("research.Project", "prerequisites", "research.Prerequisite", "required_id"),
    ):
        links, owner = rows(model), f"{rows(parent).model._meta.model_name}_id"
        made = [
            links.model(**{owner: pk, target: skills[campaign, item] if target == "skill_id" else item})
            for pk, campaign, items in rows(parent).order_by("pk").values_list("pk", "campaign", column)
            for item in items
        ]
        links.bulk_create(made, BATCH)


def give_roles(rows: Tables) -> None:
    """A void has the cast of the entry that it took back."""
    for kind, own, others in (
        ("lesson", "student", "teacher"),
        ("help", "helper", "helped"),
        ("team_roll", "", "teammate"),
    ):
        for which in ({"entry__kind": kind}, {"entry__kind": "void", "entry__data__kind": kind}):
            rows("campaigns.Part").filter(**which).update(role=others)
            rows("campaigns.Part").filter(**which, entry__character=F("character")).update(role=own)


def reword(rows: Tables) -> None:
    """A first sheet is now read from the entry's changes, and a GM's deduction is no longer the player's spending."""
    entries = rows("campaigns.Entry")
    for pk, data in list(entries.filter(kind="character", data__has_key="sheet").values_list("pk", "data")):
        entries.filter(pk=pk).update(data={"downtime": data["downtime"]})
    by_gm = Exists(rows("campaigns.Member").filter(campaign=OuterRef("campaign"), user=OuterRef("actor"), role="gm"))
    own = Exists(rows("campaigns.Part").filter(entry=OuterRef("pk"), character__owner=OuterRef("actor")))
    for pk, data in list(entries.filter(by_gm, ~own, kind="grant").values_list("pk", "data")):
        if data["amount"] < 0:
            entries.filter(pk=pk).update(data=data | {"taken": True})


def price_volunteers(rows: Tables) -> None:
    """The price that they saw was not kept, so today's is taken as agreed, in the entry by which they volunteered."""
    standing = rows("campaigns.Entry").filter(kind="volunteer", voided_by=None)
    # Even with no rolls left, since undoing a team roll gives one back.
    offered = Exists(standing.filter(project=OuterRef("project"), character=OuterRef("character")))
    for row in list(rows("research.Researcher").filter(offered).select_related("project")):
        project, cost = row.project, row.project.cost
        if project.par_skill:
            sheet = dict(rows("campaigns.Score").filter(character=row.character_id).values_list("skill_name", "score"))
            cost = -(-cost * project.par_skill // max([1, *(sheet.get(name, 0) for name in project.skills)]))
        entry = standing.filter(project=project, character=row.character_id).earliest("pk")
        agreed = {"agreed_cost": (0, cost), "agreed_fee": ("", project.fee)}
        entry.changes += [[f"researcher.{name}", row.pk, *pair] for name, pair in agreed.items() if pair[1]]
        row.agreed_cost, row.agreed_fee = cost, project.fee
        entry.save(update_fields=["changes"])
        row.save(update_fields=list(agreed))


def free_npcs(rows: Tables) -> None:
    """An NPC stays with a player only if a GM handed it to them, and not because they made it while a GM."""
    is_gm = rows("campaigns.Member").filter(campaign=OuterRef("campaign"), user=OuterRef("owner"), role="gm")
    for npc in list(rows("campaigns.Character").filter(~Exists(is_gm), npc=True, owner__isnull=False)):
        told = rows("campaigns.Entry").filter(kind="character", character=npc).order_by("pk")
        handed = False
        for actor, data in told.values_list("actor", "data"):
            events = data.get("events", [])
            if not events or "Handed to another player." in events:
                handed = actor != npc.owner_id
            elif "Now an NPC." in events:
                handed = False
        if not handed:
            rows("campaigns.Character").filter(pk=npc.pk).update(owner=None)


def fill(apps: Any, editor: Any) -> None:
    for step in (link_skills, link_lists, give_roles, reword, price_volunteers, free_npcs):
        step(Tables(apps, editor))


class Migration(migrations.Migration):
    dependencies = [("research", "0002_relations")]

    operations = [migrations.RunPython(fill)]
