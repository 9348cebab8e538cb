"""A project's forecast from where it stands: a part of its page that loads by itself, or a page of its own."""

from contextlib import suppress

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse

from campaigns.queries.viewer import Viewer
from campaigns.web import inputs
from campaigns.web.pages import campaign_page, from_script, show
from research.queries.forecasts import ProjectOutlook, TableOdds, project_outlook, table_odds
from research.queries.projects import project_card
from research.queries.scenarios import team_choices
from research.queries.state import find_project
from research.queries.table_rows import RowLine, row_lines
from research.rules.odds.budget import TooManyCombinations
from research.views.charts import draw


def _with_chances(rows: list[RowLine], odds: TableOdds | ProjectOutlook) -> dict[str, object]:
    if not odds["rows"]:
        return {}
    lines = [{**row, "chance": its["chance"]} for row, its in zip(rows, odds["rows"], strict=True)]
    return {"rows": lines, "chances": f"{odds['roller']}'s chance" if odds["roller"] else "Average chance"}


@campaign_page
def forecast_page(request: HttpRequest, viewer: Viewer, project_id: int) -> HttpResponse:
    project = find_project(viewer, project_id)
    field: forms.Field = inputs.SomeOf(required=False)
    choices = inputs.character_choices(team_choices(viewer))
    context: dict[str, object] = {"project": project_card(viewer, project), "choices": choices}
    context["rows"] = rows = row_lines(viewer, project)
    try:
        context["chosen"] = ids = field.clean(request.GET.getlist("characters"))
        odds = project_outlook(viewer, project, ids)
        context |= {"odds": odds, "drawing": draw(odds)}
        context |= _with_chances(rows, odds)
    except ValidationError as error:
        context["complaints"] = error.messages
    except TooManyCombinations as error:
        context["complaints"] = [error.detail]
        with suppress(TooManyCombinations):
            context |= _with_chances(rows, table_odds(viewer, project, ids))
    template = "research/odds/forecast.html" + ("#forecast" if from_script(request) else "")
    return show(request, viewer, template, 200, nav="research", **context)
