import django.db.models.deletion
from django.db import migrations, models


def a_skill() -> models.ForeignKey:
    return models.ForeignKey("campaigns.skill", django.db.models.deletion.CASCADE, related_name="+")


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0003_relations"), ("research", "0003_fill_relations")]

    operations = [
        migrations.RemoveField("text", "skills"),
        migrations.RemoveField("text", "holders"),
        migrations.RemoveField("entry", "cast"),
        *(migrations.RemoveField(model, "skill_name") for model in ("score", "reading", "lesson", "entry")),
        *(migrations.AlterField(model, "skill", a_skill()) for model in ("score", "reading", "lesson")),
        migrations.AddConstraint(
            "score", models.UniqueConstraint(fields=("character", "skill"), name="one_score_per_skill")
        ),
        migrations.AddConstraint(
            "reading", models.UniqueConstraint(fields=("character", "text", "skill"), name="one_reading")
        ),
        migrations.AddIndex(
            "entry", models.Index(fields=["skill"], condition=models.Q(skill__isnull=False), name="entry_by_skill")
        ),
        migrations.RemoveIndex("entry", "entry_by_clock"),
    ]
