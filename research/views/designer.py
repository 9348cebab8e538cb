"""The odds beside the project form, for settings that are not saved. Nothing here writes, or takes the lock."""

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, QueryDict
from django.views.decorators.http import require_POST

from campaigns.queries.viewer import View, Viewer
from campaigns.rules.time import MOST_IN_ALL
from campaigns.web import inputs
from campaigns.web.acting import way_back
from campaigns.web.pages import campaign_page, from_script, show
from research.queries.designer import SETTINGS, design_view
from research.queries.forecasts import team_choices
from research.rules.odds.proposals import Wish
from research.views.charts import drawn, with_buttons
from research.views.editing import ProjectForm

USUAL_CHANCE = 90


class QuestionForm(forms.Form):
    """The panel's own fields, which are sent with the project form and never saved."""

    characters = inputs.SomeOf(label="Who works on it", required=False)
    wish_time = inputs.number("The time to aim for", required=False, min_value=1, max_value=MOST_IN_ALL)
    wish_chance = inputs.number("The chance to aim for", required=False, min_value=1, max_value=99)

    def wish(self) -> Wish | None:
        time, chance = self.cleaned_data["wish_time"], self.cleaned_data["wish_chance"] or USUAL_CHANCE
        return Wish(chance / 100, time) if time else None


def _odds(viewer: Viewer, form: ProjectForm, question: QuestionForm) -> View:
    """The odds, or the complaints that stand in their way. A missing title is no reason to go without."""
    complaints = [
        f"{each[name].label}: {message}"
        for each, names in ((form, (*SETTINGS, "crossed")), (question, question.fields))
        for name, messages in each.errors.items()
        if name in names
        for message in messages
    ]
    if complaints:
        return {"complaints": complaints}
    try:
        odds = design_view(
            viewer, form.settings(), saved=form.project, ids=question.cleaned_data["characters"], wish=question.wish()
        )
    except ValidationError as error:
        labels = {name: field.label for name, field in (form.fields | question.fields).items()}
        return {"complaints": [f"{labels[name]}: {' '.join(said)}" for name, said in error.message_dict.items()]}
    odds = with_buttons(drawn(odds), any_method=not form.fields["method"].disabled)
    return odds | {"wished": question.wish() is not None, "url": form.url("-odds")}


@campaign_page
@require_POST
def designer(request: HttpRequest, viewer: Viewer, **ids: int) -> HttpResponse:
    data = request.POST.copy()
    # Without a script, a proposal's button sends its change along with the form.
    for name, value in QueryDict(data.get("change", "")).items():
        data[name] = str(value)
    form, question = ProjectForm(viewer, ids, data), QuestionForm(data)
    form.fields["project_title"].required = False
    odds = _odds(viewer, form, question)
    if from_script(request):
        return show(request, viewer, "research/odds/designer.html#answers", odds=odds)
    choices = team_choices(viewer, question.cleaned_data.get("characters", ()))
    context: View = {"odds": odds, "question": data, "choices": choices}
    form.before_showing(request)
    back = way_back(request) or form.back()
    return show(request, viewer, form.template, form=form, extra=form.extra, back=back, tab=form.tab, **context)
