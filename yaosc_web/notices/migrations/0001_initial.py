from django.db import migrations, models
from django.utils import timezone


def an_id() -> models.BigAutoField:
    return models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")


class Migration(migrations.Migration):
    """The tables exist already: `campaigns` made them."""

    dependencies = [("campaigns", "0005_hand_over_discord")]

    tables = [
        migrations.CreateModel(
            "Webhook",
            [
                ("id", an_id()),
                ("campaign", models.OneToOneField("campaigns.campaign", models.CASCADE, related_name="webhook")),
                ("path", models.CharField(max_length=300)),
                ("thread", models.CharField(blank=True, max_length=20)),
                ("topics", models.JSONField(blank=True, default=list)),
                ("last_posted", models.DateTimeField(blank=True, null=True)),
                ("failure", models.CharField(blank=True, max_length=200)),
                ("stopped", models.BooleanField(default=False)),
                ("failed_tries", models.IntegerField(default=0)),
                ("retry_at", models.DateTimeField(default=timezone.now)),
                ("limited_until", models.DateTimeField(default=timezone.now)),
                ("claimed_until", models.DateTimeField(default=timezone.now)),
            ],
        ),
        migrations.CreateModel(
            "Post",
            [
                ("id", an_id()),
                ("webhook", models.ForeignKey("notices.webhook", models.CASCADE, related_name="posts")),
                ("entry", models.ForeignKey("campaigns.entry", models.DO_NOTHING, "+", blank=True, null=True)),
                ("created", models.DateTimeField(default=timezone.now)),
                ("failed", models.BooleanField(default=False)),
            ],
            {
                "indexes": [
                    models.Index(condition=models.Q(failed=False), fields=["webhook", "id"], name="post_waiting")
                ]
            },
        ),
    ]
    operations = [migrations.SeparateDatabaseAndState(state_operations=tables)]
