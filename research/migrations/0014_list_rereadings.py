"""Lists the stored amounts that are now read differently. It changes none of them."""

from typing import Any

from django.db import migrations

from campaigns.rules.former_amounts import reread_in

AMOUNTS = {
    "campaigns.Text": ("campaign", "fee"),
    "campaigns.Lesson": ("campaign", "fee"),
    "research.Project": ("campaign", "fee", "method", "roll"),
    "research.Reward": ("project__campaign", "amount", "tab"),
}


def list_rereadings(apps: Any, schema_editor: Any) -> None:
    alias, rereading = schema_editor.connection.alias, apps.get_model("research", "Rereading")
    found = {
        (row[columns[0]], spelling)
        for model, columns in AMOUNTS.items()
        for row in apps.get_model(model).objects.using(alias).order_by().values(*columns).distinct()
        for spelling in reread_in(row)
    }
    rows = [rereading(campaign_id=campaign, **spelling._asdict()) for campaign, spelling in sorted(found)]
    rereading.objects.using(alias).bulk_create(rows, batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("research", "0013_rereadings")]

    operations = [migrations.RunPython(list_rereadings, migrations.RunPython.noop)]
