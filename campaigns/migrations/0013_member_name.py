from typing import Any

from django.conf import settings
from django.db import migrations, models


def fill_names(apps: Any, schema_editor: Any) -> None:
    users = apps.get_model(settings.AUTH_USER_MODEL).objects.filter(pk=models.OuterRef("user"))
    members = apps.get_model("campaigns", "Member").objects.using(schema_editor.connection.alias)
    members.update(name=models.Subquery(users.values("username")))


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0012_mend_private_things")]

    operations = [
        migrations.AddField("member", "name", models.CharField(default="", max_length=150), preserve_default=False),
        migrations.RunPython(fill_names, migrations.RunPython.noop),
    ]
