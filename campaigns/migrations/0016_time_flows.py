"""A run of automatic rolls goes a day at a time. Work gets a limit, and time away a day of return."""

from typing import Any

import django.core.validators
from django.db import migrations, models


def date_runs(apps: Any, schema_editor: Any) -> None:
    """A run that is under way has had all of its time, so it goes on at the present reading."""
    for run in apps.get_model("campaigns", "AutoRolls").objects.using(schema_editor.connection.alias):
        run.day = run.routines_run = run.campaign.today
        run.cause = run.turns[0][2] if run.turns else None
        run.turns = [[character, left, run.day, 0] for character, left, _ in run.turns]
        run.save()


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0015_calendar"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="autorolls",
            name="passes",
        ),
        migrations.AddField(
            model_name="autorolls",
            name="cause",
            field=models.BigIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="autorolls",
            name="day",
            field=models.IntegerField(default=0),
        ),
        migrations.AddField(
            model_name="autorolls",
            name="routines_run",
            field=models.IntegerField(default=0),
        ),
        migrations.AddField(
            model_name="character",
            name="away_until",
            field=models.IntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(1000000000),
                ],
                verbose_name="day of return",
            ),
        ),
        migrations.AddField(
            model_name="work",
            name="last_roll",
            field=models.IntegerField(blank=True, null=True, verbose_name="last automatic roll"),
        ),
        migrations.AddField(
            model_name="work",
            name="resting",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="work",
            name="rolls_counted",
            field=models.IntegerField(default=0, verbose_name="rolls counted toward a limit"),
        ),
        migrations.AlterField(
            model_name="autorolls",
            name="turns",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.RunPython(date_runs, migrations.RunPython.noop),
    ]
