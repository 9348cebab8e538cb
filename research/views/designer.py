"""The odds beside the project form, for settings that are not saved. Nothing here writes, or takes the lock."""

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, QueryDict
from django.views.decorators.http import require_POST

from campaigns.queries.viewer import Viewer
from campaigns.rules.time import MOST_IN_ALL
from campaigns.web import inputs
from campaigns.web.acting import way_back
from campaigns.web.pages import campaign_page, from_script, show
from research.queries.designer import SETTINGS, design_odds
from research.rules.odds.budget import TooManyCombinations
from research.rules.odds.proposals import Wish
from research.views.charts import draw
from research.views.editing import ProjectForm
from research.views.table_editor import EDIT, pasted_table

USUAL_CHANCE = 90


class QuestionForm(forms.Form):
    """The panel's own fields, which are sent with the project form and never saved."""

    wish_time = inputs.number("The time to aim for", required=False, min_value=1, max_value=MOST_IN_ALL)
    wish_chance = inputs.number("The chance to aim for", required=False, min_value=1, max_value=99)

    def wish(self) -> Wish | None:
        time, chance = self.cleaned_data["wish_time"], self.cleaned_data["wish_chance"] or USUAL_CHANCE
        return Wish(chance / 100, time) if time else None


def _answer(viewer: Viewer, form: ProjectForm, question: QuestionForm) -> dict[str, object]:
    """The odds, or the errors that prevent them. Only errors in the fields that bear on the odds count."""
    errors = {name: said for name, said in form.errors.items() if name in (*SETTINGS, "crossed")} | question.errors
    try:
        if errors:
            raise ValidationError(errors)
        odds = design_odds(viewer, form.settings(), saved=form.project, wish=question.wish())
    except TooManyCombinations as error:
        return {"complaints": [error.detail]}
    except ValidationError as error:
        labels = {name: field.label for name, field in (form.fields | question.fields).items()}
        labels["characters"] = "Who works on it"
        return {"complaints": [f"{labels[name]}: {' '.join(said)}" for name, said in error.message_dict.items()]}
    form.fields["outcomes"].widget.chances = [row["chance"] for row in odds["rows"]]
    odds["warnings"] += filter(None, [odds["too_quick"]])
    compared = any(each["chosen"] for each in odds["methods"]) and not odds["endless"]
    return {"odds": odds, "drawing": draw(odds, odds["methods"] if compared else ())}


@campaign_page
@require_POST
def designer(request: HttpRequest, viewer: Viewer, **ids: int) -> HttpResponse:
    data = request.POST.copy()
    # Without a script, a proposal's button sends its change along with the form.
    for name, value in QueryDict(data.get("change", "")).items():
        data[name] = str(value)
    pasted, _ = pasted_table(data)
    filled_in = {"roll": pasted.roll} if pasted and pasted.roll else {}
    if pasted and pasted.is_percentile:
        filled_in["adds_mod"] = ""
    for name, value in filled_in.items():
        data[name] = value
    form, question = ProjectForm(viewer, ids, data), QuestionForm(data)
    form.fields["project_title"].required = False
    if from_script(request) and EDIT in data:
        others = "".join(form[name].as_widget(attrs={"hx-swap-oob": "true"}) for name in filled_in)
        return HttpResponse(f"{form['outcomes']}{others}")
    context = {"form": form, "extra": form.extra, **_answer(viewer, form, question)}
    if from_script(request):
        return show(request, viewer, "research/odds/designer.html#answers", 200, **context)
    form.before_showing()
    back = way_back(request) or form.back()
    return show(request, viewer, form.template, 200, question=data, back=back, nav=form.nav, **context)
