"""Links the copies that exist to their templates."""

from collections import defaultdict
from typing import Any

from django.db import migrations


def link_copies(apps: Any, schema_editor: Any) -> None:
    """A copy that was started earlier is known only by its title, so it is linked where one template has that."""
    projects = apps.get_model("research", "Project").objects.using(schema_editor.connection.alias)
    starts = apps.get_model("campaigns", "Entry").objects.using(schema_editor.connection.alias).filter(kind="start")
    templates = defaultdict(list)
    for pk, campaign, title in projects.filter(template=True).values_list("pk", "campaign", "title"):
        templates[campaign, title].append(pk)
    for (campaign, title), ids in templates.items():
        if len(ids) == 1:
            started = starts.filter(campaign=campaign).values("project")
            projects.filter(campaign=campaign, title=title, pk__gt=ids[0], pk__in=started).update(started_from=ids[0])


class Migration(migrations.Migration):
    dependencies = [("research", "0008_started_from")]

    operations = [migrations.RunPython(link_copies, migrations.RunPython.noop)]
