"""Room for a project's lists as relations, and for the price that a volunteer agreed to."""

import django.db.models.deletion
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import migrations, models


def link(name: str, field: str, to: str, what: str) -> migrations.CreateModel:
    cascade = django.db.models.deletion.CASCADE
    return migrations.CreateModel(
        name,
        [
            ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
            ("project", models.ForeignKey("research.project", cascade, related_name="+", db_index=False)),
            (field, models.ForeignKey(to, cascade, related_name="+")),
        ],
        {"constraints": [models.UniqueConstraint(fields=("project", field), name=f"project_lists_{what}_once")]},
    )


def count(most: int) -> models.IntegerField:
    return models.IntegerField(default=0, validators=[MinValueValidator(0), MaxValueValidator(most)])


class Migration(migrations.Migration):
    dependencies = [("research", "0001_initial"), ("campaigns", "0003_relations")]

    operations = [
        link("ProjectSkill", "skill", "campaigns.skill", "skill"),
        link("SecondarySkill", "skill", "campaigns.skill", "secondary"),
        link("Participant", "character", "campaigns.character", "participant"),
        link("Prerequisite", "required", "research.project", "prerequisite"),
        migrations.AddField("researcher", "agreed_cost", models.IntegerField(default=0)),
        migrations.AddField("researcher", "agreed_fee", models.CharField(blank=True, max_length=200)),
        migrations.AlterField("project", "insight", count(1000)),
        migrations.AlterField("project", "successes", count(10000)),
    ]
