"""Room for skills, holders and roles as relations. `research.0003` fills them, and 0004 drops what they replace."""

from typing import Any

import django.db.models.deletion
from django.db import migrations, models

HAVE_A_SKILL = ("score", "reading", "lesson", "entry")


def key(to: str, **options: Any) -> models.ForeignKey:
    return models.ForeignKey(to, django.db.models.deletion.CASCADE, related_name="+", **options)


def link(name: str, field: str, to: str, constraint: str) -> migrations.CreateModel:
    return migrations.CreateModel(
        name,
        [
            ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
            ("text", key("campaigns.text", db_index=False)),
            (field, key(to)),
        ],
        {"constraints": [models.UniqueConstraint(fields=("text", field), name=constraint)]},
    )


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0002_initial")]

    operations = [
        link("TextSkill", "skill", "campaigns.skill", "text_lists_skill_once"),
        link("Holder", "character", "campaigns.character", "text_lists_holder_once"),
        migrations.AddField("skill", "players_name", models.CharField(blank=True, max_length=80)),
        migrations.AddField("part", "role", models.CharField(default="subject", max_length=20)),
        migrations.RemoveConstraint("score", "one_score_per_skill"),
        migrations.RemoveConstraint("reading", "one_reading"),
        *(migrations.RenameField(model, "skill", "skill_name") for model in HAVE_A_SKILL),
        *(
            migrations.AddField(model, "skill", key("campaigns.skill", null=True, blank=True, db_index=False))
            for model in HAVE_A_SKILL
        ),
    ]
