"""An NPC can be secret. None that is stored becomes so."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0017_approaches"),
    ]

    operations = [
        migrations.AddField(
            model_name="character",
            name="hidden",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="character",
            name="secret",
            field=models.BooleanField(default=False),
        ),
    ]
