import secrets
from functools import cache
from typing import Any

from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.template import engines
from django.urls import include, path

from campaigns.models import Campaign, Receipt, Skill


@login_required
def write(request: HttpRequest, campaign_id: int) -> HttpResponse:
    """Lock a row, update it, and insert another."""
    with transaction.atomic():
        row = Campaign.objects.select_for_update().get(pk=campaign_id)
        row.version += 1
        row.save(update_fields=["version"])
        Receipt.objects.create(user_id=request.user.pk, key=secrets.token_hex(8), reply="{}")
    return HttpResponse("done")


@cache
def list_template() -> Any:
    rows = (
        "{% for row in rows %}<tr><td>{{ row.id }}</td><td>{{ row.name }}</td><td>{{ row.key }}</td></tr>{% endfor %}"
    )
    return engines["django"].from_string(f"<!doctype html><title>Rows</title><table>{rows}</table>")


@login_required
def twenty_rows(request: HttpRequest, campaign_id: int) -> HttpResponse:
    rows = Skill.objects.filter(campaign_id=campaign_id).order_by("pk")[:20]
    return HttpResponse(list_template().render({"rows": rows}, request))


urlpatterns = [
    path("bare/write/<int:campaign_id>/", write),
    path("bare/rows/<int:campaign_id>/", twenty_rows),
    path("", include("yaosc_web.urls")),
]
