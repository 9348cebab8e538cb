from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0021_tellings"),
    ]

    operations = [
        migrations.AddField(
            model_name="telling",
            name="late_lines",
            field=models.JSONField(default=list),
        ),
    ]
