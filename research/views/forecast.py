"""A project's forecast from where it stands: a part of its page that loads by itself, or a page of its own."""

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse

from campaigns.queries.viewer import View, Viewer, pick
from campaigns.web import inputs
from campaigns.web.pages import campaign_page, from_script, show
from research.queries.forecasts import outlook_view, team_choices
from research.queries.state import find_project
from research.views.charts import drawn


@campaign_page
def forecast_page(request: HttpRequest, viewer: Viewer, project_id: int) -> HttpResponse:
    project = find_project(viewer, project_id)
    field: forms.Field = inputs.SomeOf(required=False)
    ids: list[int] = []
    try:
        ids = field.clean(request.GET.getlist("characters"))
        odds: View = drawn(outlook_view(viewer, project, ids))
    except ValidationError as error:
        odds = {"complaints": error.messages}
    template = "research/odds/forecast.html" + ("#forecast" if from_script(request) else "")
    about = pick(project, ("id", "title"))
    return show(request, viewer, template, tab="research", project=about, odds=odds, choices=team_choices(viewer, ids))
