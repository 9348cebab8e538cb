"""Counts all that has been reached so far as played, so that an upgrade plays nobody their campaign's past."""

from collections import defaultdict
from typing import Any

from django.db import migrations


def skip_the_past(apps: Any, schema_editor: Any) -> None:
    def rows(model: str) -> Any:
        return apps.get_model(model).objects.using(schema_editor.connection.alias)

    for campaign in list(rows("campaigns.Campaign").values_list("pk", flat=True)):
        roadblocks, discoveries, keys = defaultdict(list), defaultdict(list), []
        for each in rows("research.Roadblock").filter(project__campaign=campaign, cleared=False).only("project", "at"):
            roadblocks[each.project_id].append(each)
        for each in rows("research.Discovery").filter(project__campaign=campaign).only("project", "at"):
            discoveries[each.project_id].append(each)
        for project in rows("research.Project").filter(campaign=campaign).order_by("pk"):
            goal = [] if project.endless else [project.goal]
            progress = min([project.successes, *goal, *(each.at for each in roadblocks[project.pk])])
            keys += [f"d{each.pk}" for each in discoveries[project.pk] if each.at <= max(progress, project.furthest)]
            keys += [f"r{each.pk}" for each in roadblocks[project.pk] if each.at == progress]
            keys += [f"f{project.pk}-{progress}"] if progress in goal else []
        rows("campaigns.Member").filter(campaign=campaign).update(played=keys)


class Migration(migrations.Migration):
    dependencies = [("research", "0015_approaches"), ("campaigns", "0019_played")]

    operations = [migrations.RunPython(skip_the_past, migrations.RunPython.noop)]
