"""A copy remembers its template."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("research", "0007_own_projects")]

    operations = [
        migrations.AddField(
            model_name="project",
            name="started_from",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="research.project",
            ),
        ),
    ]
