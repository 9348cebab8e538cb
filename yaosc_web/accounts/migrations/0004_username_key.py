import unicodedata
from collections import Counter
from typing import Any

from django.db import migrations, models


def fill_keys(apps: Any, schema_editor: Any) -> None:
    users, seen = apps.get_model("accounts", "User").objects.using(schema_editor.connection.alias), Counter[str]()
    for pk, username in list(users.order_by("pk").values_list("pk", "username")):
        key = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", username).casefold())
        users.filter(pk=pk).update(username_key=key, twin=seen[key])
        seen[key] += 1


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_host")]

    operations = [
        migrations.AlterModelOptions(name="user", options={}),
        migrations.AddField("user", "twin", models.IntegerField(default=0, editable=False)),
        migrations.AddField(
            "user", "username_key", models.CharField(default="", editable=False, max_length=450), preserve_default=False
        ),
        migrations.RunPython(fill_keys, migrations.RunPython.noop),
        migrations.AddConstraint(
            "user", models.UniqueConstraint(fields=("username_key", "twin"), name="username_in_one_case")
        ),
    ]
