import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0020_pictures"),
        ("research", "0016_played"),
    ]

    operations = [
        migrations.AddField(
            model_name="discovery",
            name="picture",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.picture",
            ),
        ),
        migrations.AddField(
            model_name="discovery",
            name="picture_alt",
            field=models.CharField(blank=True, max_length=500),
        ),
        migrations.AddField(
            model_name="project",
            name="picture",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.picture",
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="picture_alt",
            field=models.CharField(blank=True, max_length=500),
        ),
    ]
