from django.db import migrations


class Migration(migrations.Migration):
    """The two tables keep their rows, and the app `notices` takes them up under these names."""

    dependencies = [("campaigns", "0004_drop_lists")]

    operations = [
        migrations.AlterModelTable("webhook", "notices_webhook"),
        migrations.AlterModelTable("post", "notices_post"),
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.DeleteModel("post"), migrations.DeleteModel("webhook")]
        ),
    ]
