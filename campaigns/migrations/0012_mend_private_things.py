"""Give stored requests to their authors, hide what told of secret work, and free the characters of those who left."""

from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef


def rows(apps: Any, schema_editor: Any, model: str) -> Any:
    return apps.get_model(model).objects.using(schema_editor.connection.alias)


def give_requests_to_their_authors(apps: Any, schema_editor: Any) -> None:
    requests, entries = rows(apps, schema_editor, "campaigns.Request"), rows(apps, schema_editor, "campaigns.Entry")
    for entry in entries.filter(kind__in=("request", "answer")).select_related("character__owner"):
        request = requests.filter(pk=entry.changes[0][1])
        entries.filter(pk=entry.pk).update(request=request.first())
        if entry.kind == "request":
            # An imported entry has only a name. Its author may have been handed the character again since.
            player = entry.character.owner
            returned = player.pk if player and player.username.casefold() == entry.actor_name.casefold() else None
            request.update(author=entry.actor_id or returned, author_name=entry.actor_name)


def take_requests_out_of_descriptions(apps: Any, schema_editor: Any) -> None:
    """The words are still in the request."""
    requests = rows(apps, schema_editor, "campaigns.Request")
    copied = Exists(requests.filter(character=OuterRef("started_by"), text=OuterRef("description")))
    rows(apps, schema_editor, "research.Project").filter(copied).update(description="")


def keep_secret_work_private(apps: Any, schema_editor: Any) -> None:
    entries, parts = rows(apps, schema_editor, "campaigns.Entry"), rows(apps, schema_editor, "campaigns.Part")
    entries.filter(kind="work_ended", text=None, project=None, skill=None, gm_only=False).update(kind="work_deleted")
    for pk in list(entries.filter(kind="time_lost").values_list("pk", flat=True)):
        cast = list(parts.filter(entry=pk).values_list("character", flat=True))
        if len(cast) == 1:
            entries.filter(pk=pk).update(character=cast[0])


def free_former_members_characters(apps: Any, schema_editor: Any) -> None:
    member = rows(apps, schema_editor, "campaigns.Member").filter(campaign=OuterRef("campaign"), user=OuterRef("owner"))
    rows(apps, schema_editor, "campaigns.Character").filter(~Exists(member), owner__isnull=False).update(owner=None)


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0011_request_authors")]

    operations = [
        migrations.RunPython(give_requests_to_their_authors),
        migrations.RunPython(take_requests_out_of_descriptions),
        migrations.RunPython(keep_secret_work_private),
        migrations.RunPython(free_former_members_characters),
    ]
